"""A book as a chapter of a rulebook: its rules, the rulings in force, and its odds."""

from collections.abc import Iterator, Mapping

from tenfoot.books.contents import Contents, Entry
from tenfoot.books.present_books import FEATURE_HEADINGS
from tenfoot.books.tables_in_prose import as_a_table, in_a_sentence
from tenfoot.document.blocks import Block, Heading, Paragraph, Span, Words
from tenfoot.document.names import as_heading
from tenfoot.document.prose import emphasised, prose
from tenfoot.handout.figures import figure_blocks
from tenfoot.handout.gathering import Chapter
from tenfoot.program.rulebook import Book, Rule, Setting
from tenfoot.program.types import BOOL
from tenfoot.program.values import Value, spell


def rule_anchor(book: Book, rule: Rule) -> str:
    return f"{book.path}:{rule.name}"


def printed_entries(contents: Contents) -> list[Entry]:
    """An aside is printed only for want of any other rule."""
    for_players = [entry for entry in contents.entries if entry.prose and not entry.is_aside]
    return (
        for_players
        if for_players or contents.features
        else [entry for entry in contents.entries if entry.prose]
    )


def chapter_blocks(chapter: Chapter, anchor: str, printed: Mapping[str, str]) -> Iterator[Block]:
    """`printed` gives the anchor of every rule that is in the handout, by its `rule_anchor`."""
    contents = chapter.contents
    bases = [book.short_title for book in contents.program.books if book.name in contents.book.builds_on]
    mark = [Span(f"House rules for {' and '.join(bases)}")] if bases else []
    yield Heading(contents.book.full_title, 1, anchor, mark)
    yield from prose(contents.prose)
    unprinted = {table: None for entry in contents.entries for table in entry.tables}
    for entry in printed_entries(contents):
        yield Heading(entry.rule.title, 2, f"{anchor}-{entry.rule.name}", _replaced(contents, entry, printed))
        yield from prose("\n\n".join([entry.prose, *(table for table in entry.tables if table in unprinted)]))
        unprinted = {
            table: None for table in unprinted if table not in entry.tables and table not in entry.prose
        }
    if unprinted:
        yield Heading("Tables", 2, f"{anchor}:tables")
        yield from prose("\n\n".join(unprinted))
    if rulings := list(_rulings(contents)):
        yield Heading("Rulings", 2, f"{anchor}:rulings")
        yield from rulings
    flags = [
        field
        for of_class, fields in contents.fields.items()
        for field in fields
        if of_class != "Scene" and field.type == BOOL and field.prose
    ]
    for kind, heading in FEATURE_HEADINGS.items():
        named = [(each.name, each.prose) for each in contents.features if each.kind == kind and each.prose]
        if named := [(flag.name, flag.prose) for flag in flags if kind == "trait"] + named:
            yield Heading(heading, 2, f"{anchor}:{heading.lower()}")
            yield from (_entry(f"{as_heading(name)}.", text) for name, text in named)
    for number, figure in enumerate(chapter.figures):
        yield figure_blocks(figure, f"{anchor}:odds-{number}", in_chapter=True)


def _replaced(contents: Contents, entry: Entry, printed: Mapping[str, str]) -> Words:
    book = next((book for book in contents.program.books if book.name == entry.replaces), None)
    if book is None:
        return ()
    link = printed.get(rule_anchor(book, entry.rule), "")
    return [Span("◆ Replaces the rule in "), Span(book.short_title, link=link)]


def _rulings(contents: Contents) -> Iterator[Block]:
    """The book's own, and any that the referee changed."""
    for ruling in contents.program.rulings.values():
        value = contents.values[ruling.name]
        if ruling in contents.rulings or value != ruling.default:
            yield _ruling(ruling, value)
            yield from prose(as_a_table(ruling.name, value))


def _ruling(ruling: Setting, value: Value) -> Paragraph:
    changed = (
        f" (Changed from {spell(ruling.default).replace('/', ', ')}.)" if value != ruling.default else ""
    )
    said = "as below" if as_a_table(ruling.name, value) else in_a_sentence(ruling.name, value)
    return _entry(
        f"{as_heading(ruling.name)}: {said}.",
        ruling.prose + changed,
    )


def _entry(label: str, text: str) -> Paragraph:
    return Paragraph([Span(label, bold=True), Span(" "), *emphasised(text)], kind="entry")

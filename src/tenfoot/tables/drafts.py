"""Tables as a reader first finds them, and the last steps that every format shares: titles and dice."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

from tenfoot.errors import Fault, Place
from tenfoot.tables.chances import make_a_whole, shares
from tenfoot.tables.die import CHECKS, DICE, Die, flat_die, infer_die, read_die, settle_die
from tenfoot.tables.records import Row, Table, name_key, quoted
from tenfoot.tables.spans import OPEN, Span

UNNUMBERED = Span(0, 0)
LONGEST_TITLE = 120

_PLAIN_HEADINGS = {"", "result", "results", "entry", "text", "description", "outcome", "effect"}
_DIE_IN_TITLE = re.compile(rf"[(\[]?(?:\b(?:roll|dice):? (?:an? )?)?(?:{DICE.pattern})[)\]]?", re.IGNORECASE)
_AROUND_A_NAME = re.compile(r"^(?:sub-? ?)?table [\w.]{1,5}[:.–—-] | \([^()]*\)$", re.IGNORECASE)
_SAYS_EACH = re.compile(r"\b(?:check|roll|chance)(?: for| of)? each\b", re.IGNORECASE)


@dataclass
class Draft:
    line: int
    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    numbered: bool = True
    die_heading: str = ""
    """The heading of the column of ranges."""
    variant: str = ""
    """Tells apart the tables made from one that has several columns of ranges."""
    mentioned: tuple[str, ...] = ()
    """Dice named in the text above."""
    aliases: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    """What was assumed, each as the rest of a sentence that opens with the table's title."""
    faults: list[Fault] = field(default_factory=list)
    inner: "dict[int, Draft]" = field(default_factory=dict)
    """The sub-list of the row on each line that has one."""
    die: Die | None = None
    """The die that its weights make."""
    drawn: list[Row] = field(default_factory=list)
    uses_up_rows: bool = False
    refusal: Fault | None = None

    @property
    def stated_die(self) -> str:
        if self.die_heading and read_die(self.die_heading):
            return self.die_heading
        found = DICE.search(self.die_heading) or DICE.search(self.title)
        if found:
            return found[0]
        return "d100" if re.fullmatch("%|percent(ile)?", self.die_heading.lower()) else ""


def without_die(heading: str) -> str:
    return " ".join(_DIE_IN_TITLE.sub(" ", heading[:LONGEST_TITLE]).split()).strip(":,-–— ")


def fitted(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    """Mend a row that is too long, from a doubled separator or a comma without quotation marks."""
    if len(cells) <= width:
        return cells
    return (*cells[: width - 1], ", ".join(filter(None, cells[width - 1 :])))


def finish(drafts: list[Draft], file: str, stem: str) -> list[Table]:
    """Give each draft its die and a title that no other has. `stem` serves those that have none."""
    drafts = _join_continued([draft for draft in drafts if draft.rows])
    _settle_chances(drafts)
    sharing = Counter(without_die(draft.title) for draft in drafts)
    taken: Counter[str] = Counter()

    def free(wanted: str) -> str:
        title = wanted
        while taken[name_key(title)]:
            taken[name_key(wanted)] += 1
            title = f"{wanted} {taken[name_key(wanted)]}"
        taken[name_key(title)] += 1
        return title

    def with_inner(draft: Draft, title: str) -> Iterator[Table]:
        inner = {}
        for number, row in enumerate(draft.rows):
            if row.line in draft.inner:
                words = row.cell(0).rstrip(":. ")
                name = re.sub(r"[{}|]", "", f"{title[:60]}: {without_die(words)[:50] or row.span.text()}")
                if row.line not in inner:
                    inner[row.line] = free(name)
                text = f"{words}: {{{inner[row.line]}}}".removeprefix(": ")
                draft.rows[number] = replace(row, cells=(text,))
        yield _table(draft, title, file)
        for line, name in inner.items():
            yield from with_inner(draft.inner[line], name)

    titles = [free(_title(draft, sharing[without_die(draft.title)] > 1) or stem) for draft in drafts]
    return [table for each in zip(drafts, titles, strict=True) for table in with_inner(*each)]


def weigh(draft: Draft, weights: Sequence[Fraction]) -> None:
    """Give each row its share of one die."""
    ends, is_exact = shares(weights)
    spans = (Span(before + 1, end) for before, end in pairwise([0, *ends]))
    rows = zip(draft.rows, spans, strict=True)
    draft.rows = [Row(row.line, span, row.cells) for row, span in rows if span.low <= span.high]
    draft.die, draft.numbered = flat_die(ends[-1]), True
    if not is_exact:
        draft.notes.append("has weights too far apart for one die, so they are rounded to 15 figures")


def _settle_chances(drafts: list[Draft]) -> None:
    """Chances that add up to 100% are one roll, unless most such lists in the file are checked by line."""
    lists = [(draft, [row.chance for row in draft.rows if row.chance]) for draft in drafts]
    whole = [(draft, chances) for draft, chances in lists if make_a_whole(chances)]
    if len(whole) * 2 >= sum(len(chances) > 1 for _, chances in lists):
        for draft, chances in whole:
            if not _SAYS_EACH.search(f"{draft.title} {draft.die_heading}"):
                weigh(draft, [chance.share for chance in chances])
                draft.notes.append(
                    'has chances that add up to 100%, so one row comes up. For a check on each, put "check '
                    'each" in its title'
                )


def _join_continued(drafts: list[Draft]) -> list[Draft]:
    """A long table is often printed in parts, side by side or with its header repeated."""
    joined = drafts[:1]
    for before, draft in pairwise(drafts):
        whole = joined[-1]
        if (
            draft.numbered
            and before.numbered
            and not (draft.die or before.die)
            and draft.title in ("", whole.title)
            and draft.columns in (whole.columns, ("",) * len(whole.columns))
            and draft.die_heading in ("", whole.die_heading)
            and draft.rows[0].span.low > before.rows[-1].span.low
        ):
            whole.rows += draft.rows
            whole.faults += draft.faults
            whole.inner |= draft.inner
            whole.aliases += draft.aliases
        else:
            joined.append(draft)
    return joined


def _title(draft: Draft, shared: bool) -> str:
    title = without_die(draft.title)
    column = draft.columns[0] if len(draft.columns) == 1 else ""
    if name_key(column) not in _PLAIN_HEADINGS and (not title or (shared and not draft.variant)):
        title = without_die(column)
    return f"{title} ({draft.variant})".strip() if draft.variant else title


def _table(draft: Draft, title: str, file: str) -> Table:
    stated = read_die(draft.stated_die) if draft.stated_die else None
    if draft.stated_die and not stated and not draft.die:
        problem = f"{quoted(title)} cannot be rolled with {draft.stated_die}, so its rows decide the die."
        draft.faults.append(Fault(Place(file, draft.line), problem, "Name a smaller die."))
    if draft.rows[0].chance:
        die, rows, note = (
            CHECKS,
            tuple(draft.rows),
            "gives each line its own chance, so each is checked alone",
        )
    elif draft.die:
        die, rows, note = draft.die, tuple(draft.rows), ""
    else:
        die, rows, note = _numbered(draft, stated) if draft.numbered else _unnumbered(draft, stated)
    notes = tuple(f"{quoted(title)} {note}." for note in (*draft.notes, note) if note)
    short = _AROUND_A_NAME.sub("", without_die(draft.title))
    aliases = tuple(
        dict.fromkeys(filter(None, (*draft.aliases, draft.title, without_die(draft.title), short)))
    )
    faults, drawn = tuple(draft.faults), tuple(draft.drawn)
    table = Table(title, die, draft.columns, rows, draft.line, aliases, notes, faults)
    return replace(table, drawn=drawn, uses_up_rows=draft.uses_up_rows, refusal=draft.refusal)


def _numbered(draft: Draft, stated: Die | None) -> tuple[Die, tuple[Row, ...], str]:
    rows = draft.rows
    # A d10 shows 0 for 10, and a spreadsheet turns 00 into 0.
    top = rows[-2].span.high + 1 if len(rows) > 1 and rows[-1].span == (0, 0) else 0
    if top in (10, 100, 1000) and (not stated or stated.totals[-1] == top):
        rows[-1] = replace(rows[-1], span=Span(top, top))
    spans = [row.span for row in (*rows, *draft.drawn)]
    if stated:
        die, note = settle_die(stated, spans)
    else:
        die = infer_die(spans, draft.mentioned)
        reach = Span(min(spans).low, max(span.high for span in spans))
        extent = "its ranges" if OPEN in map(abs, reach) else f"its ranges, {reach.text()}"
        note = f"names no die: {die.text} is inferred from {extent}"
    return die, tuple(rows), note


def _unnumbered(draft: Draft, stated: Die | None) -> tuple[Die, tuple[Row, ...], str]:
    count = len(draft.rows)
    die = stated if stated and count > 1 else flat_die(count)
    share, note = 1, ""
    if die.total == len(die.totals) and die.total % count == 0 and not die.reads_digits:
        share = die.total // count
    if share > 1:
        note = f"has {count} rows and no numbers: each gets an equal share of {die.text}"
    elif not stated and count > 1:
        note = f"has {count} rows and no numbers: {die.text} is inferred"

    def total(position: int) -> int:
        beyond = position - len(die.totals) + 1
        return die.totals[-1] + beyond if beyond > 0 else die.totals[position]

    rows = tuple(
        Row(row.line, Span(total(number * share), total((number + 1) * share - 1)), row.cells)
        for number, row in enumerate(draft.rows)
    )
    return die, rows, note

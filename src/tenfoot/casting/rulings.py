"""Which ruling a typed name means.

A bare name means the ruling of that name in any book. BOOK.RULING means it only where BOOK is in force,
and outranks the bare name. It may be BOOK's own, or that of a book that BOOK builds on.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePath

from tenfoot.casting.typed import matching, read_setting
from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import SUFFIX, books_that_declare
from tenfoot.program.cancelling import books_beneath
from tenfoot.program.rulebook import Program, Setting
from tenfoot.program.values import Value
from tenfoot.remedies import AddBook


def full_name(ruling: Setting) -> str:
    return f"{ruling.book}.{ruling.name}"


def names_of_rulings(programs: Iterable[Program]) -> list[str]:
    """Every name that means a ruling in any of these, bare or with a book."""
    names = (
        name
        for program in programs
        for book in program.books
        for within in [books_beneath(program, book.name) | {book.name}]
        for ruling in program.rulings.values()
        if ruling.book in within
        for name in (ruling.name, f"{book.name}.{ruling.name}")
    )
    return list(dict.fromkeys(names))


def named_among(written: str, names: Iterable[str]) -> str | None:
    """A book may be named by its file, as it is after --with."""
    book, _, name = written.strip().rpartition(".")
    is_file = book.casefold().endswith(SUFFIX)
    return matching(f"{PurePath(book).stem}.{name}" if is_file else written, names)


def ruling_meant(program: Program, written: str) -> str | None:
    found = named_among(written, names_of_rulings([program]))
    return found and found.rpartition(".")[2]


def that_apply(program: Program, typed: Mapping[str, str]) -> dict[str, str]:
    """Those of the typed rulings that these books have, by bare name. A higher book has the last word."""
    names = names_of_rulings([program]) if typed else []
    height = {"": -1} | {book.name: n for n, book in enumerate(program.books)}
    meant = [
        (*found.rpartition(".")[::2], text)
        for written, text in typed.items()
        if (found := named_among(written, names))
    ]
    return {name: text for _, name, text in sorted(meant, key=lambda each: height[each[0]])}


def overruled(program: Program, typed: Mapping[str, str], by: Mapping[str, str]) -> dict[str, str]:
    """Both sets of rulings, less those of the first that the second settles, under whatever name."""
    settled = that_apply(program, by)
    return {name: text for name, text in typed.items() if ruling_meant(program, name) not in settled} | {**by}


def no_such_ruling_hint(written: str, names: Iterable[str]) -> str:
    """`names` are those that would have done."""
    book, _, name = written.rpartition(".")
    if not book:
        return suggest(written, [each for each in names if "." not in each])
    full = [each for each in names if "." in each]
    holders = [each for each in full if matching(name, [each.rpartition(".")[2]])]
    if holders and not matching(book, [each.rpartition(".")[0] for each in full]):
        return f'No book in use is called "{book[:80]}". There is {listed(holders)}.'
    return suggest(written, holders or full)


def settle_rulings(
    program: Program, typed: Mapping[str, str], ignored: Collection[str] = ()
) -> dict[str, Value]:
    """Every ruling's value: as typed, or else its default."""
    rulings = {name: ruling.default for name, ruling in program.rulings.items()}
    known = [*names_of_rulings([program]), *ignored] if typed else []
    if strange := [written for written in typed if not named_among(written, known)]:
        problem, hint = (
            f'There is no ruling called "{strange[0][:80]}".',
            no_such_ruling_hint(strange[0], known),
        )
        if hint or not rulings:
            raise TenfootError(f"{problem} {hint}".strip())
        otherwise = f"{problem} The rulings are {listed(rulings)}. A house rule may add it."
        raise house_rule_with(strange[:1], problem, program) or TenfootError(otherwise, AddBook())
    for name, text in that_apply(program, typed).items():
        rulings[name] = read_setting(text, program.rulings[name], f'The ruling "{name}"')
    return rulings


def house_rule_with(names: Sequence[str], problem: str, program: Program) -> TenfootError | None:
    """The refusal of a ruling or a field that a house rule for this game would add."""
    for name in names:
        books = [
            book
            for book in books_that_declare(name)
            if load_rules([book]).books[0].name == program.books[0].name
        ]
        if books := [book for book in books if all(book != each.name for each in program.books)]:
            return TenfootError(
                f'{problem} "{name}" comes with the house rule {listed(books, "or")}.', AddBook(*books[:1])
            )
    return None

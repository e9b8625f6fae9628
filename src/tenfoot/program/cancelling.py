"""Finds the replacements that never run, because another book's replacement never calls `usual`.

Only what is certain counts. A `usual` on any path that the rulings leave open keeps the rules below it
alive, whatever the dice and the creatures. A book may do as it likes with the books that it builds on.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from tenfoot.cache import mark_after, remembered
from tenfoot.frozen import frozen
from tenfoot.program.instructions import (
    Assign,
    Block,
    Call,
    Compound,
    Conditional,
    Constant,
    Expression,
    Field,
    If,
    Jump,
    Local,
    Operation,
    RulingValue,
    Store,
)
from tenfoot.program.operations import folded
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.values import Value
from tenfoot.program.walking import expressions_in, forget_what_is_set, walk, with_parts

_Calls = Mapping[str, Collection[str]]


@frozen
class Cancelled:
    rules: tuple[Rule, ...]
    """The replacements of one book that never run."""
    by: Rule
    """The replacement that does not hand on to them."""
    wholly: bool
    """Whether their book is left with no effect."""

    @property
    def book(self) -> str:
        return self.rules[0].book


def books_beneath(program: Program, book: str) -> set[str]:
    """Those that a book builds on, directly or not."""
    wanted, found = {book.casefold()}, set()
    for each in reversed(program.books):
        if each.name.casefold() in wanted:
            wanted.update(name.casefold() for name in each.builds_on)
            found.add(each.name)
    return found - {book}


def cancelled_in(program: Program, rulings: Mapping[str, Value], asked: Rule | None) -> list[Cancelled]:
    """What is lost when a rule is asked about or, without one, whichever rule is run."""
    if all(len(books_beneath(program, book.name)) == place for place, book in enumerate(program.books)):
        return []  # each builds on all those below it
    return _cancelled_once(program, tuple(rulings.items()), asked and asked.key)


@lru_cache(maxsize=64)
def _cancelled_once(
    program: Program, rulings: tuple[tuple[str, Value], ...], asked: str | None
) -> list[Cancelled]:
    mark = mark_after(program.mark, rulings, asked)
    return remembered("read", mark, lambda: _cancelled(program, dict(rulings), asked))


def _cancelled(program: Program, settled: Mapping[str, Value], asked: str | None) -> list[Cancelled]:
    rules = program.rules
    calls = {key: set(_calls_in(rule.body, settled, {})) for key, rule in rules.items()}
    with_usual = {key: calls[key] | {rule.replaces or key} for key, rule in rules.items()}
    found: list[Cancelled] = []
    for book in program.books:
        entries = [asked] if asked else _entries(program, book.name, calls)
        making = [rule.key for name, rule in program.in_force.items() if name == program.game.fill_in]
        playing = _reached(entries, calls)
        live = playing | _reached(making, calls)
        wholly = not _has_effect(program, book.name, playing, live - playing)
        beneath, named = books_beneath(program, book.name), set(live)
        for key, rule in reversed(list(rules.items())):
            if key not in live or not rule.replaces or rule.replaces in calls[key]:
                continue
            if rule.book in (book.name, *beneath) or book.name in books_beneath(program, rule.book):
                continue
            below = _reached([rule.replaces], with_usual) - named
            lost = [each for each in rules.values() if each.key in below and each.book == book.name]
            if lost := [each for each in lost if each.replaces]:
                found.append(Cancelled(tuple(lost), rule, wholly))
                named |= below
    return found


def _entries(program: Program, book: str, calls: _Calls) -> list[str]:
    """The rules that may be run. One that a book adds only to serve its others is no effect of that book."""
    served = {callee for key, rule in program.rules.items() if rule.book == book for callee in calls[key]}
    return [
        rule.key
        for name, rule in program.in_force.items()
        if name != program.game.fill_in and (rule.book != book or rule.replaces or rule.key not in served)
    ]


def _has_effect(program: Program, book: str, playing: Collection[str], making: Collection[str]) -> bool:
    """Filling in a creature counts only if play reads what was filled in."""
    if any(program.rules[key].book == book for key in playing):
        return True
    own = [program.rules[key] for key in making if program.rules[key].book == book]
    read = {
        part.field
        for key in (playing if own else ())
        for part in expressions_in(program.rules[key].body)
        if isinstance(part, Field)
    }
    return any(
        (isinstance(step, Store) and step.field in read)
        or (isinstance(step, Call) and step.rule != rule.replaces and program.rules[step.rule].book != book)
        for rule in own
        for step in walk(rule.body)
    )


def _reached(entries: Iterable[str], calls: _Calls) -> set[str]:
    found, waiting = set(), list(entries)
    while waiting:
        if (key := waiting.pop()) not in found:
            found.add(key)
            waiting += calls[key]
    return found


def _calls_in(block: Block, rulings: Mapping[str, Value], known: dict[str, Constant]) -> Iterator[str]:
    """The rules that a block may call. `known` holds the locals that the rulings settle."""
    waiting = list(reversed(block))
    while waiting and not isinstance(statement := waiting.pop(), Jump):
        if isinstance(statement, If) and isinstance(test := _value(statement.test, rulings, known), Constant):
            waiting += reversed(statement.body if test.value else statement.otherwise)
            continue
        value = _value(statement.value, rulings, known) if isinstance(statement, Assign) else None
        forget_what_is_set(known, statement)
        if isinstance(statement, Assign) and isinstance(value, Constant):
            known[statement.target] = value
        elif isinstance(statement, Call):
            yield statement.rule
        elif isinstance(statement, Compound):
            for inner in (statement.body, getattr(statement, "otherwise", ())):
                yield from _calls_in(inner, rulings, dict(known))


def _value(expression: Expression, rulings: Mapping[str, Value], known: Mapping[str, Constant]) -> Expression:
    match expression:
        case RulingValue(name, of_type):
            return Constant(rulings[name], of_type)
        case Local(name):
            return known.get(name, expression)
    match expression := with_parts(expression, lambda part: _value(part, rulings, known)):
        case Conditional(Constant(value), then, otherwise):
            return then if value else otherwise
        case Conditional(_, Constant(first) as either, Constant(second)) if first == second:
            return either
        case Operation():
            return folded(expression)
    return expression

"""Refuses a stack in which one house rule leaves another with no effect, and finds an order that works."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from tenfoot.errors import TenfootError, listed
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource, books_at_hand
from tenfoot.program.cancelling import Cancelled, cancelled_in
from tenfoot.program.instructions import Call
from tenfoot.program.rulebook import Program
from tenfoot.program.values import Value
from tenfoot.program.walking import walk
from tenfoot.remedies import LayInOrder


def checked_stack(books: Sequence[BookSource], rulings: Mapping[str, Value], rule: str = "") -> list[str]:
    """Raises if a book has no effect on the rule, or on any if none is named. Gives the lesser losses."""
    program = load_rules(books)
    found = _cancelled(program, rulings, rule)
    if whole := next((each for each in found if each.wholly), None):
        raise _refusal(books, rulings, rule, whole)
    return losses_in(program, rulings, rule)


def losses_in(program: Program, rulings: Mapping[str, Value], rule: str = "") -> list[str]:
    return [_loss(each) for each in _cancelled(program, rulings, rule)]


def _cancelled(program: Program, rulings: Mapping[str, Value], rule: str) -> list[Cancelled]:
    return cancelled_in(program, rulings, program.in_force.get(rule))


def _loss(cancelled: Cancelled) -> str:
    by, book = cancelled.by, cancelled.book
    lost = listed(dict.fromkeys(rule.name for rule in cancelled.rules))
    ever = any(isinstance(step, Call) and step.rule == by.replaces for step in walk(by.body))
    how = "under these rulings never calls usual" if ever else "never calls usual"
    cause = f'"{by.book}" replaces {by.name} and {how}'
    if cancelled.wholly:
        return f'{cause}, so "{book}", which changes {lost}, can have no effect.'
    return f'{cause}, so what "{book}" says of {lost} is not used. The rest of "{book}" is.'


def _refusal(
    books: Sequence[BookSource], rulings: Mapping[str, Value], rule: str, whole: Cancelled
) -> TenfootError:
    problem, pair = _loss(whole), (whole.book, whole.by.book)
    if order := _working_order(books, rulings, rule):
        typed = tuple(str(book) if isinstance(book, str | PurePath) else book.name for book in order)
        return TenfootError(problem, LayInOrder(typed))
    lower, upper = (_bringer(books, name) for name in pair)
    if lower == upper and any(each.name == whole.by.name for each in whole.rules):
        bundle = load_rules(books[: lower + 1]).books[-1].name
        return TenfootError(f'{problem} In "{bundle}", build on "{pair[1]}" before "{pair[0]}".')
    return TenfootError(
        f'{problem} The other order is no better. Leave one out, or have "{pair[1]}" call usual.'
    )


def _working_order(
    books: Sequence[BookSource], rulings: Mapping[str, Value], rule: str
) -> list[BookSource] | None:
    """Each book that cancels another is moved to just beneath it, for as long as that helps."""
    order = list(books)
    for _ in range(len(books) + 1):
        try:
            program = load_rules(order)
            whole = next((each for each in _cancelled(program, rulings, rule) if each.wholly), None)
            if whole is None:
                return order
            lower, upper = _bringer(order, whole.book), _bringer(order, whole.by.book)
        except TenfootError:
            return None
        if lower >= upper:
            return None
        order.insert(lower, order.pop(upper))
        if lower == 0:
            game = program.books[0]
            is_shelved = books_at_hand().get(game.name.casefold(), Path()).resolve() == game.path
            order.insert(0, game.name if is_shelved else game.path)
    return None


def _bringer(books: Sequence[BookSource], name: str) -> int:
    """The place of the first of the books to be the named one, or to build on it."""
    stacks = (load_rules(books[: n + 1]).books for n in range(len(books)))
    return next(n for n, stack in enumerate(stacks) if any(book.name == name for book in stack))

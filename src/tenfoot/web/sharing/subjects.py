"""What a link can be about: the pages that can be shared, and what each needs, says and answers."""

from collections.abc import Callable
from urllib.parse import unquote

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException

from tenfoot.bench.tries import changes_in
from tenfoot.casting.question import find_rule
from tenfoot.errors import TenfootError, listed
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.tables import ratings
from tenfoot.web.addresses import SHAREABLE
from tenfoot.web.answers import dice, rules, tables
from tenfoot.web.asking import asked_in
from tenfoot.web.books import shelved
from tenfoot.web.kept import named_table
from tenfoot.web.needs import Needs
from tenfoot.web.pages import label
from tenfoot.web.sharing.links import Rated
from tenfoot.web.tasks import Answer, Task

_NOT_SHARED = "Only dice, rules, tables and ratings can be shared as a link."


@frozen
class Subject:
    words: str
    note_needs: Callable[[Needs], object] = lambda needs: None
    task: Task[Answer] | None = None
    rated: Callable[[], Rated | None] = lambda: None


def check_address(address: str) -> None:
    """So that a button which follows it cannot lead off these pages."""
    steps = map(unquote, address.partition("?")[0].split("/"))
    if not (address.startswith(SHAREABLE) and address.isprintable()) or any(
        step in (".", "..") or "\\" in step for step in steps
    ):
        raise TenfootError(_NOT_SHARED)


def subject_at(address: str) -> Subject:
    check_address(address)
    path, _, fields = address.partition("?")
    try:
        return _subject([unquote(step) for step in path.split("/")[1:]], QueryParams(fields))
    except HTTPException as missing:
        raise TenfootError(missing.detail) from None


def _subject(steps: list[str], query: QueryParams) -> Subject:
    match steps:
        case ["dice"]:
            return Subject(listed(dice.texts_asked(query)), task=dice.task_for(query))
        case ["rules", book]:
            title = load_rules([book := shelved(book)]).books[-1].full_title
            return Subject(title, lambda needs: needs.book(book))
        case ["rules", book, rule]:
            book = shelved(book)
            asked = asked_in(query, book, find_rule(load_rules([book]), rule, book))
            tried = [str(change) for each in asked.tries for change in changes_in(each)]
            words = asked.question.in_words() + f", trying {listed(tried)}" * bool(tried)
            return Subject(words, lambda needs: needs.asked(asked), rules.task_for(asked, query))
        case ["tables", "kept", name]:
            name = named_table(name)
            return Subject(label(name), lambda needs: needs.table(name), tables.task_for(name, query))
        case ["tables", "kept", name, "rate"]:
            words, name = f"Ratings of {label(name)}", named_table(name)
            return Subject(words, lambda needs: needs.table(name), rated=lambda: _rated(name, query))
    raise TenfootError(_NOT_SHARED)


def _rated(name: str, query: QueryParams) -> Rated:
    sitting = tables.sitting(name, tables.choice_in(query))
    if not sitting.verdicts:
        raise TenfootError("You have rated no result of that table yet.")
    return Rated(sitting.subject, ratings.own_mark(), tuple(sitting.verdicts))

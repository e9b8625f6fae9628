"""The editor: start a book, see its mistakes while typing, try it against the book beneath, and save it."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import QueryParams

from tenfoot.errors import Fault, Place, TenfootError
from tenfoot.files import LIBRARY, read_bytes, read_text, write_whole
from tenfoot.language.layering import load_rules
from tenfoot.language.shelf import SUFFIX, UnsavedBook, books_in, find_book, shelved_books, starting_text
from tenfoot.program.rulebook import Program, Rule
from tenfoot.questions.books import check_book, contents_of
from tenfoot.questions.copying import house_rule_from
from tenfoot.questions.question import Question
from tenfoot.web.answers import rules
from tenfoot.web.asking import Asked, effort_in, example_for, fields_for, ways_to_ask
from tenfoot.web.books import games, shelved
from tenfoot.web.discarded import discarded_files
from tenfoot.web.kept import MONSTERS, TakenError, checked_name, fingerprint, is_name
from tenfoot.web.own_books import BOOKS, books_built_on, what_needs
from tenfoot.web.pages import Form, Posted, address, download, page, text_in, texts_in
from tenfoot.web.work import AtDesk, Work

router = APIRouter(prefix="/write")


@dataclass(frozen=True)
class Draft:
    name: str
    text: str
    copied: str = ""
    """The book that this began as a whole copy of."""
    opened: str = ""
    """The name of the kept book that the editor was showing, which may since have been changed."""

    @cached_property
    def book(self) -> UnsavedBook:
        is_free = is_name(self.name) and self.name.casefold() not in books_in(LIBRARY)
        return UnsavedBook(self.name if is_free else "my book", self.text)

    @cached_property
    def faults(self) -> list[Fault]:
        try:
            return check_book(self.book)
        except TenfootError as error:
            return [Fault(Place("", 1), str(error))]

    @cached_property
    def program(self) -> Program | None:
        return None if self.faults else load_rules([self.book])

    @property
    def creatures(self) -> Path | None:
        """The stock creatures of the book that was opened or copied, until this one has its own."""
        return None if self.book.path.with_suffix(".csv").exists() else self.inherited_creatures

    @property
    def inherited_creatures(self) -> Path | None:
        books = (BOOKS.holding(self.opened), find_book(self.copied) if self.copied else None)
        return next((sheet for book in books if book and (sheet := book.with_suffix(".csv")).is_file()), None)

    def rule_to_try(self, name: str) -> Rule | None:
        """The one named; or else one that it suggests, a fight, or its first."""
        in_force = self.program.in_force if self.program else {}
        if not in_force or name in in_force:
            return in_force.get(name)
        contents = contents_of(self.book)
        suggested = [question.rule for question in contents.examples]
        fight = [contents.program.game.fight] if any(entry.replaces for entry in contents.entries) else []
        own = [entry.rule.name for entry in contents.entries if not entry.replaces]
        return next(in_force[each] for each in (*suggested, *fight, *own, *in_force) if each in in_force)

    def against_the_book(self, form: Form, rule: Rule) -> Asked:
        """Compared with what it builds on, or else with what it was copied from, if either has the rule."""
        assert self.program
        own = Question(self.book, rule.name, monsters=tuple(filter(None, [self.creatures])))
        asked, beneath = effort_in(form, own, rule), [book.name for book in self.program.books[:-1]]
        original = [self.copied] if self.copied and self.copied != self.name else []
        if asked.how != "odds":
            return asked
        if beneath and rule.name in load_rules(beneath).in_force:
            by_the_book = replace(asked.question, book=beneath[0], books=tuple(beneath[1:]))
            return replace(asked, question=by_the_book, tries=(*original, self.book))
        if original and rule.name in load_rules(original).in_force:
            return replace(asked, question=replace(asked.question, book=self.copied), rival=self.book)
        return asked


def _editor(
    request: Request, draft: Draft, form: Form, work: Work | None = None, error: TenfootError | None = None
) -> Response:
    rule = draft.rule_to_try(text_in(form, "rule"))
    arguments = form
    if rule and text_in(form, "arguments_of") != rule.name:
        example = example_for(draft.book, rule.name)
        arguments = QueryParams(urlencode(fields_for(example) if example else {}, doseq=True))
    kept = BOOKS.holding(draft.name)
    is_saved = kept is not None and read_text(kept).replace("\r\n", "\n") == draft.text.replace("\r\n", "\n")
    return page(
        request,
        "editor.html",
        400 if error else work.status if work else 200,
        draft=draft,
        form=form,
        rule=rule,
        arguments=arguments,
        ways=ways_to_ask(rule) if rule else (),
        work=work,
        error=error,
        taken=error.fingerprint if isinstance(error, TakenError) else "",
        seen=text_in(form, "seen"),
        kept=kept if is_saved else None,
        broken=_broken_by(draft.name) if is_saved and draft.program else [],
        bestiaries=MONSTERS.files(),
    )


def _broken_by(name: str) -> list[str]:
    return [above for above in books_built_on(name) if Draft(above, read_text(BOOKS.find(above))).faults]


@router.get("")
def choose(request: Request) -> Response:
    return page(request, "write.html", own=BOOKS.files(), games=games(), folder=BOOKS.path)


@router.get("/new")
def begin(request: Request, copy: str = "", rule: str = "") -> Response:
    if not copy:
        draft = Draft(_free_name("my-rule"), starting_text())
    elif rule:
        text = house_rule_from(shelved(copy), rule)
        draft = Draft(_free_name(f"my-{rule}"), text)
    else:
        draft = Draft(_free_name(f"my-{copy}"), read_text(find_book(shelved(copy))), shelved(copy))
    return _editor(request, draft, request.query_params)


@router.get("/kept/{name}")
def edit(request: Request, name: str, copied: str = "") -> Response:
    path = BOOKS.find(name)
    draft = Draft(path.stem, read_text(path), _if_shelved(copied), path.stem)
    return _editor(request, draft, QueryParams(seen=fingerprint(read_bytes(path))))


@router.post("")
def act(request: Request, desk: AtDesk, form: Posted) -> Response:
    copied, opened = text_in(form, "copied"), text_in(form, "opened")
    draft = Draft(text_in(form, "name").strip(), text_in(form, "text"), _if_shelved(copied), opened)
    if "replace" in form or form.get("do") == "save":
        try:
            _save(draft, text_in(form, "replace"), text_in(form, "seen"))
        except TenfootError as error:
            return _editor(request, draft, form, error=error)
        return RedirectResponse(address("/write/kept", draft.name, copied=draft.copied or None), 303)
    if form.get("do") == "download":
        return download(draft.text, draft.book.path.name)
    if copied and not draft.copied and not any(each.name == copied for each in discarded_files()):
        shelved(copied)  # Refuses a name that was never a book's.
    if form.get("do") != "try" and "example" not in form:
        return _editor(request, draft, form)
    if (rule := draft.rule_to_try(text_in(form, "rule"))) is None:
        problem = "Mend the mistakes first." if draft.faults else "Write a rule first."
        return _editor(request, draft, form, Work(refusal=TenfootError(problem)))
    work = desk.attempt(request, lambda: partial(rules.answer, draft.against_the_book(form, rule)))
    return _editor(request, draft, form, work)


@router.post("/kept/{name}/discard")
def discard(request: Request, name: str, form: Posted) -> Response:
    path = BOOKS.find(name)
    if not set(needs := what_needs(path.stem)) <= set(texts_in(form, "despite")):
        return page(request, "discarding.html", name=path.stem, needs=needs)
    BOOKS.discard(path)
    _discard_creatures_of(path)
    return RedirectResponse("/write", 303)


def _discard_creatures_of(book: Path) -> None:
    """A later book of this name must not inherit them."""
    if (creatures := book.with_suffix(".csv")).is_file():
        BOOKS.discard(creatures)


def _save(draft: Draft, replacing: str, seen: str) -> None:
    """A book with mistakes is saved all the same: it may be half written."""
    if checked_name(draft.name).casefold() in books_in(LIBRARY):
        raise TenfootError(f'Tenfoot has a book called "{draft.name}" already. Choose another name.')
    old, source = BOOKS.holding(draft.name), draft.inherited_creatures
    creatures = read_bytes(source) if source else None
    path = BOOKS.keep(draft.name, SUFFIX, draft.text.encode(errors="replace"), replacing, seen)
    if old and (not old.exists() or (replacing and old != BOOKS.holding(draft.opened))):
        _discard_creatures_of(old)
    if creatures and not path.with_suffix(".csv").exists():
        write_whole(path.with_suffix(".csv"), creatures)


def _if_shelved(name: str) -> str:
    """A copy can still be saved once its original has been discarded."""
    path = shelved_books().get(name.casefold())
    return path.stem if path else ""


def _free_name(name: str) -> str:
    name, taken = name.replace("_", "-")[:50], shelved_books()
    return next(
        each
        for n in range(1, len(taken) + 2)
        if (each := f"{name}-{n}" if n > 1 else name).casefold() not in taken
    )

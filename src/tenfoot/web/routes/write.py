"""The editor: start a book, see its mistakes while typing, try it against the book beneath, and save it."""

from dataclasses import replace
from difflib import SequenceMatcher

from starlette.datastructures import FormData, QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from tenfoot.books.contents import question_in
from tenfoot.books.copying import house_rule_from, rewritten
from tenfoot.books.glossary import words_of_the_language
from tenfoot.books.recipes import recipe_groups
from tenfoot.casting.question import USUAL_BOOK, Question, find_rule
from tenfoot.errors import TenfootError
from tenfoot.files import read_bytes, read_text
from tenfoot.language.shelf import find_book, starting_text
from tenfoot.web.asking import ARGUMENT, form_for, ways_to_ask
from tenfoot.web.books import RULING, Ticked, games, shelved
from tenfoot.web.discarded import discarded_files
from tenfoot.web.drafts import Draft, discard_creatures_of, free_name, if_shelved, save
from tenfoot.web.kept import MONSTERS, TakenError, fingerprint
from tenfoot.web.own_books import BOOKS, books_built_on, what_needs
from tenfoot.web.pages import Form, address, download, number_in, text_in, texts_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.work import Desk, Work

router = Router("/write")


def editor(
    request: Request, draft: Draft, form: Form, work: Work | None = None, error: TenfootError | None = None
) -> Response:
    rule = draft.rule_to_try(text_in(form, "rule"))
    arguments = form
    if rule and text_in(form, "arguments_of") != rule.name:
        arguments = form_for(draft.example(rule))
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
        clash=_side_by_side(read_text(kept), draft.text) if kept and isinstance(error, TakenError) else None,
        spare_name=free_name(draft.name) if isinstance(error, TakenError) else "",
        words=words_of_the_language(),
        ticked=Ticked(arguments),
        seen=text_in(form, "seen"),
        kept=kept if is_saved else None,
        broken=_broken_by(draft.name) if is_saved and draft.program else [],
        bestiaries=MONSTERS.files(),
    )


def _side_by_side(theirs: str, mine: str) -> list[list[tuple[str, bool]]]:
    """The lines of each, and whether the other lacks them."""
    texts = theirs.splitlines(), mine.splitlines()
    blocks = SequenceMatcher(None, *texts).get_matching_blocks()
    shared = ({block[side] + n for block in blocks for n in range(block.size)} for side in (0, 1))
    return [
        [(line, at not in same) for at, line in enumerate(lines)]
        for lines, same in zip(texts, shared, strict=True)
    ]


def _broken_by(name: str) -> list[str]:
    return [above for above in books_built_on(name) if Draft(above, read_text(BOOKS.find(above))).faults]


@router.get("")
def choose(request: Request) -> Response:
    return page(
        request,
        "write.html",
        own=BOOKS.files(),
        games=games(),
        groups=recipe_groups(),
        usual=USUAL_BOOK,
        folder=BOOKS.path,
    )


@router.get("/new")
def begin(request: Request, copy: str = "", rule: str = "") -> Response:
    if not copy:
        draft = Draft(free_name("my-rule"), starting_text())
    elif rule:
        text = house_rule_from(shelved(copy), rule)
        draft = Draft(free_name(f"my-{rule}"), text)
    else:
        draft = Draft(free_name(f"my-{copy}"), read_text(find_book(shelved(copy))), shelved(copy))
    return editor(request, draft, QueryParams())


@router.get("/kept/{name}")
def edit(request: Request, name: str, copied: str = "") -> Response:
    path = BOOKS.find(name)
    draft = Draft(path.stem, read_text(path), if_shelved(copied), path.stem)
    return editor(request, draft, QueryParams(seen=fingerprint(read_bytes(path))))


@router.post("")
def act(request: Request, desk: Desk, form: FormData) -> Response:
    copied, opened = text_in(form, "copied"), text_in(form, "opened")
    draft = Draft(text_in(form, "name").strip(), text_in(form, "text"), if_shelved(copied), opened)
    if "save_as" in form:
        draft = replace(draft, name=text_in(form, "save_as"))
    if "mend" in form:
        draft = draft.mended(number_in(form, "mend", 0, 1000) or 0)
    if "question" in form and draft.program:
        form = _asking(form, question_in(draft.book, text_in(form, "question")))
    if "replace" in form or "save_as" in form or form.get("do") == "save":
        try:
            save(draft, text_in(form, "replace"), text_in(form, "seen"))
        except TenfootError as error:
            return editor(request, draft, form, error=error)
        return RedirectResponse(address("/write/kept", draft.name, copied=draft.copied or None), 303)
    if form.get("do") == "download":
        return download(draft.text, draft.book.path.name)
    if copied and not draft.copied and not any(each.name == copied for each in discarded_files()):
        shelved(copied)  # Refuses a name that was never a book's.
    if form.get("do") != "try" and "example" not in form:
        return editor(request, draft, form)
    if (rule := draft.rule_to_try(text_in(form, "rule"))) is None:
        problem = "Mend the mistakes first." if draft.faults else "Write a rule first."
        return editor(request, draft, form, Work(refusal=TenfootError(problem)))
    work = desk.attempt(request, lambda: draft.trial(form, rule))
    return editor(request, draft, form, work)


def _asking(form: Form, question: Question) -> FormData:
    """The form, filled in with another question and sent to be tried."""
    kept = [(key, text) for key, text in form.multi_items() if not key.startswith((ARGUMENT, RULING))]
    return FormData(
        [
            *kept,
            *form_for(question).multi_items(),
            ("rule", question.rule),
            ("arguments_of", question.rule),
            ("do", "try"),
        ]
    )


@router.post("/names")
def names(form: FormData) -> Response:
    draft = Draft(text_in(form, "name").strip(), text_in(form, "text"))
    return JSONResponse([vars(name) for name in draft.names()])


@router.post("/text")
def text_of_a_rule(form: FormData) -> Response:
    program = Draft(text_in(form, "name").strip(), text_in(form, "text")).beneath()
    rule = program.as_written(find_rule(program, text_in(form, "rule"), "The game"))
    return JSONResponse(rewritten(program, rule))


@router.post("/kept/{name}/discard")
def discard(request: Request, name: str, form: FormData) -> Response:
    path = BOOKS.find(name)
    if not set(needs := what_needs(path.stem)) <= set(texts_in(form, "despite")):
        return page(request, "discarding.html", name=path.stem, needs=needs)
    BOOKS.discard(path)
    discard_creatures_of(path)
    return RedirectResponse("/write", 303)

"""A rule played with the reader's own dice. Her replies are in the address, so nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace

from starlette.datastructures import QueryParams

from tenfoot.bench.answering import Asked
from tenfoot.bench.sweeping import is_sweep
from tenfoot.document.blocks import Story
from tenfoot.engines.events import Face
from tenfoot.errors import TenfootError
from tenfoot.notes import Note
from tenfoot.stories.by_hand import ROLL, THE_REST, Paused, play_by_hand
from tenfoot.stories.narration import purpose_of, story_lines, value_text, words_text
from tenfoot.stories.present_play import present_play
from tenfoot.web.pages import Form, seed_in, text_in
from tenfoot.web.rendering import fragment
from tenfoot.web.tasks import Answer, Tell, part

_MOST_SIDES_TO_TAP = 20


def is_wanted(asked: Asked, form: Form) -> bool:
    return asked.how == "play" and "own_dice" in form and not is_sweep(asked.question)


def answer(asked: Asked, form: Form, tell: Tell) -> Answer:
    """`replies` starts with the seed of whatever is left to chance, which so falls alike after each reply."""
    seed, *replies = (text_in(form, "replies") or str(seed_in(form))).split(".")
    replies += filter(None, [text_in(form, "face").strip()])
    posed, seed_number, slip = asked.variants()[-1], seed_in(QueryParams(seed=seed)), None
    try:
        reached = play_by_hand(posed, replies, seed_number)
    except TenfootError as error:
        if not text_in(form, "face"):
            raise
        slip, replies = error, replies[:-1]
        reached = play_by_hand(posed, replies, seed_number)
    shown = {"so_far": [str(seed_number), *replies], "slip": slip}
    if not isinstance(reached, Paused):
        told = present_play(replace(reached, notes=(*reached.notes, Note("Played with your own dice."))))
        return Answer([part(told)], html=fragment("answers/own_dice.html", paused=None, **shown))
    question = [(name, text) for name, text in form.multi_items() if name not in ("replies", "face")]
    html = fragment(
        "answers/own_dice.html",
        paused=reached,
        story=Story(story_lines(reached.story)),
        question=question,
        **_asking(reached),
        **shown,
    )
    return Answer(html=html)


def _asking(paused: Paused) -> dict[str, str | Sequence[tuple[object, object]]]:
    """The prompt, and the reply and wording of each button."""
    wanted = paused.wanted
    if isinstance(wanted, Face):
        faces = range(1, wanted.sides + 1) if wanted.sides <= _MOST_SIDES_TO_TAP else ()
        return {
            "prompt": purpose_of(wanted),
            "choices": [(face, face) for face in faces],
            "ways_out": [(ROLL, "Roll it for me"), (THE_REST, "Roll all the rest")],
        }
    return {
        "prompt": f"{value_text(wanted.who)}: {words_text(wanted.words)}",
        "choices": [(n, value_text(option)) for n, option in enumerate(wanted.options)],
        "ways_out": [(THE_REST, "Play out all the rest")],
    }

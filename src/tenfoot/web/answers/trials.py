"""The answer to "Try it": the figures, and one run in which the new rule made a difference."""

from dataclasses import replace
from functools import partial

from tenfoot.bench.answering import Asked
from tenfoot.bench.sweeping import is_sweep
from tenfoot.bench.trials import question_where_it_matters, run_where_it_mattered
from tenfoot.books.contents import as_a_try_line
from tenfoot.casting.in_force import Rulings
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.document.blocks import Document, Paragraph
from tenfoot.seeds import settle_seed
from tenfoot.stories.playing import Play
from tenfoot.stories.present_play import present_play
from tenfoot.web.answers import rules
from tenfoot.web.asking import example_in_form
from tenfoot.web.pages import Form
from tenfoot.web.rendering import fragment
from tenfoot.web.tasks import Answer, Progress, Task, Tell, part


def task_for(asked: Asked, own: Question, form: Form) -> Task[Answer]:
    """`own` is the same question, put to the new book alone."""
    figures = rules.task_for(asked, form)
    is_plain = asked.how != "play" and not example_in_form(form) and not is_sweep(asked.question)
    return partial(_with_a_run, figures, own, asked.seed) if is_plain else figures


def _with_a_run(figures: Task[Answer], own: Question, seed: int | None, tell: Tell) -> Answer:
    answer, posed, seed = figures(tell), pose(own), settle_seed(seed)
    book = posed.program.books[-1].name
    if book not in posed.house_books:
        return answer
    tell(Progress("Looking for a run in which it matters"))
    if run := run_where_it_mattered(posed, book, seed):
        return replace(answer, parts=[*answer.parts, part(_told(run))], seed=seed)
    if found := question_where_it_matters(own, seed):
        offer = fragment("answers/suggestion.html", in_words=found.in_words(), line=as_a_try_line(found))
        return replace(answer, opening=offer)
    return answer


def _told(run: Play) -> Document:
    told = present_play(replace(run, rulings=Rulings(), notes=()))
    return replace(told, title="One run in which it came into play", body=[*told.body, Paragraph(told.title)])

"""Handouts. What `questions.handout` gathers is worded as blocks, and then set as a PDF or as Markdown."""

from collections.abc import Callable

from tenfoot.questions.handout import Handout
from tenfoot.report.handout.booklet import booklet
from tenfoot.report.handout.markdown import markdown
from tenfoot.report.handout.typesetting import PAPERS, Paper, typeset

__all__ = ["PAPERS", "Paper", "handout_markdown", "handout_pdf"]


def handout_pdf(
    handout: Handout,
    paper: Paper = "letter",
    sheet: bool = False,
    warn: Callable[[str], object] | None = None,
) -> bytes:
    """A booklet, or a `sheet` of one page. `warn` is told of characters that the fonts lack."""
    return typeset(booklet(handout, sheet), paper, warn)


def handout_markdown(handout: Handout, sheet: bool = False) -> str:
    return markdown(booklet(handout, sheet))

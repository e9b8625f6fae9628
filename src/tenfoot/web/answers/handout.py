"""A handout, made and ready to download."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.questions.handout import gather_handout
from tenfoot.report.handout import Paper, handout_markdown, handout_pdf
from tenfoot.web.pages import fragment
from tenfoot.web.work import Answer, File
from tenfoot.web.workers import Progress, Tell


def made(
    parts: Mapping[str, Any], bestiaries: Sequence[Path], paper: Paper, sheet: bool, tell: Tell
) -> Answer:
    tell(Progress("Gathering the rules and their odds"))
    handout = gather_handout(**parts, bestiaries=[read_bestiary_file(path) for path in bestiaries])
    tell(Progress("Setting the pages"))
    warnings = list(handout.warnings)
    pdf = handout_pdf(handout, paper, sheet, warnings.append)
    name = "".join(sign for sign in handout.title if sign.isalnum() or sign in " -")[:60].strip() or "handout"
    return Answer(
        fragment("answers/handout.html", handout=handout, warnings=warnings),
        [
            File("PDF", f"{name}.pdf", partial(bytes, pdf)),
            File("Markdown", f"{name}.md", partial(handout_markdown, handout, sheet)),
        ],
        parts["seed"],
    )

"""A handout, made and ready to download."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.document.formats import Paper, rendered
from tenfoot.handout.booklet import booklet
from tenfoot.handout.gathering import gather_handout
from tenfoot.web.pages import file_name
from tenfoot.web.rendering import fragment
from tenfoot.web.tasks import Answer, File, Progress, Tell, part


def made(
    parts: Mapping[str, Any], bestiaries: Sequence[Path], paper: Paper, sheet: bool, tell: Tell
) -> Answer:
    tell(Progress("Gathering the rules and their odds"))
    handout = gather_handout(**parts, bestiaries=[read_bestiary_file(path) for path in bestiaries])
    tell(Progress("Setting the pages"))
    from tenfoot.document.typesetting import typeset

    warnings = list(handout.warnings)
    document = booklet(handout, sheet)
    pdf = typeset(document, paper, warnings.append)
    name = file_name(handout.title) or "handout"
    files = [
        File("PDF", f"{name}.pdf", partial(bytes, pdf)),
        File("HTML", f"{name}.html", partial(rendered, document, "html")),
        File("Markdown", f"{name}.md", partial(rendered, document, "markdown")),
    ]
    html = fragment("answers/handout.html", handout=handout, warnings=warnings, copies=part(document).copies)
    return Answer(seed=parts["seed"], html=html, files=files)

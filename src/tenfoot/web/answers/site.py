"""A site, made and ready to download."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tenfoot.web.pages import file_name
from tenfoot.web.rendering import fragment
from tenfoot.web.site.pages import site_pages
from tenfoot.web.site.writing import zipped
from tenfoot.web.tasks import Answer, File, Progress, Tell


def made(parts: Mapping[str, Any], bestiaries: Sequence[Path], tell: Tell) -> Answer:
    pages = site_pages(parts, bestiaries, None, lambda doing: tell(Progress(doing)))
    file = File(
        "The site, as a zip file", f"{file_name(pages.site.title) or 'tenfoot'}.zip", partial(zipped, pages)
    )
    return Answer(seed=parts["seed"], html=fragment("answers/site.html", pages=pages), files=[file])

"""What routes are made of: a posted form coming in, and a page or a download going out."""

from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import FormData

from tenfoot.web.safety import LARGEST_BODY

_MOST_FIELDS = 20_000


def address(path: str, **query: Any) -> str:
    """A path with a query. A list repeats its name, and None is left out."""
    given = urlencode({name: value for name, value in query.items() if value is not None}, doseq=True)
    return f"{path}?{given}" if given else path


def label(name: str) -> str:
    """A name from a rule file, as the label of a control: "Armour ignored"."""
    return name[:1].upper() + name[1:].replace("_", " ")


templates = Environment(
    loader=PackageLoader("tenfoot.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["address"] = address
templates.filters["label"] = label


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(request=request, **context), status)


def download(content: str | bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def text_in(form: FormData, name: str) -> str:
    """A field's text, with plain line ends. A field that is missing, or is a file, has none."""
    value = form.get(name)
    return value.replace("\r\n", "\n") if isinstance(value, str) else ""


async def _posted(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=LARGEST_BODY) as form:
        yield form


Posted = Annotated[FormData, Depends(_posted)]

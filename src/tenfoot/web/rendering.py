"""The templates, all that they may call, and the page that one of them makes."""

import re
from collections.abc import Callable
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from tenfoot.document.blocks import text_of
from tenfoot.document.elements import written
from tenfoot.document.names import capitalised
from tenfoot.document.prose import prose
from tenfoot.document.svg import bar_svg, plot_svg, swatch_svg
from tenfoot.errors import listed
from tenfoot.program.values import spell
from tenfoot.web.addresses import SHAREABLE, fields_in, with_drawn_seed
from tenfoot.web.books import books_in_force, in_laid_order, ruling_key, rulings_of
from tenfoot.web.offers import offer
from tenfoot.web.own_books import books_to_mend
from tenfoot.web.pages import address, label

# These follow from files that may have changed, so Back asks for them again. A roll is kept as it fell.
_ASKED_AFRESH = ("/rules", "/write", "/print", "/monsters/rank", "/discarded", "/link/")


def _drawn(draw: Callable[..., Element]) -> Callable[..., Markup]:
    return lambda *given: Markup(written(draw(*given), "html"))


def _within_a_link(html: Markup, work_address: str) -> Markup:
    """The points of a shared sweep are asked with the link's files, and never with the reader's namesakes."""
    if not work_address.startswith("/link/"):
        return html
    # Users' text has its quotes escaped, so only our own links are changed.
    return Markup(
        re.sub(r'href="(/rules/[^"]+)"', lambda found: f'href="{address("", at=unescape(found[1]))}"', html)
    )


templates = Environment(
    loader=PackageLoader("tenfoot.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(address=address, fields_in=fields_in, with_drawn_seed=with_drawn_seed, offer=offer)
templates.globals.update(
    books_in_force=books_in_force, books_to_mend=books_to_mend, in_laid_order=in_laid_order
)
templates.globals.update(rulings_of=rulings_of, ruling_key=ruling_key, SHAREABLE=SHAREABLE)
templates.globals.update(plot_svg=_drawn(plot_svg), bar_svg=_drawn(bar_svg), swatch_svg=_drawn(swatch_svg))
templates.filters.update(
    label=label, spell=spell, listed=listed, prose=prose, text_of=text_of, capitalised=capitalised
)
templates.filters["within_a_link"] = _within_a_link
templates.filters["kind"] = lambda block: type(block).__name__
templates.tests["round_heading"] = lambda line: bool(re.fullmatch(r"\w+ \d+\.", text_of(line)))


def fragment(template: str, /, **context: Any) -> str:
    return templates.get_template(template).render(**context)


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    afresh = request.method == "GET" and request.url.path.startswith(_ASKED_AFRESH)
    html = fragment(template, request=request, afresh=afresh, **context)
    return HTMLResponse(html, status, {"Cache-Control": "no-store"} if afresh else None)

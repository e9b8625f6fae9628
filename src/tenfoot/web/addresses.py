"""Addresses that ask a page's question again, with one thing changed."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from starlette.requests import Request

from tenfoot.web.pages import DRAWN_SEED

SHAREABLE = ("/dice?", "/rules/", "/tables/kept/")
"""How the addresses begin that a link can hold."""


def fields_in(link: str) -> list[tuple[str, str]]:
    return parse_qsl(urlsplit(link).query, keep_blank_values=True)


def with_drawn_seed(link: str, seed: int) -> str:
    return changed(link, **{DRAWN_SEED: str(seed)})


def changed(link: str, **fields: str) -> str:
    others = [(name, text) for name, text in fields_in(link) if name not in fields]
    return f"{urlsplit(link).path}?{urlencode([*others, *fields.items()])}"


def address_asked(request: Request, query: str = "") -> str:
    query = query or request.scope["query_string"].decode("latin-1")
    return quote(request.scope["path"]) + f"?{query}" * (request.method == "GET")

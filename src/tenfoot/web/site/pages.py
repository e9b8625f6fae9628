"""The part of a site that is its own: the front page, and the author's files."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tenfoot.bestiary.armour_class import Direction
from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.document.blocks import Block, Paragraph, headings
from tenfoot.frozen import frozen
from tenfoot.handout.gathering import gather_handout
from tenfoot.seeds import settle_seed
from tenfoot.web.kept import fingerprint
from tenfoot.web.needs import Needs
from tenfoot.web.parcels import check_parcel, only_these
from tenfoot.web.rendering import fragment, templates
from tenfoot.web.site.engine import engine_name
from tenfoot.web.site.hosted import Site
from tenfoot.web.site.post import Post, credits_at, post_of
from tenfoot.web.worked_examples import worked_examples

FRONT = "index.html"
PUBLISHED = "tenfoot-files-{}.json"

# With its style sheets and its frame, a post then stays under 300 KB.
_MOST_BYTES_OF_A_POST = 230_000
_LEFT_OUT = Paragraph(
    "There is more than one page can hold. The links under Try it lead to all of it.", "small"
)
_SUBJECTS = ("books", "tables", "roll", "questions", "d6_charts")


@frozen
class Pages:
    site: Site
    engine: str
    files: Mapping[str, bytes]
    """By their places in the site."""
    warnings: Sequence[str] = ()


def site_pages(
    parts: Mapping[str, Any], bestiaries: Sequence[Path], ac: Direction | None, tell: Callable[[str], object]
) -> Pages:
    """`parts` are as for a handout. With none, the site is the whole workbench."""
    if not (bestiaries or any(map(parts.get, _SUBJECTS))):
        return _pages(Site(), None, engine_name(tell))
    tell("Gathering the rules and their odds")
    needs, seed = Needs(), settle_seed(parts.get("seed"))
    named = {**parts, **_by_name(parts, needs), "seed": seed}
    stat_blocks = [needs.bestiary(path, ac) for path in bestiaries]
    check_parcel(needs.files)
    # Made from just what a reader will have, the post cannot hold or lean on anything else.
    with only_these(needs.files) as home:
        read = [read_bestiary_file(home / "monsters" / path) for path in stat_blocks]
        handout = gather_handout(**named, bestiaries=read)
        post = post_of(handout, seed)
    pages = _pages(Site(post.document.title, needs.files), post, engine_name(tell), f"{home}{os.sep}")
    return replace(pages, warnings=[each.replace(f"{home}{os.sep}", "") for each in handout.warnings])


def _by_name(parts: Mapping[str, Any], needs: Needs) -> dict[str, Any]:
    books = (book if type(book) is tuple else (book, "") for book in parts.get("books", ()))
    return {
        "books": [(needs.book(book), rule) for book, rule in books],
        "tables": list(map(needs.table, parts.get("tables", ()))),
        "roll": list(map(needs.table, parts.get("roll", ()))),
        "questions": [
            each if isinstance(each, str) else needs.asked(each) for each in parts.get("questions", ())
        ],
    }


def _pages(site: Site, post: Post | None, engine: str, scratch: str = "") -> Pages:
    own_files = site.as_json()
    published = PUBLISHED.format(fingerprint(own_files)[:12])
    shown = (
        {"post": post, "body": _set(post.document.body)}
        if post
        else {"post": None, "examples": worked_examples()}
    )
    front = fragment("site.html", site=site, engine=engine, published=published, **shown)
    # Users' text has its quotes escaped, so only our own links are changed.
    front = front.replace('href="/', 'href="#/').replace(scratch, "")
    offline = (Path(__file__).parent / "offline.js").read_bytes()
    # Without the first, GitHub Pages would leave out some files.
    files = {
        ".nojekyll": b"",
        published: own_files,
        "tenfoot-offline.js": offline,
        FRONT: front.encode(),
    }
    return Pages(site, engine, files)


def _set(body: Sequence[Block]) -> list[str]:
    """As much as fits. The author's own questions, the example and the credits have the first claim."""
    show = templates.get_template("parts/document.html").module.blocks  # type: ignore[attr-defined]
    set_out = [show([block]) for block in body]
    credits = credits_at(body)

    def claim(n: int) -> int:
        anchors = [heading.anchor for heading in headings([body[n]])]
        return (
            0
            if n >= credits or "example" in anchors
            else 1
            if any(a.startswith("odds") for a in anchors)
            else 2
        )

    room, kept = _MOST_BYTES_OF_A_POST, set()
    for n in sorted(range(len(body)), key=claim):
        room -= len(set_out[n].encode())
        if room < 0:
            break
        kept.add(n)
    return [html if n in kept else show([_LEFT_OUT]) for n, html in enumerate(set_out) if {n, n - 1} & kept]

"""A document as HTML with no script and no other file. Blogs drop style sheets, so each part has its own."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from tenfoot.document.blocks import (
    Bars,
    Beside,
    Block,
    Chart,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Results,
    Span,
    Story,
    Together,
    Words,
    headings,
    spans,
    text_of,
)
from tenfoot.document.charts import picture_of
from tenfoot.document.elements import element, written
from tenfoot.document.svg import bar_svg, colour
from tenfoot.frozen import frozen

_SMALL = "font-size:0.85em;opacity:0.8"
_CELL = "padding:0.2em 0.6em;border-bottom:1px solid #bbb"
_ALIGNED = {"<": "left", "^": "center", ">": "right"}
_PAGE = "max-width:44em;margin:2em auto;padding:0 1em;font:1.05em/1.45 Georgia,serif"


def html(document: Document) -> str:
    """An answer is a piece to paste. A handout is a whole file, which can be pasted too."""
    top = min((heading.level for heading in headings(document.body)), default=1)
    is_answer = document.kind == "answer"
    writer = _Writer(top - 2 * is_answer)
    chapters: list[list[Span]] = []
    for each in document.contents:
        if each.level == top or not chapters:
            chapters.append([Span(each.text, bold=True, link=each.anchor)])
        else:
            chapters[-1] += [Span(" · "), Span(each.text, link=each.anchor)]
    contents = Items([[Paragraph(spans)] for spans in chapters])
    parts = [
        *([element("h3" if is_answer else "h1", document.title)] if document.title else []),
        *writer.blocks(
            [*document.opening, Story(document.caveats, "small"), contents, *document.body, document.closing]
        ),
    ]
    for part in parts:
        part.tail = "\n"
    article = element("div", "\n", *parts, class_="tenfoot")
    if is_answer:
        return written(article, "html")
    viewport = element("meta", name="viewport", content="width=device-width, initial-scale=1")
    head = element("head", element("meta", charset="utf-8"), viewport, element("title", document.title))
    return "<!doctype html>\n" + written(
        element("html", head, element("body", article, style=_PAGE), lang="en"), "html"
    )


@frozen
class _Writer:
    top: int
    """The level of heading that comes next below the title."""

    def blocks(self, blocks: Sequence[Block]) -> Iterator[Element]:
        for block in blocks:
            match block:
                case Heading(text, level, anchor, mark):
                    yield element(f"h{level - self.top + 2}", text, id=anchor or None)
                    yield from [element("p", element("em", *_words(mark)), style=_SMALL)] if mark else ()
                case Paragraph(words, kind):
                    yield element("p", *_words(words), style=_SMALL if kind == "small" else None)
                case Items([_, *_] as items, start):
                    listed = (element("li", *self._item(item)) for item in items)
                    yield element("ul" if start is None else "ol", *listed, start=start)
                case Story(lines, "code"):
                    yield element("pre", "\n".join(map(text_of, lines)), style="overflow-x:auto")
                case Story([_, *_] as lines, kind):
                    broken = [part for line in lines for part in (element("br"), *_words(line))]
                    yield element("p", *broken[1:], style=_SMALL if kind == "small" else None)
                case Form(fields):
                    yield _table(Grid([], fields, "<"))
                case Grid():
                    yield _table(block)
                case Chart():
                    picture = picture_of(block, 600)
                    picture.set("style", "max-width:100%;height:auto")
                    yield element("p", picture)
                case Bars() | Results():
                    yield from self.blocks(block.simpler())
                case Together(inner) | Beside(inner):
                    yield from self.blocks(inner)

    def _item(self, item: Sequence[Block]) -> Iterable[Element | str]:
        return (
            _words(item[0].words) if len(item) == 1 and isinstance(item[0], Paragraph) else self.blocks(item)
        )


def _table(grid: Grid) -> Element:
    def cells(row: Sequence[Words], tag: str, shades: Sequence[float] = ()) -> Iterator[Element]:
        for n, cell in enumerate(row):
            style = f"{_CELL};text-align:{_ALIGNED[grid.side(n)]}"
            if shades and n >= grid.keys:
                shade = shades[n - grid.keys]
                style += f";background:{colour(shade < 0)}{round(10 + 100 * abs(shade)):02x}"
            yield element(tag, *_words(cell), style=style)

    rows = [
        element("tr", *cells(row, "td", grid.shades[n] if grid.shades else ()))
        for n, row in enumerate(grid.rows)
    ]
    for row, length in zip(rows, grid.bars, strict=False):
        row.append(element("td", bar_svg(length, width=140, height=11), style=_CELL))
    header = [element("tr", *cells([*row, *[""] * bool(grid.bars)], "th")) for row in grid.header]
    caption = (
        [element("caption", grid.caption, style="text-align:left;font-style:italic")] if grid.caption else []
    )
    head = [element("thead", *header)] if header else []
    table = element("table", *caption, *head, element("tbody", *rows), style="border-collapse:collapse")
    return element("div", table, style="overflow-x:auto;margin:1em 0")


def _words(words: Words) -> Iterator[Element | str]:
    for span in spans(words):
        shown: Element | str = span.text
        for tag, applies in (("strong", span.bold), ("em", span.italic), ("s", span.struck)):
            shown = element(tag, shown) if applies else shown
        yield element("a", shown, href=f"#{span.link}") if span.link else shown

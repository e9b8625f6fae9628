"""The media that a document can be set in. Each renderer is loaded when it is first asked for."""

from collections.abc import Callable
from typing import Literal, get_args

from tenfoot.document.blocks import Document
from tenfoot.document.terminal import terminal

Format = Literal["text", "markdown", "bbcode", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)
ChartKind = Literal["svg", "png", "pdf"]
CHART_KINDS: tuple[ChartKind, ...] = get_args(ChartKind)
Paper = Literal["letter", "a4", "a5"]
PAPERS: tuple[Paper, ...] = get_args(Paper)


def rendered(document: Document, format: Format) -> str:
    """For pasting, so no remedy is worded."""
    if format == "markdown":
        from tenfoot.document.markdown import markdown

        return markdown(document)
    if format == "bbcode":
        from tenfoot.document.bbcode import bbcode

        return bbcode(document)
    if format == "html":
        from tenfoot.document.html import html

        return html(document)
    return terminal(document, remedies=False)


def chart_file(document: Document, kind: ChartKind, warn: Callable[[str], object] | None = None) -> bytes:
    """`warn` is told of characters that the fonts lack."""
    from tenfoot.document.charts import chart_svg

    if kind == "svg":
        return chart_svg(document).encode()
    from tenfoot.document.typst_files import converted

    return converted(chart_svg(document), kind, warn)

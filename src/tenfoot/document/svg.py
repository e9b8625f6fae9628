"""Draws plots and bars, for every medium that can show them.

Series differ in dashes and in darkness as well as in colour, so a black-and-white print loses nothing.
Colours are attributes, which the page's style sheet overrides by class.
"""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from tenfoot.document.elements import element
from tenfoot.document.plots import Curve, Frame, Plot

INK, MUTED, FAINT = "#222222", "#555555", "#dddddd"

_COLOURS = ("#1f3a5f", "#d9822b", "#3d8f6b", "#6b1f3a", "#9a9a9a", "#5b9bd5", "#8a6d1d", "#74508f")
_DASHES = (None, "7 4", "2 4", "10 3 2 3")
_MOST_MARKED = 45


def colour(series: int) -> str:
    return _COLOURS[series % len(_COLOURS)]


def plot_svg(plot: Plot, size: tuple[float, float] | None = None) -> Element:
    """The labels of its axes lie outside its box. With no `size`, it fills whatever holds it."""
    frame, parts = Frame(plot), []
    for y, label in frame.up:
        is_axis = label in ("0", "0%")
        look = {"class_": "axis" if is_axis else "grid-line", "stroke": MUTED if is_axis else FAINT}
        parts.append(element("line", x1=0, x2="100%", y1=_share(y), y2=_share(y), **look))
        parts.append(element("text", label, x=0, dx=-7, y=_share(y), dy="0.33em", text_anchor="end"))
    for x, label in frame.across:
        parts.append(element("text", label, x=_share(x), y="100%", dy="1.45em", text_anchor="middle"))
    for series, curve in enumerate(plot.curves):
        drawn = _columns(curve, frame) if plot.as_bars else _line(curve, frame, series, size or (100, 100))
        parts.append(element("g", *drawn, class_=f"series-{series % 8}", fill=colour(series)))
    width, height = size or (None, None)
    return element(
        "svg",
        *parts,
        width=width,
        height=height,
        overflow="visible",
        role="img",
        aria_label=f"{plot.name}, by {plot.across}",
    )


def swatch_svg(series: int) -> Element:
    line = element("line", x1=0, x2=30, y1=6, y2=6, **_stroke(series))
    dot = element("circle", cx=15, cy=6, r=3.5, fill=colour(series))
    return element(
        "svg", line, dot, width=30, height=12, class_=f"swatch series-{series % 8}", aria_hidden="true"
    )


def bar_svg(length: float, series: int = 0, **box: object) -> Element:
    """It fills this share of its box, and shows a sliver for anything above nothing."""
    track = element("rect", class_="track", width="100%", height="100%", fill="#f0f0f0")
    filled = element("rect", width=_share(max(length * 100, 0.4) if length > 0 else 0), height="100%")
    return element(
        "svg",
        track,
        filled,
        class_=f"bar series-{series % 8}",
        fill=colour(series),
        aria_hidden="true",
        **box,
    )


def _columns(curve: Curve, frame: Frame) -> Iterator[Element]:
    for mark in curve.marks:
        x, y, width = frame.x(mark.x) - frame.bar_width / 2, frame.y(mark.y), _share(frame.bar_width)
        yield element(
            "rect",
            element("title", mark.caption),
            x=_share(x),
            y=_share(y),
            width=width,
            height=_share(100 - y),
        )


def _line(curve: Curve, frame: Frame, series: int, size: tuple[float, float]) -> Iterator[Element]:
    def points(places: Iterable[tuple[float, float]]) -> str:
        return " ".join(
            f"{frame.x(x) * size[0] / 100:.5g},{frame.y(y) * size[1] / 100:.5g}" for x, y in places
        )

    marks = curve.marks
    shapes = [element("polyline", points=points((m.x, m.y) for m in marks), fill="none", **_stroke(series))]
    if any(mark.interval for mark in marks):
        lows, highs = ([(m.x, (m.interval or (m.y, m.y))[end]) for m in marks] for end in (0, 1))
        shapes.insert(0, element("polygon", points=points([*lows, *reversed(highs)]), opacity=0.2))
    # Points cannot be given in percentages.
    yield element(
        "svg", *shapes, viewBox=f"0 0 {size[0]} {size[1]}", preserveAspectRatio="none", overflow="visible"
    )
    for mark in marks:
        if mark.caption:
            look: dict[str, object] = {"opacity": 0, "class_": "faint"} if len(marks) > _MOST_MARKED else {}
            look |= {"fill": "white", "stroke": colour(series), "class_": "hollow"} if mark.is_hollow else {}
            yield element(
                "circle",
                element("title", mark.caption),
                cx=_share(frame.x(mark.x)),
                cy=_share(frame.y(mark.y)),
                r=3.5,
                **look,
            )


def _stroke(series: int) -> dict[str, object]:
    return {"stroke": colour(series), "stroke_width": 2, "stroke_dasharray": _DASHES[series % len(_DASHES)]}


def _share(percent: float) -> str:
    return f"{round(percent, 3):g}%"

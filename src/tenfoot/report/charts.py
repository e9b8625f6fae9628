"""Odds as a chart. Series differ in line, marker and hatching, so a black-and-white print loses nothing."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tenfoot.questions.odds import Odds, Outcome
from tenfoot.report.bands import bands_of, names_of, numbers_of
from tenfoot.report.markup import one_line
from tenfoot.report.wording import decimal, mean_text, outcome_text, share, small_print

Kind = Literal["svg", "png", "pdf"]

_MOST_BANDS = 150
_MOST_BARS = 40
_NO_DATES: dict[Kind, dict[str, Any]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
# Matplotlib's settings and fonts are shared by all threads.
_DRAWING = threading.Lock()


class Look(NamedTuple):
    """How one series is drawn."""

    colour: str
    line: str
    marker: str
    hatch: str


def look(series: int) -> Look:
    colours = ("#1f3a5f", "#d1701c", "#3d8f6b", "#a23b5e", "#7d7d7d", "#5b9bd5", "#8a6d1d")
    hatches = ("", "////", "....", "xxxx", "\\\\\\\\", "||||")
    return Look(
        colours[series % 7], ("-", "--", "-.", ":")[series % 4], "os^Dv"[series % 5], hatches[series % 6]
    )


def new_figure(title: str, footnotes: Sequence[str] = (), height: float = 4.5, width: float = 8) -> Figure:
    """An empty figure between its title and its footnotes. Sizes are in inches."""
    lines = [line for said in footnotes for line in textwrap.wrap(one_line(said), int(width * 15))]
    figure = Figure(figsize=(width, height + len(lines) * 0.14), layout="constrained", facecolor="white")
    figure.suptitle(fitted(title, int(width * 8), 2), x=0.01, ha="left", fontsize=13, fontweight="bold")
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=8, color="#444444")
    return figure


def style_axes(axes: Axes, chances: Literal["x", "y"] | None = "y") -> None:
    """A light frame, with a grid and percentages along the axis that holds chances from 0 to 1."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis=chances or "y", color="#dddddd", linewidth=0.7)
    if chances:
        axis = axes.xaxis if chances == "x" else axes.yaxis
        axis.set_major_formatter(FuncFormatter(lambda chance, _: f"{decimal(chance * 100)}%"))


def fitted(text: str, width: int, lines: int = 1) -> str:
    """A user's text, wrapped and cut to fit. An option stays on one line with its value."""
    glued = re.sub(r"(?<= )(--\w+) ", "\\1\u00a0", one_line(text)[: width * (lines + 1)])
    whole = textwrap.wrap(glued, width, break_on_hyphens=False)
    return "\n".join(whole[:lines]).replace("\u00a0", " ") + ("…" if len(whole) > lines else "")


def saved(figure: Figure, kind: Kind) -> bytes:
    """The figure's file. No text is read as mathematics, and the same figure gives the same bytes."""
    file = io.BytesIO()
    with _DRAWING, rc_context({"svg.hashsalt": "tenfoot"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for text in figure.findobj(Text):
            text.set_parse_math(False)
        figure.savefig(file, format=kind, dpi=150, metadata=_NO_DATES[kind])
    return file.getvalue()


def odds_chart(answers: Sequence[Odds], kind: Kind, title: str = "", footnotes: Sequence[str] = ()) -> bytes:
    """Numbers as a histogram over their chance of "at least", and other outcomes as bars, all overlaid."""
    numeric = [odds for odds in answers if numbers_of(odds)]
    named = [odds for odds in answers if names_of([odds])]
    rows = _bar_rows(named)
    bars = 0.7 + min(14, len(rows) * (0.22 + 0.16 * len(named)))
    heights = [2.8, 2.0] * bool(numeric) + [bars] * bool(named)
    several = len(answers) > 1
    asked = " against ".join(odds.question for odds in answers) if len(answers) < 4 else "Odds side by side"
    height = sum(heights) + 0.6 + 0.22 * len(answers) * several
    figure = new_figure(title or asked, footnotes or _small_print(answers), height)
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    if numeric:
        _draw_numbers(panels[0], panels[1], numeric, several)
    if named:
        _draw_names(panels[-1], named, rows, several)
    return saved(figure, kind)


def _small_print(answers: Sequence[Odds]) -> list[str]:
    reading = [fitted(answers[0].reading, 300)] if len(answers) == 1 else []
    return reading + small_print(answers, [fitted(odds.question, 50) for odds in answers])


def _draw_numbers(exactly: Axes, at_least: Axes, answers: Sequence[Odds], with_key: bool) -> None:
    bands = bands_of(answers, _MOST_BANDS)
    body = [band for band in bands if not band.is_tail]
    middles = [float(band.low + band.high) / 2 for band in body]
    gap = min((right - left for left, right in pairwise(middles)), default=1)
    for n, odds in enumerate(answers):
        drawn = look(n)
        line: dict[str, Any] = {"color": drawn.colour, "linestyle": drawn.line, "marker": drawn.marker}
        own = [place for place, band in enumerate(body) if band.weights[n]]
        line |= {"markersize": 4.5, "markevery": len(own) // 45 + 1}
        chances = [band.weights[n] / odds.total for band in body]
        if len(answers) == 1:
            exactly.bar(
                middles, chances, gap * 0.85, color=drawn.colour, edgecolor=drawn.colour, label=_key(odds)
            )
        else:
            exactly.plot(
                [middles[place] for place in own], [chances[place] for place in own], label=_key(odds), **line
            )
        from_top = list(accumulate(band.weights[n] for band in reversed(bands)))[::-1]
        running = [w / odds.total for band, w in zip(bands, from_top, strict=True) if not band.is_tail]
        at_least.plot([float(body[place].low) for place in own], [running[place] for place in own], **line)
    grouped = any(band.low != band.high for band in body)
    exactly.set_ylabel("Chance of each band" if grouped else "Exactly")
    at_least.set(ylabel="At least", xlabel="Result", ylim=(0, 1.04))
    at_least.sharex(exactly)
    if all(isinstance(band.low, int) for band in body):
        at_least.xaxis.set_major_locator(
            MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        )
    exactly.set_ylim(bottom=0)
    style_axes(exactly)
    style_axes(at_least)
    if with_key:
        _add_key(exactly)
    elif mean := mean_text(answers[0]):
        exactly.set_title(f"Mean {mean}", loc="right", fontsize=10)


def _key(odds: Odds) -> str:
    mean = mean_text(odds)
    return fitted(odds.question, 70) + (f" (mean {mean})" if mean else "")


def _bar_rows(answers: Sequence[Odds]) -> list[tuple[str, list[Outcome]]]:
    """Each row's label and outcomes. Where there are too many, the least likely share a row."""
    names = names_of(answers)
    likeliest = sorted(
        names, key=lambda name: -max(odds.weights.get(name, 0) / odds.total for odds in answers)
    )
    rest = likeliest[_MOST_BARS - 1 :] if len(names) > _MOST_BARS else []
    gathered = set(rest)
    rows = [(fitted(outcome_text(name), 36, 2), [name]) for name in names if name not in gathered]
    return rows + [(f"{len(rest):,} others", rest)] * bool(rest)


def _draw_names(
    axes: Axes, answers: Sequence[Odds], rows: list[tuple[str, list[Outcome]]], with_key: bool
) -> None:
    thickness = 0.76 / len(answers)
    for n, odds in enumerate(answers):
        drawn = look(n)
        weights = [sum(odds.weights.get(name, 0) for name in names) for _, names in rows]
        counted = [(weight, names[0]) for weight, (_, names) in zip(weights, rows, strict=True)]
        chances = [weight / odds.total for weight in weights]
        spread = None
        if odds.method == "sampled":
            lows, highs = zip(*(odds.sampled_interval(*each) for each in counted), strict=True)
            spread = [[abs(end - p) for end, p in zip(ends, chances, strict=True)] for ends in (lows, highs)]
        bars = axes.barh(
            [row - 0.38 + thickness * (n + 0.5) for row in range(len(rows))],
            chances,
            thickness * 0.9,
            xerr=spread,
            error_kw={"ecolor": "#888888", "capsize": 3},
            facecolor="white" if drawn.hatch else drawn.colour,
            edgecolor=drawn.colour,
            hatch=drawn.hatch,
            label=fitted(odds.question, 80),
        )
        axes.bar_label(bars, [share(odds, *each) for each in counted], padding=4, fontsize=9)
    axes.set_yticks(range(len(rows)), [label for label, _ in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.margins(x=0.13)
    axes.set_xticks([tick for tick in axes.get_xticks() if 0 <= tick <= min(1.001, axes.get_xlim()[1])])
    style_axes(axes, "x")
    if with_key:
        _add_key(axes)


def _add_key(axes: Axes) -> None:
    # Left to itself, Matplotlib hides a label that starts with an underscore.
    series: list[Any] = (
        [*axes.lines] if not axes.containers else [c for c in axes.containers if hasattr(c, "patches")]
    )
    labels = [each.get_label() for each in series]
    axes.legend(
        series, labels, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=9, handlelength=3
    )

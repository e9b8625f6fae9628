"""Comparisons, playtests and rankings as charts."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from tenfoot.questions.comparing import Comparison
from tenfoot.questions.measures import Estimate, Measure, chance_of, outcomes_in
from tenfoot.questions.playtesting import Playtest
from tenfoot.questions.ranking import Ranking
from tenfoot.report.bands import bands_of, names_of, numbers_of
from tenfoot.report.charts import Kind, fitted, look, new_figure, odds_chart, saved, style_axes
from tenfoot.report.comparison import comparison_small_print
from tenfoot.report.estimates import change_text, figure_text, measure_name, scale_of
from tenfoot.report.playtest import Chance, death_rows, spread_names, spread_of, spread_rows
from tenfoot.report.ranking import ranking_rows, ranking_small_print
from tenfoot.report.verdicts import verdict
from tenfoot.report.wording import decimal, outcome_label, share, small_print

_MOST_ROWS = 24
_MOST_RANKED = 60
_ERROR_BARS = {"ecolor": "#777777", "capsize": 3}


def comparison_chart(comparison: Comparison, kind: Kind, measures: Sequence[Measure] = ()) -> bytes:
    """Each variant's chances as bars, beside its changes with their intervals. Numbers are overlaid."""
    said = [*(verdict(comparison, n) for n in range(1, len(comparison))), *comparison_small_print(comparison)]
    if not measures and any(map(numbers_of, comparison)):
        named = [
            replace(odds, question=name) for name, odds in zip(comparison.names, comparison, strict=True)
        ]
        return odds_chart(named, kind, comparison[0].question, said)
    measures = measures or [Measure("chance", outcome) for outcome in outcomes_in(comparison)[:_MOST_ROWS]]
    chances = [measure for measure in measures if measure.kind == "chance"]
    groups = [chances] * bool(chances) + [[measure] for measure in measures if measure not in chances]
    heights = [0.8 + min(16, len(group) * (0.25 + 0.22 * len(comparison))) for group in groups]
    figure = new_figure(comparison[0].question, said, sum(heights) + 1, width=9)
    panels = figure.subplots(len(groups), 2, squeeze=False, height_ratios=heights, width_ratios=[3, 2])
    for group, (figures, changes) in zip(groups, panels, strict=True):
        _draw_variants(figures, changes, comparison, group)
    names = [fitted(name, 30) for name in comparison.names]
    bars = [each for each in panels[0][0].containers if hasattr(each, "patches")]
    panels[0][0].legend(
        bars, names, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, ncols=3, fontsize=9
    )
    return saved(figure, kind)


def _draw_variants(figures: Axes, changes: Axes, comparison: Comparison, measures: Sequence[Measure]) -> None:
    thickness, scale = 0.8 / len(comparison), scale_of(measures[0])
    for n, odds in enumerate(comparison):
        drawn = look(n)
        places = [row - 0.4 + thickness * (n + 0.5) for row in range(len(measures))]
        found = [measure.of(odds) for measure in measures]
        bars = figures.barh(
            places,
            [float(each.value) if each else 0 for each in found],
            thickness * 0.9,
            facecolor="white" if drawn.hatch else drawn.colour,
            edgecolor=drawn.colour,
            hatch=drawn.hatch,
        )
        figures.bar_label(bars, [figure_text(measure, odds) for measure in measures], padding=3, fontsize=9)
        for place, measure in zip(places, measures if n else (), strict=False):
            if change := comparison.change_in(n, measure):
                value, ends = float(change.value) * scale, [[change.under * scale], [change.over * scale]]
                changes.errorbar(value, place, xerr=ends, color=drawn.colour, marker=drawn.marker, capsize=3)
                changes.annotate(
                    change_text(change, scale),
                    (change.high * scale if value < 0 else change.low * scale, place),
                    (7 if value < 0 else -7, 0),
                    textcoords="offset points",
                    ha="left" if value < 0 else "right",
                    va="center",
                    fontsize=8,
                    bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
                )
    figures.set_yticks(range(len(measures)), [fitted(measure_name(each), 24, 2) for each in measures])
    figures.margins(x=0.15)
    changes.axvline(0, color="#444444", linewidth=0.8)
    reach = max(map(abs, changes.get_xlim()))
    changes.set(yticks=[], xlim=(-reach, reach), xlabel="Change, in points" if scale > 1 else "Change")
    for axes in (figures, changes):
        axes.set_ylim(len(measures) - 0.5, -0.5)
        style_axes(axes, "x")
        if axes is changes or scale == 1:
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: decimal(value)))
    if scale > 1:
        figures.set_xticks(
            [tick for tick in figures.get_xticks() if tick <= min(1.001, figures.get_xlim()[1])]
        )


def playtest_chart(found: Playtest, kind: Kind, tallies: Sequence[str] = ()) -> bytes:
    """The outcomes, the spread of a fight's length, and each creature's chance of dying."""
    outcomes = [Chance(band.label, band.weights[0]) for band in bands_of([found], _MOST_ROWS)]
    outcomes += (
        Chance(outcome_label(found, name), found.weights.get(name, 0), name) for name in names_of([found])
    )
    deaths, spreads = list(death_rows(found)), spread_names(found, tallies)
    if not deaths and not spreads:
        return odds_chart([found], kind)
    listed = {"Outcome": outcomes, **({"Chance of dying": deaths} if deaths else {})}
    heights = [0.6 + 0.28 * min(len(rows), _MOST_ROWS) for rows in listed.values()] + [2.3] * len(spreads)
    figure = new_figure(found.question, small_print([found], [""]), sum(heights) + 0.7)
    panels = iter(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    for title, rows in listed.items():
        cut = f" (the first {_MOST_ROWS})" * (len(rows) > _MOST_ROWS)
        _draw_chances(next(panels), title + cut, found, rows[:_MOST_ROWS])
    for name in spreads:
        axes, rows = next(panels), spread_rows(spread_of(found, name), _MOST_ROWS)
        axes.bar(range(len(rows)), [row.hits / found.total for row in rows], color=look(0).colour)
        labels = [row.label.replace(" to ", "–") for row in rows]
        axes.set_xticks(range(len(rows)), labels, fontsize=8, rotation=45 * (sum(map(len, labels)) > 60))
        axes.set_title(fitted(f'Spread of "{name}"', 60), loc="left", fontsize=10)
        style_axes(axes)
    return saved(figure, kind)


def _draw_chances(axes: Axes, title: str, found: Playtest, rows: Sequence[Chance]) -> None:
    chances: list[Estimate] = [chance_of(found, row.hits, row.outcome) for row in rows]
    bars = axes.barh(
        range(len(rows)),
        [float(chance.value) for chance in chances],
        0.7,
        xerr=[[chance.under for chance in chances], [chance.over for chance in chances]],
        error_kw=_ERROR_BARS,
        color=look(0).colour,
    )
    axes.bar_label(bars, [share(found, row.hits, row.outcome) for row in rows], padding=4, fontsize=9)
    axes.set_yticks(range(len(rows)), [fitted(row.label, 36) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, 1.1), xticks=[0, 0.2, 0.4, 0.6, 0.8, 1])
    axes.set_title(title, loc="left", fontsize=10)
    style_axes(axes, "x")


def ranking_chart(ranking: Ranking, kind: Kind) -> bytes:
    """A bar for each monster's worth. One that no fight could settle has only its words."""
    ratings, rows = ranking.ratings[:_MOST_RANKED], ranking_rows(ranking)[1 : _MOST_RANKED + 1]
    said = ranking_small_print(ranking)
    said += ["* Has abilities that are not modelled."] * any(rating.not_modelled for rating in ratings)
    said += ["† The yardsticks have the weapon that it demands."] * any(
        rating.armed_with for rating in ratings
    )
    said += [f"Only the strongest {_MOST_RANKED} are drawn."] * (len(ranking.ratings) > _MOST_RANKED)
    figure = new_figure(f'How many of "{ranking.yardstick}" make an even fight', said, 1.2 + 0.26 * len(rows))
    axes = figure.subplots()
    worths = [
        rating.worth if interval else 0 for rating, (_, _, interval, _) in zip(ratings, rows, strict=True)
    ]
    bars = axes.barh(range(len(rows)), worths, 0.7, color=look(0).colour)
    labels = [f"{worth} ({interval})" if interval else worth for _, worth, interval, _ in rows]
    axes.bar_label(bars, labels, padding=4, fontsize=9)
    axes.set_yticks(range(len(rows)), [fitted(row[0], 36) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, 1.35 * max(worths) or 1), xlabel="Worth (95% interval)")
    style_axes(axes, None)
    axes.yaxis.grid(False)
    return saved(figure, kind)

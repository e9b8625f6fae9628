"""What a comparison comes to, in a plain sentence or two for each thing that was tried."""

from collections.abc import Sequence

from tenfoot.bench.comparing import Comparison
from tenfoot.chances.margins import figure_text, margin_text, measure_name, scale_of
from tenfoot.chances.measures import MEAN, Estimate, Measure, outcomes_in, tallies_in
from tenfoot.document.numerals import decimal, percent
from tenfoot.errors import listed
from tenfoot.notes import Note
from tenfoot.remedies import MoreRuns

_BEYOND_DOUBT = 1.5
"""In margins. Among several figures, one will often pass a single margin by luck."""


def verdict(comparison: Comparison, variant: int, chosen: Sequence[Measure] = ()) -> Note:
    """It speaks of the figures that were chosen, if any of them moved."""
    odds, never = comparison[variant], comparison.never_in_play.get(variant)
    if variant in comparison.idle:
        return comparison.why_idle(variant)
    if never and odds.runs:
        return Note(f"{never.said} Any change in these {odds.runs:,} runs is noise.", remedy=never.remedy)
    effect = _effect_on(comparison, variant, chosen) or _effect(comparison, variant)
    if never:
        return Note(f"{effect.said} {never.said}", remedy=never.remedy)
    if (in_play := comparison.came_into_play.get(variant)) and in_play.value:
        opening = "It" if odds.runs else "In a short playtest it"
        return Note(
            f"{effect.said} {opening} came into play in {percent(in_play.value)} of runs.",
            remedy=effect.remedy,
        )
    return effect


def _effect_on(comparison: Comparison, variant: int, chosen: Sequence[Measure]) -> Note | None:
    changes = _changes(comparison, variant, list(chosen))
    moves = [_move(comparison, variant, each) for each, change in changes.items() if _is_sure(change)]
    return Note(f"{comparison.variants[variant].subject} {listed(moves[:2])}.") if moves else None


def _effect(comparison: Comparison, variant: int) -> Note:
    name, pair = comparison.variants[variant].subject, [comparison[0], comparison[variant]]
    more_runs = MoreRuns(10 * max(odds.runs or 0 for odds in pair))
    numeric = all(odds.numbers for odds in pair)
    chances = _changes(comparison, variant, [Measure("chance", outcome) for outcome in outcomes_in(pair)])
    main = _changes(comparison, variant, [MEAN]) if numeric else chances
    if moved := _largest_each_way(main, only_one=len(main) == 2):
        doubtful = all(abs(main[each].value) < _BEYOND_DOUBT * main[each].margin for each in moved)
        said = f"{name} {listed(_move(comparison, variant, each) for each in moved)}."
        return (
            Note(f"{said} So slight a change could still be luck.", remedy=more_runs)
            if doubtful
            else Note(said)
        )
    tallies = _changes(comparison, variant, [Measure("tally", tally) for tally in tallies_in(pair)])
    shifted = [_move(comparison, variant, each) for each, change in tallies.items() if _is_sure(change)]
    aside = f" It {listed(shifted[:2])}." if shifted else ""
    if numeric and any(map(_is_sure, chances.values())):
        before, after = (decimal(odds.standard_deviation or 0, 2) for odds in pair)
        return Note(
            f"{name} changes the chances but not, that can be seen, the mean. "
            f"The standard deviation goes from {before} to {after}.{aside}"
        )
    if any(change.sampled for change in main.values()):
        measure, widest = max(main.items(), key=lambda each: abs(each[1].value) + each[1].margin)
        bound = Estimate(widest.value, abs(float(widest.value)) + widest.margin)
        unit = "in the mean" if numeric else "points"
        most = f"{margin_text(bound, scale_of(measure))} {unit}"
        return Note(
            f"{name} has no effect on the outcome that can be told from noise: "
            f"if there is any, it is under {most}.{aside}",
            remedy=more_runs,
        )
    if shifted:
        return Note(f"{name} leaves the chance of every outcome as it was.{aside}")
    return Note(f"{name} changes nothing: the odds are {'exactly ' * (pair[1].method == 'exact')}the same.")


def _changes(comparison: Comparison, variant: int, measures: list[Measure]) -> dict[Measure, Estimate]:
    return {measure: change for measure in measures if (change := comparison.change_in(variant, measure))}


def _is_sure(change: Estimate) -> bool:
    return abs(change.value) > _BEYOND_DOUBT * change.margin


def _largest_each_way(changes: dict[Measure, Estimate], only_one: bool) -> list[Measure]:
    clear = [measure for measure, change in changes.items() if change.is_clear]
    if only_one:
        return clear[:1]
    clear.sort(key=lambda measure: -abs(changes[measure].value))
    return clear[:1] + [each for each in clear if changes[each].value * changes[clear[0]].value < 0][:1]


def _move(comparison: Comparison, variant: int, measure: Measure) -> str:
    change = comparison.change_in(variant, measure)
    what = "the mean" if measure == MEAN else f'"{measure_name(measure)}"'
    before, after = (figure_text(measure, comparison[each]) for each in (0, variant))
    return f"{'raises' if change and change.value > 0 else 'lowers'} {what} from {before} to {after}"

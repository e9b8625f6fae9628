"""What a comparison comes to, in a plain sentence or two for each thing that was tried."""

from tenfoot.errors import listed
from tenfoot.questions.comparing import Comparison
from tenfoot.questions.measures import MEAN, Estimate, Measure, outcomes_in, tallies_in
from tenfoot.questions.playtesting import HOW_TO_CALL_ON_IT
from tenfoot.report.estimates import figure_text, margin_text, measure_name, scale_of
from tenfoot.report.wording import decimal, percent

_BEYOND_DOUBT = 1.5
"""In margins. Among several figures, one will often pass a single margin by luck."""


def verdict(comparison: Comparison, variant: int) -> str:
    name = comparison.names[variant]
    if variant in comparison.idle:
        return f"{name} changes nothing: {comparison.idle[variant]}."
    in_play = comparison.came_into_play.get(variant)
    if in_play and not in_play.value and comparison[variant].method == "sampled":
        return (
            f"{name} never came into play in {comparison[variant].total:,} runs, so any change is noise. "
            f"{HOW_TO_CALL_ON_IT}"
        )
    return f"{_effect(comparison, variant)} {_how_often(comparison, variant)}".strip()


def _effect(comparison: Comparison, variant: int) -> str:
    name, pair = comparison.names[variant], [comparison[0], comparison[variant]]
    numeric = all(odds.numbers for odds in pair)
    chances = _changes(comparison, variant, [Measure("chance", outcome) for outcome in outcomes_in(pair)])
    main = _changes(comparison, variant, [MEAN]) if numeric else chances
    if moved := _largest_each_way(main, only_one=len(main) == 2):
        doubtful = all(abs(main[each].value) < _BEYOND_DOUBT * main[each].margin for each in moved)
        caution = " So slight a change could still be luck: try more runs." if doubtful else ""
        return f"{name} {listed(_move(comparison, variant, each) for each in moved)}.{caution}"
    tallies = _changes(comparison, variant, [Measure("tally", tally) for tally in tallies_in(pair)])
    shifted = [_move(comparison, variant, each) for each, change in tallies.items() if _is_sure(change)]
    aside = f" It {listed(shifted[:2])}." if shifted else ""
    if numeric and any(map(_is_sure, chances.values())):
        before, after = (decimal(odds.standard_deviation or 0, 2) for odds in pair)
        return (
            f"{name} changes the chances but not, that can be seen, the mean. "
            f"The standard deviation goes from {before} to {after}.{aside}"
        )
    if any(change.sampled for change in main.values()):
        measure, widest = max(main.items(), key=lambda each: abs(each[1].value) + each[1].margin)
        bound = Estimate(widest.value, abs(float(widest.value)) + widest.margin)
        unit = "in the mean" if numeric else "points"
        return (
            f"The effect of {name} on the outcome cannot be told from noise: "
            f"if there is any, it is under {margin_text(bound, scale_of(measure))} {unit}. "
            f"More runs would narrow that.{aside}"
        )
    if shifted:
        return f"{name} leaves the chance of every outcome as it was.{aside}"
    return f"{name} changes nothing: the odds are {'exactly ' * (pair[1].method == 'exact')}the same."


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


def _how_often(comparison: Comparison, variant: int) -> str:
    if not (in_play := comparison.came_into_play.get(variant)):
        return ""
    if comparison[variant].method == "sampled":
        return f"It came into play in {percent(in_play.value)} of runs."
    if not in_play.value:
        return f"In a short playtest it never came into play. {HOW_TO_CALL_ON_IT}"
    return f"In a short playtest it came into play in {percent(in_play.value)} of runs."

"""The odds of dice notation."""

from collections.abc import Mapping
from dataclasses import replace

from tenfoot.chances.odds import Method, Odds, Outcome
from tenfoot.dice.expression import is_test
from tenfoot.dice.modifiers import Value
from tenfoot.dice.notation import parse
from tenfoot.dice.reading_aloud import reading
from tenfoot.notes import Note
from tenfoot.seeds import settle_seed


def dice_odds(text: str, seed: int | None = None) -> Odds:
    """The odds of an expression: exact, bounded where it has an endless tail, or sampled if too large."""
    from tenfoot.dice.distribution import distribution
    from tenfoot.dice.weights import TooLarge

    expression, seed = parse(text), settle_seed(seed)

    def answer(method: Method, found: Mapping[Value, int], total: int) -> Odds:
        weights: dict[Outcome, int] = {n: found[n] for n in sorted(found, reverse=is_test(expression))}
        return Odds(text.strip(), method, weights, total, reading(expression))

    try:
        solved = distribution(expression)
    except TooLarge:
        from tenfoot.dice.sampling import sample

        counts = sample(expression, seed)
        return replace(
            answer("sampled", counts, counts.total()),
            seed=seed,
            unseen=tuple(result for result in (True, False) if is_test(expression) and result not in counts),
            notes=(
                Note(
                    "These dice have too many possibilities to work out exactly, so they were rolled.",
                    "why sampled",
                ),
            ),
        )
    return answer("exact" if solved.known == solved.total else "bounded", solved.weights, solved.total)

"""The odds of what modifiers do to a single die."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from tenfoot.dice.modifiers import Clamp, Counting, Explode, Reroll, Step
from tenfoot.dice.sums import added, until_stopped
from tenfoot.dice.weights import Budget, Distribution, Weights, mapped, merged
from tenfoot.frozen import frozen


def changes_one_die(step: Step) -> bool:
    """Whether each die is still one die after the step, whatever the others show."""
    return isinstance(step, Clamp | Reroll) or (isinstance(step, Explode) and step.how == "!!")


@frozen
class DieOdds:
    """Follows one die of a pool through its modifiers."""

    faces: Sequence[int]
    """Of a fresh die. A group has none, and never rolls one."""
    counting: Counting | None
    tail: Fraction
    """The chance that may be left out of one die's explosions."""
    budget: Budget

    @cached_property
    def fresh(self) -> Distribution:
        self.budget.hold(len(self.faces), 0)
        return Weights(dict(Counter(self.faces)), len(self.faces))

    def changed(self, die: Distribution, steps: Sequence[Step]) -> Distribution:
        """Its value after steps that each change one die."""
        for step in steps:
            match step:
                case Clamp():
                    die = mapped(die, step.held, self.budget)
                case Reroll(once, trigger):
                    again, standing = die.split(trigger.met_by)
                    new = self.fresh if once else self.fresh.split(trigger.met_by)[1]
                    new = Weights(new.weights, new.known).scaled(again.known, die.total)
                    die = merged([standing, new], self.budget)
                case Explode():
                    die = self._exploded(die, step, (), None)
        return die

    def score(self, die: Distribution, steps: Sequence[Step]) -> Distribution:
        """What it adds to the total, with any dice that it brings in. No step may keep or roll over."""
        for n, step in enumerate(steps):
            if isinstance(step, Explode) and not changes_one_die(step):
                return self._exploded(self.changed(die, steps[:n]), step, steps[n + 1 :], self.counting)
        return self._scored(die, steps, self.counting)

    def _scored(self, die: Distribution, steps: Sequence[Step], counting: Counting | None) -> Distribution:
        die = self.changed(die, steps)
        return mapped(die, counting.score, self.budget) if counting else die

    def _exploded(
        self, die: Distribution, explode: Explode, later: Sequence[Step], counting: Counting | None
    ) -> Distribution:
        def extra(faces: Distribution) -> Distribution:
            worth = mapped(faces, lambda face: face - 1, self.budget) if explode.how == "!p" else faces
            return self._scored(worth, later, counting)

        trigger = explode.trigger_for(self.faces).met_by
        exploding, quiet = die.split(trigger)
        if not exploding.weights:
            return self._scored(quiet, later, counting)
        if explode.how == "!o":
            chain = extra(self.fresh)
        else:
            again, stop = self.fresh.split(trigger)
            chain = until_stopped(extra(again), extra(stop), self.tail, self.budget)
        with_chain = added(self._scored(exploding, later, counting), chain, self.budget)
        return merged([self._scored(quiet, later, counting), with_chain], self.budget)

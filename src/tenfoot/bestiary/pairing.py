"""Attacks in one stat and their damage in another: `2 claws, 1 bite` beside `1d8 bite, 1d4 claw`.

Damage goes to the blow whose name it bears, and otherwise in order. Damage with no blow to go to is a remark.
"""

import re
from dataclasses import replace

from tenfoot.bestiary.attack_line import Blow
from tenfoot.bestiary.vocabulary import BLOW, has


def paired(named: list[list[Blow]], dealt: list[list[Blow]]) -> list[list[Blow]]:
    """The routines of `named`, with each blow given its damage from `dealt`."""
    if not named or not dealt:
        return named or dealt
    blows = [blow for routine in named for blow in routine if not blow.is_remark]
    amounts = [amount for routine in dealt for amount in routine if not amount.is_remark]
    done = _pair_by_name(blows, amounts)
    spare = [[amount for amount in routine if amount not in done] for routine in dealt]
    if len(spare) == 1 < len(named) == len(spare[0]) == len(blows):
        spare = [[amount] for amount in spare[0]]  # `gore or breath` beside `2d6, 3d6`
    spare += [[]] * (len(named) - len(spare))
    routines = [_in_order(routine, beside, done) for routine, beside in zip(named, spare, strict=False)]
    return routines + list(filter(None, spare[len(named) :]))


def _pair_by_name(blows: list[Blow], amounts: list[Blow]) -> set[Blow]:
    """Returns the blows and the amounts that found each other."""
    for amount in amounts:
        if not amount.name and amount.riders and (last := re.fullmatch(rf"(.+) ({BLOW})", amount.riders[-1])):
            amount.riders[-1], amount.name = last.groups()  # `1d4+poison fin`
    done: set[Blow] = set()
    for blow in blows:
        scores = {amount: (len(amount.words() & blow.words()), amount not in done) for amount in amounts}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best][0] and (best.count or 1) <= (blow.count or 1):
            _deal(blow, best)
            done |= {blow, best}
    by_name = {amount.name.lower(): amount for amount in amounts if amount not in done}
    for blow in blows:
        for place, rider in enumerate(blow.riders):
            if told := by_name.get(rider.lower()):  # `bite + hug` beside `1d6 bite, 2d6 hug`
                blow.riders[place] = told.text
                done.add(told)
    return done


def _in_order(routine: list[Blow], beside: list[Blow], done: set[Blow]) -> list[Blow]:
    for_all = [item for item in beside if item.riders and not (item.name or item.damage or item.is_remark)]
    amounts = [item for item in beside if item not in for_all and not item.is_remark]
    waiting = [blow for blow in routine if blow not in done and not blow.is_remark]
    if len(amounts) < len(waiting):
        waiting = [blow for blow in waiting if not blow.is_special()]
    if len(amounts) < sum(blow.count or 1 for blow in waiting):
        amounts = [single for amount in amounts for single in amount.one_by_one()]
    is_one_each = len(amounts) not in (0, 1, len(waiting))
    supply = iter(amounts * len(waiting) if len(amounts) == 1 else amounts)
    result, used = [], set()
    for item in routine:
        for blow in item.one_by_one() if is_one_each and item in waiting else [item]:
            if item in waiting and (amount := next(supply, None)):
                _deal(blow, amount)
                used.add(amount)
            blow.riders = blow.riders + [rider for remark in for_all for rider in remark.riders]
            result.append(blow)
    over = [replace(amount, is_remark=True) for amount in amounts if amount not in used]
    return result + over + [item for item in beside if item.is_remark]


def _deal(blow: Blow, amount: Blow) -> None:
    """Add to a blow what the damage line says of it."""
    if blow.damage and blow.text[0].isdigit() and blow.count is None and blow.damage != amount.damage:
        blow.count = int(re.split(r"\D", blow.text)[0])  # `1d4 bites`
        blow.assumed = [f'"{blow.text}" is taken as {blow.count}, the fewest.']
    riders, named_as = amount.riders, blow.words()
    if amount.words() - named_as:
        if amount.damage or amount.name == "weapon":
            blow.name = " ".join(dict.fromkeys(f"{blow.name} {amount.name}".split()))
        else:
            riders = [amount.text]  # `energy drain (2 levels)`
    if amount.damage or riders:
        news = (word for word in amount.text.split() if word.removesuffix("s") not in named_as)
        blow.text = f"{blow.text} ({' '.join(news)})"
    blow.riders = [rider for rider in blow.riders if not has(re.escape(rider), amount.text)] + riders
    blow.damage, blow.assumed = amount.damage or blow.damage, blow.assumed + amount.assumed
    blow.count, blow.times = blow.count or amount.count, max(blow.times, amount.times)

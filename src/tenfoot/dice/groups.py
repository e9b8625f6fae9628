"""Braces round a single sum, as in `{d4+d6+d8}dl1`: as in Roll20, the dice inside are kept or dropped."""

from tenfoot.dice.expression import Arithmetic, Dice, Expression, Group, Number, is_constant, unlabelled
from tenfoot.dice.modifiers import Clamp, Explode, Keep, Reroll
from tenfoot.dice.pools import ImpossibleDice

MOST_MIXED = 100


def looks_inside(group: Group) -> bool:
    """Keeping or dropping among one total would mean nothing."""
    return len(group.members) == 1 and any(isinstance(modifier, Keep) for modifier in group.modifiers)


def opened(group: Group) -> Expression:
    """The same roll with a member for each die, and any bonus added afterwards."""
    whole = unlabelled(group.members[0])
    terms = [("+", whole)]
    if isinstance(whole, Arithmetic) and whole.signs[0] in "+-":
        terms = list(zip(("+", *whole.signs), whole.operands, strict=True))
    bonuses = [(sign, term) for sign, term in terms if is_constant(term)]
    dice = [die for sign, term in terms if not is_constant(term) for die in _each_die(sign, term)]
    if not 0 < len(dice) <= MOST_MIXED or (bonuses and group.counting):
        raise _unclear()
    if len(dice) == 1:
        return group
    pool = Group(tuple(dice), group.modifiers, group.counting)
    if not bonuses:
        return pool
    return Arithmetic((pool, *(term for _, term in bonuses)), tuple(sign for sign, _ in bonuses))


def _each_die(sign: str, term: Expression) -> list[Dice]:
    match unlabelled(term):
        case Dice(Number(int(count)), die, modifiers, None) if sign == "+" and count <= MOST_MIXED:
            stays_one = all(
                isinstance(each, Reroll | Clamp) or (isinstance(each, Explode) and each.how == "!!")
                for each in modifiers
            )
            if stays_one and (isinstance(die, Number) or not isinstance(die, Expression)):
                return [Dice(Number(1), die, modifiers)] * count
    raise _unclear()


def _unclear() -> ImpossibleDice:
    return ImpossibleDice(
        f"With no comma in the braces, this keeps or drops among a plain sum of up to {MOST_MIXED:,} dice.",
        "Write it like {2d6+1d8}kh2, or put commas between totals to choose among: {2d6*2,1d8}kh1.",
    )

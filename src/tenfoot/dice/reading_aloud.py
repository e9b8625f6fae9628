"""An expression said back in plain words, since tools give the same spellings different meanings."""

from tenfoot.dice.expression import (
    FUDGE_FACES,
    Arithmetic,
    Call,
    Comparison,
    Dice,
    DigitDie,
    Expression,
    Group,
    Labelled,
    ListedDie,
    Logic,
    Modifier,
    Negative,
    Number,
    Pattern,
    is_test,
    unlabelled,
)
from tenfoot.dice.modifiers import Clamp, Condition, Explode, Keep, Reroll, RollOver
from tenfoot.errors import listed

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SIGNS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "//": "divided by",
    "==": "is exactly",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
}
_CONDITIONS = {
    "==": "{}",
    "!=": "anything but {}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded to the nearest whole number (halves away from zero)",
    "abs": "{}, without any minus sign",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_EXPLOSIONS = {
    "!": "rolling an extra die for each that shows {}",
    "!!": "rolling again and adding to the same die while it shows {}",
    "!p": "rolling an extra die, worth 1 less, for each that shows {}",
    "!o": "rolling one extra die, which cannot explode, for each that shows {}",
}


def reading(expression: Expression) -> str:
    """One sentence, such as "The total of four 6-sided dice, keeping the highest 3." """
    words = f"whether {_words(expression)}" if is_test(expression) else _words(expression)
    return f"{words[0].upper()}{words[1:]}."


def _words(expression: Expression) -> str:
    match expression:
        case Dice() | Group():
            return _total(expression)
        case Pattern(name, pool):
            what = "size of the largest matching set" if name == "matching" else "length of the longest run"
            return f"the {what} in {_pool(pool)}"
        case Negative(operand):
            return f"minus {_operand(operand)}"
        case Arithmetic(operands, signs):
            steps = [
                f"{_SIGNS[sign]} {_operand(operand)}{' and rounded down' if sign == '//' else ''}"
                for sign, operand in zip(signs, operands[1:], strict=True)
            ]
            return ", ".join([_leading(operands[0]), *steps])
        case Call(name, (operand,)):
            return _FUNCTIONS[name].format(_leading(operand))
        case Call(name, operands):
            return _FUNCTIONS[name].format(listed([_operand(operand) for operand in operands]))
        case Comparison(operands, signs):
            sides = [_leading(operands[0]), *[_operand(operand) for operand in operands[1:]]]
            steps = [f"{_SIGNS[sign]} {side}" for sign, side in zip(signs, sides[1:], strict=True)]
            return f"{sides[0]}{',' if ', ' in sides[0] else ''} {', which '.join(steps)}"
        case Logic(word, operands):
            tests = [f"({_words(t)})" if isinstance(unlabelled(t), Logic) else _words(t) for t in operands]
            return f"it is false that {tests[0]}" if word == "not" else f", {word} ".join(tests)
        case Labelled(operand, label, is_comment):
            return _words(operand) if is_comment else f"{_words(operand)} [{label}]"
    return str(expression)


def _leading(operand: Expression) -> str:
    """An operand that opens a phrase. What follows applies to all of it, so it needs no brackets."""
    return f"(1 if {_words(operand)}, otherwise 0)" if is_test(operand) else _words(operand)


def _operand(operand: Expression) -> str:
    words = _leading(operand)
    return f"({words})" if not is_test(operand) and (", " in words or " and " in words) else words


def _total(pool: Dice | Group) -> str:
    if pool.counting:
        failure = pool.counting.failure
        less = f", less the number that show {_condition(failure)}," if failure else ""
        return f"the number that show {_condition(pool.counting.success)}{less} among {_pool(pool)}"
    if (
        isinstance(pool, Dice)
        and pool.count == Number(1)
        and not any(isinstance(m, Explode) for m in pool.modifiers)
    ):
        return _pool(pool)
    return f"the total of {_pool(pool)}"


def _pool(pool: Dice | Group) -> str:
    dice = _dice(pool) if isinstance(pool, Dice) else listed([_operand(member) for member in pool.members])
    steps = ", then ".join([_modifier(step) + _faces_met(pool, step) for step in pool.modifiers])
    return f"{dice}, {steps}" if steps else dice


def _faces_met(pool: Dice | Group, modifier: Modifier) -> str:
    """`d6!>=8` is nearly always meant as a test of the total, and `d6!>5` may be meant as Roll20 has it."""
    match pool, modifier:
        case Dice(die=Number(int(sides))), Explode(trigger=Condition() as met) | Reroll(trigger=met):
            if isinstance(modifier, Explode) and not met.share_of(range(1, sides + 1)):
                return " (no face does: to test the total, put a space before the comparison)"
            low, high = (met.target + 1, sides) if met.comparison == ">" else (1, met.target - 1)
            if met != met.inclusive and 1 <= met.target <= sides:
                faces = f"only {low}" if low == high else f"{low} to {high}"
                return f" ({faces}; for {met.target} as well, as in Roll20, write {met.inclusive})"
    return ""


def _dice(dice: Dice) -> str:
    match dice.count:
        case Number(int(count)):
            how_many = _SMALL_NUMBERS[count] if 0 <= count < len(_SMALL_NUMBERS) else f"{count:,}"
        case _:
            how_many = _amount(dice.count)
    noun = "die" if how_many == "one" else "dice"
    match dice.die:
        case Number(sides):
            return f"{how_many} {sides}-sided {noun}"
        case DigitDie(digits):
            places = "tens and units" if digits == 2 else "hundreds, tens and units"
            return f"{how_many} d{'6' * digits} (6-sided dice read as {places})"
        case ListedDie(faces):
            return f"{how_many} {'Fudge ' if faces == FUDGE_FACES else ''}{noun} with faces {listed(faces)}"
    return f"{how_many} {noun} with {_amount(dice.die)} sides"


def _amount(amount: Expression) -> str:
    return str(amount) if isinstance(amount, Number) else f"({_leading(amount)})"


def _modifier(modifier: Modifier) -> str:
    match modifier:
        case Keep(how, amount):
            verb, end = "keeping" if how[0] == "k" else "dropping", "highest" if how[1] == "h" else "lowest"
            return f"{verb} the {end}" if amount == Number(1) else f"{verb} the {end} {_amount(amount)}"
        case Explode(how, trigger):
            return _EXPLOSIONS[how].format(_condition(trigger) if trigger else "its highest face")
        case RollOver(dice):
            return f"adding and rolling over on {'doubles' if dice == 2 else 'triples'}"
        case Reroll(once, trigger):
            return f"rerolling {_condition(trigger)} {'once' if once else 'as often as it comes up'}"
        case Clamp(how, limit):
            return f"counting any {'under' if how == 'min' else 'over'} {limit} as {limit}"


def _condition(condition: Condition) -> str:
    return _CONDITIONS[condition.comparison].format(condition.target)

"""Dice to and from Foundry VTT, where x explodes, r rerolls once, and d66 is one die of 66 sides.

Each way gives None for what the other side cannot say, and never a near miss.
"""

import re
from collections.abc import Iterator

from tenfoot.dice.expression import (
    FUDGE_FACES,
    Arithmetic,
    Comparison,
    Dice,
    DigitDie,
    Expression,
    Group,
    Labelled,
    ListedDie,
    Logic,
    Number,
    Pattern,
)
from tenfoot.dice.modifiers import Clamp, Condition, Explode, Keep, Reroll
from tenfoot.dice.notation import parse
from tenfoot.errors import TenfootError

_FLAVOUR = re.compile(r"\[[^\[\]]*\]|#.*")
_TERM = re.compile(r"(?:(?<![a-z])d(?P<sides>[0-9]+|[fc](?![s]))|[})])(?P<modifiers>[a-z][a-z0-9<>=]*)?")
_MODIFIER = re.compile(r"(rr?|xo?|[kd][hl]|k|df?|min|max|c[sf])([<>]=?|=)?([0-9]*)(?![0-9<>=])")
_OURS = {"r": "ro", "x": "!", "xo": "!o", "cf": "cs", "d": "dl"}
_LOWEST_BY_DEFAULT = ("r", "rr", "cf")


class _UnsayableError(Exception):
    pass


def from_foundry(formula: str) -> str | None:
    """Our notation for a formula of Foundry's."""
    text = _FLAVOUR.sub("", formula).lower()
    if re.search(r"[^-+*/(){},.\s0-9a-z<>=]|\{[^,{}]*\}[a-z]|\s[x<>=]", text):
        return None
    try:
        return str(parse(_TERM.sub(_our_term, text)))
    except (TenfootError, _UnsayableError):
        return None


def _our_term(term: re.Match[str]) -> str:
    sides, written = term["sides"], term["modifiers"] or ""
    if not sides and re.match("d[0-9]", written) and term[0][0] == ")":
        return ")" + _TERM.sub(_our_term, written)  # a rolled count, as in (1d4)d6
    if _MODIFIER.sub("", written):
        raise _UnsayableError
    ours = [{None: term[0][0], "f": "df", "c": "d{0,1}"}.get(sides, f"d({sides})")]
    for name, sign, number in _MODIFIER.findall(written):
        number = number or ("1" if name in _LOWEST_BY_DEFAULT else "")
        ours.append(_OURS.get(name, name) + ("" if sign == "=" else sign) + number)
    return "".join(ours)


def to_foundry(expression: Expression) -> str | None:
    """Foundry's formula for the same roll."""
    try:
        formula = _formula(expression)
    except _UnsayableError:
        return None
    is_digits = isinstance(expression, Dice) and isinstance(expression.die, DigitDie)
    return formula[1:-1] if is_digits else formula


def _formula(expression: Expression) -> str:
    match expression:
        case Labelled(operand):
            return _formula(operand) if isinstance(operand, Dice | Number) else f"({_formula(operand)})"
        case Dice(Number(1), DigitDie(digits), (), None):
            return "(1d6*10+1d6)" if digits == 2 else "(1d6*100+1d6*10+1d6)"
        case Dice(die=DigitDie()) | Comparison() | Logic() | Pattern():
            raise _UnsayableError
        case Dice(die=ListedDie(faces)) if faces != FUDGE_FACES:
            raise _UnsayableError
        case Dice(count, die):
            sides = _amount(die) if isinstance(die, Expression) else "F"
            return f"{_amount(count)}d{sides}{''.join(_modifiers(expression))}"
        case Group(members):
            return f"{{{','.join(map(_formula, members))}}}{''.join(_modifiers(expression))}"
        case Arithmetic(operands, signs) if "//" in signs:
            formula = _amount(operands[0])
            for sign, operand in zip(signs, operands[1:], strict=True):
                formula += sign[0] + _amount(operand)
                formula = f"floor({formula})" if sign == "//" else formula
            return formula
    return "".join(piece if isinstance(piece, str) else _formula(piece) for piece in expression.pieces())


def _amount(amount: Expression) -> str:
    return str(amount) if isinstance(amount, Number) and amount.value >= 0 else f"({_formula(amount)})"


def _modifiers(pool: Dice | Group) -> Iterator[str]:
    sides = pool.die if isinstance(pool, Dice) else None
    for number, modifier in enumerate(pool.modifiers, 1):
        is_last = number == len(pool.modifiers) and not pool.counting
        match modifier:
            case Keep(how, Number(amount)) if amount:
                yield f"{how}{amount}"
            # Compounding shows only in what is kept or counted afterwards.
            case Explode(how, trigger) if how in ("!", "!o") or (how == "!!" and is_last and number == 1):
                if not trigger and not is_last:  # A number parts it from the next modifier's letters.
                    if not isinstance(sides, Number):
                        raise _UnsayableError
                    trigger = Condition("==", int(sides.value))
                yield ("xo" if how == "!o" else "x") + (_condition(trigger) if trigger else "")
            case Reroll(once, trigger):
                yield ("r" if once else "rr") + _condition(trigger)
            case Clamp(how, limit) if sides and is_last and limit >= 0:
                yield f"{how}{limit}"
            case _:
                raise _UnsayableError
    if counting := pool.counting:
        yield f"cs{_condition(counting.success)}"
        if counting.failure:
            yield f"df{_condition(counting.failure)}"


def _condition(condition: Condition) -> str:
    if condition.comparison == "!=" or condition.target < 0:
        raise _UnsayableError
    return f"{condition.comparison.replace('==', '=')}{condition.target}"

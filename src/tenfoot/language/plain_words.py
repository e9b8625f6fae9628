"""An expression of a rule, said as a referee would say it. This is how an answer tells what it assumed."""

import ast
import re
from collections.abc import Collection, Sequence

from tenfoot.document.names import in_words
from tenfoot.errors import listed
from tenfoot.frozen import frozen
from tenfoot.program.values import spell

_SIGNS: dict[type, str] = {
    ast.Add: "plus", ast.Sub: "less", ast.Mult: "times", ast.FloorDiv: "divided by",
    ast.And: "and", ast.Or: "or",
    ast.Eq: "is", ast.NotEq: "is not", ast.Is: "is", ast.IsNot: "is not",
    ast.Lt: "is under", ast.LtE: "is at most", ast.Gt: "is over", ast.GtE: "is at least",
    ast.In: "is among", ast.NotIn: "is not among",
}  # fmt: skip
_OF_ONE = {
    "len": "the number of {}",
    "sum": "the total of {}",
    "pick": "one of {}, at random",
    "roll": "a roll of {}",
    "any": "any of {}",
    "all": "all of {}",
    "abs": "the size of {}",
}
_UNSAYABLE = "what the rule works out"
_LONGEST = 240


def as_a_value(node: ast.expr, rulings: Collection[str]) -> str:
    said = _Speaker(rulings).value(node)
    return said if len(said) <= _LONGEST else _UNSAYABLE


def as_a_test(node: ast.expr, rulings: Collection[str]) -> str:
    said = _Speaker(rulings).test(node)
    return said if len(said) <= _LONGEST else "the rule's own test is met"


@frozen
class _Speaker:
    rulings: Collection[str]

    def test(self, node: ast.expr, holds: bool = True) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                return self.test(inner, not holds)
            case ast.BoolOp(joint, parts) if holds:
                said = (f"({self.test(p)})" if isinstance(p, ast.BoolOp) else self.test(p) for p in parts)
                return f", {_SIGNS[type(joint)]} ".join(said)
            case ast.Compare(left, signs, rights) if holds:
                steps = zip([left, *rights], signs, rights, strict=False)
                return " and ".join(
                    f"{self.value(a)} {_SIGNS[type(sign)]} {self.value(b)}" for a, sign, b in steps
                )
            case ast.BoolOp() | ast.Compare():
                return f"it is not so that {self.test(node)}"
            case ast.Attribute(owner, name):
                return f'{self.value(owner)} {"has" if holds else "lacks"} "{in_words(name)}"'
            case ast.Name(name) if name in self.rulings:
                return f"{self.value(node)} is {'yes' if holds else 'no'}"
            case ast.Call(ast.Name(name), [subject, *others]) if name not in _OF_ONE:
                about = listed(map(self.value, (subject, *others)))
                return f'"{in_words(name)}" {"holds" if holds else "does not hold"} for {about}'
        return f"{self.value(node)} {'holds' if holds else 'does not hold'}"

    def value(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(str(text)):
                return f'"{text}"'
            case ast.Constant(None | bool() | int() as value):
                return spell(value)
            case ast.Name(name) if name in self.rulings:
                return f'the ruling "{in_words(name)}"'
            case ast.Name(name) if dice := re.fullmatch(r"_*(\d*d\d+)", name):
                return dice[1]
            case ast.Name(name):
                return f"the {in_words(name.lower())}"
            case ast.Attribute(owner, name):
                return f"{self.value(owner)}'s {in_words(name)}"
            case ast.UnaryOp(ast.USub(), inner):
                return f"minus {self._operand(inner)}"
            case ast.BinOp(ast.Constant(2), ast.Mult(), other) | ast.BinOp(
                other, ast.Mult(), ast.Constant(2)
            ):
                return f"twice {self._operand(other)}"
            case ast.BinOp(left, ast.Mod(), right):
                return f"what is left of {self._operand(left)} after dividing by {self._operand(right)}"
            case ast.BinOp(left, sign, right):
                return f"{self._operand(left)} {_SIGNS[type(sign)]} {self._operand(right)}"
            case ast.IfExp(test, then, otherwise):
                return f"{self.value(then)} if {self.test(test)}, and otherwise {self.value(otherwise)}"
            case ast.List(items):
                return listed(map(self.value, items))
            case ast.Subscript(items, ast.Constant(0)):
                return f"the first of {self.value(items)}"
            case ast.Subscript(items, ast.UnaryOp(ast.USub(), ast.Constant(1))):
                return f"the last of {self.value(items)}"
            case ast.Call(ast.Name(name), given, keywords):
                return self._called(name, [self.value(each) for each in given], keywords)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"whether {self.test(node)}"
        return _UNSAYABLE

    def _operand(self, node: ast.expr) -> str:
        return f"({self.value(node)})" if isinstance(node, ast.BinOp | ast.IfExp) else self.value(node)

    def _called(self, name: str, given: list[str], keywords: Sequence[ast.keyword]) -> str:
        if name in ("min", "max"):
            end = (("least", "lesser") if name == "min" else ("greatest", "greater"))[len(given) == 2]
            keys = (self.value(each.value.body) for each in keywords if isinstance(each.value, ast.Lambda))
            by = "".join(f", by {re.sub(r'^the [^ ]+.s ', '', key)}" for key in keys)
            return f"the {end} of {listed(given)}{by}"
        if name in _OF_ONE and given:
            return _OF_ONE[name].format(given[0])
        if name.endswith("ing") and len(given) == 1:
            return f"{given[0]} {in_words(name)}"
        return f"the {in_words(name)}" + (f" of {listed(given)}" if given else "")

"""Checks and lowers `muster`. A phrase with counts in it is a roll and a muster for each kind."""

import ast
from dataclasses import replace

from tenfoot.errors import TenfootError
from tenfoot.language import calls, expressions, mends
from tenfoot.language.refusals import Refusal
from tenfoot.language.scope import Scope
from tenfoot.program.counts import Group, groups_in
from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import (
    Assign,
    Constant,
    Continue,
    Expression,
    For,
    If,
    Local,
    Muster,
    Roll,
)
from tenfoot.program.rulebook import creature_class
from tenfoot.program.types import BOOL, DICE, INT, TEXT, list_of, one_of, record_of

_ONE = Constant(1, INT)


def muster(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["kind"], ["count"])
    if (of_class := creature_class(scope.declared.classes)) is None:
        fix = 'Start the file with builds_on("bx"), or write "class Creature:".'
        raise Refusal(node, "These books have no creatures to muster.", fix, mends.ON_THE_USUAL_GAME)
    found = dict(zip(given, map(scope.keep, expressions.values(scope, list(given.values()))), strict=True))
    like, creature = found["kind"], record_of(of_class)
    if like.type.kind not in ("text", "record"):
        fix = 'Write muster("goblin", roll(2d4)). From a table, name the column: muster(row.monster).'
        raise Refusal(given["kind"], f"muster takes a creature's name, and this is {like.type}.", fix)
    expressions.convert(scope, like, TEXT if like.type.kind == "text" else creature, given["kind"])
    count = scope.keep(expressions.convert(scope, found.get("count", _ONE), INT, given.get("count", node)))
    mustered = Local(scope.fresh("newcomers"), list_of(creature))
    phrases = {text: _groups(text, given["kind"]) for text in like.type.choices or ()}
    counted = {text: groups for text, groups in phrases.items() if groups != [(text, Dice(0, 1, 1))]}
    if not counted:
        scope.emit(Muster(mustered.name, like, count, scope.place(node)))
        return mustered
    times = scope.fresh("loop")
    with scope.capture() as body:
        for text, groups in counted.items():
            with scope.capture() as mustering:
                for group in groups:
                    _join(
                        scope,
                        mustered,
                        Constant(group.kind, one_of(group.kind)),
                        _how_many(scope, group, node),
                        node,
                    )
            is_it = scope.operate("==", BOOL, node, like, Constant(text, like.type))
            scope.emit(If(is_it, (*mustering, Continue(times))))
        if plain := [text for text in phrases if text not in counted]:
            _join(scope, mustered, replace(like, type=one_of(*plain)), _ONE, node)
    each = scope.operate("range", list_of(INT), node, Constant(0, INT), count, _ONE)
    scope.emit(
        Assign(mustered.name, Constant((), mustered.type)), For(times, scope.fresh("item"), each, tuple(body))
    )
    return mustered


def _groups(text: str, node: ast.AST) -> list[Group]:
    try:
        return groups_in(text)
    except TenfootError:
        raise Refusal(
            node, f'The count of "{text[:80]}" cannot be rolled.', 'Write it as in "2d4 goblins".'
        ) from None


def _how_many(scope: Scope, group: Group, node: ast.AST) -> Expression:
    if not group.how_many.is_rolled:
        return Constant(group.how_many.bonus, INT)
    total = Local(scope.fresh("roll"), INT)
    scope.emit(
        Roll(total.name, Constant(group.how_many, DICE), (f"How many ({group.kind})",), scope.place(node))
    )
    return total


def _join(scope: Scope, mustered: Local, kind: Expression, count: Expression, node: ast.AST) -> None:
    more = Local(scope.fresh("newcomers"), mustered.type)
    scope.emit(Muster(more.name, kind, count, scope.place(node)))
    scope.emit(Assign(mustered.name, scope.operate("join", mustered.type, node, mustered, more)))

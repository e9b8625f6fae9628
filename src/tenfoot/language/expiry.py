"""Writes the rules by which a condition ends, as additions to those that its game names for the purpose."""

import ast
import copy
from functools import lru_cache

from tenfoot.language.features import COUNTED, DraftFeature
from tenfoot.language.outline import Names, names_in
from tenfoot.language.parsing import parsed
from tenfoot.language.refusals import Refusal
from tenfoot.program.game import Game
from tenfoot.program.types import Type


@lru_cache(maxsize=512)
def expiry_rules(
    condition: DraftFeature, game: Game, of_class: str, keeper: Type | None
) -> dict[ast.FunctionDef, Names]:
    """Kept, since a rule that was lowered before is known again by its node."""
    name, kept_by, is_counted = condition.name, condition.kept_by, condition.lasts in COUNTED
    if kept_by and not (keeper and keeper.has_records):
        fix = f"Give the condition a field: {kept_by}: {of_class} | None = None"
        raise Refusal(condition.node, f'"{kept_by}" is no field that holds a creature.', fix)
    is_list = keeper is not None and keeper.kind == "list"
    end = f"self.{name} = {0 if is_counted else False}"
    end += f"; _{name}_ends(self)" if condition.ends else ""
    end += f"; self.{kept_by} = {[] if is_list else None}" if kept_by else ""
    steps: dict[str, list[str]] = {"each_round": [], "each_turn": [], "after_fight": []}
    if kept_by:
        gone = _role(game, "gone", condition)
        alone = f"self.{kept_by} is not None and {gone}(self.{kept_by})"
        test = f"all({gone}(each) for each in self.{kept_by})" if is_list else alone
        steps["each_round"].append(f"if {test}: {end}; return")
    if is_counted:
        counting = [f"self.{name} -= 1", f"if self.{name} <= 0: {end}"]
        steps["each_round" if condition.lasts == "rounds" else "each_turn"] += counting
    elif condition.lasts == "this round":
        steps["each_round"].append(end)
    if condition.lasts != "for good":
        steps["after_fight"].append(end)
    rules = [
        _rule("\n ".join([f"def {_role(game, role, condition)}(self):", *lines]), condition)
        for role, lines in steps.items()
        if lines
    ]
    if kept_by and game.take_stock:
        left = (
            f"not any(each in present for each in self.{kept_by})"
            if is_list
            else f"self.{kept_by} is not None and self.{kept_by} not in present"
        )
        rules.append(_rule(f"def {game.take_stock}(self, present):\n if {left}: {end}", condition))
    if condition.ends:
        ends = copy.copy(condition.ends)
        ends.name, ends.args = f"_{name}_ends", _rule(f"def _(self: {of_class}): pass", condition).args
        rules.insert(0, ends)
    return {rule: names_in(rule) for rule in rules}


def _role(game: Game, role: str, condition: DraftFeature) -> str:
    if not (name := getattr(game, role)):
        fix = f"Name the rule in the game's book: roles({role}=a_rule_that_takes_a_creature)."
        raise Refusal(condition.node, f'The game has no role "{role}", by which this would end.', fix)
    return str(name)


def _rule(text: str, condition: DraftFeature) -> ast.FunctionDef:
    """Any fault in it is laid at the condition's door."""
    [rule] = parsed(text).body
    assert isinstance(rule, ast.FunctionDef)
    for node in ast.walk(rule):
        ast.copy_location(node, condition.node)
    return rule

"""Whether a rule could tell one order of a list from another. If not, the exact engine has fewer states."""

import ast
from functools import lru_cache

_BLIND = ("sorted", "sum", "min", "max", "len", "any", "all")
_HARMLESS = (*_BLIND, "abs", "range")
_MOST_STEPS = 6


def order_is_unseen(node: ast.expr, rule: ast.FunctionDef | None) -> bool:
    return rule is not None and _Uses.of(rule).hide_order(node, _MOST_STEPS)


class _Uses:
    def __init__(self, rule: ast.FunctionDef) -> None:
        self.parents = {child: node for node in ast.walk(rule) for child in ast.iter_child_nodes(node)}
        self.names: dict[str, list[ast.Name]] = {}
        for node in self.parents:
            if isinstance(node, ast.Name):
                self.names.setdefault(node.id, []).append(node)
        self.hide_order = lru_cache(maxsize=None)(self._hide_order)

    @staticmethod
    @lru_cache(maxsize=8)
    def of(rule: ast.FunctionDef) -> "_Uses":
        return _Uses(rule)

    def _hide_order(self, node: ast.AST, steps_left: int) -> bool:
        match self.parents.get(node) if steps_left else None:
            case ast.Call(ast.Name(name), [_], keywords) if name in _BLIND:
                return all(each.arg == "reverse" for each in keywords) or (
                    [each.arg for each in keywords] == ["default"] and name in ("min", "max")
                )
            case ast.Compare(_, [ast.In() | ast.NotIn()], [right]):
                return right is node
            case ast.comprehension(iter=items) as clause if items is node:
                whole = self.parents[clause]
                calls = (
                    each.func for each in ast.walk(whole) if isinstance(each, ast.Call) and each is not node
                )
                is_harmless = all(isinstance(each, ast.Name) and each.id in _HARMLESS for each in calls)
                return is_harmless and self.hide_order(whole, steps_left - 1)
            case ast.Assign([ast.Name(name) as target]):
                uses = (use for use in self.names[name] if use is not target)
                return all(
                    isinstance(use.ctx, ast.Load) and self.hide_order(use, steps_left - 1) for use in uses
                )
        return False

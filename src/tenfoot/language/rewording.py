"""Edits that give a book another title, ruling or table, written as its author would have written them."""

import ast
import json
from collections.abc import Sequence

from tenfoot.errors import Mend
from tenfoot.language import mends
from tenfoot.language.drafts import Draft
from tenfoot.language.first_values import ranged
from tenfoot.language.table_files import is_a_name
from tenfoot.program.dice_values import Dice
from tenfoot.program.rulebook import Setting
from tenfoot.program.values import Value


def redescribed(draft: Draft, prose: str) -> Mend | None:
    """The book's description, whose first line is its title."""
    assert draft.tree
    ending = "\n" if "\n" in prose else " " if prose.endswith('"') else ""
    docstring = f'"""{_within_quotes(prose)}{ending}"""'
    if not draft.prose:
        return Mend(1, 0, (*docstring.split("\n"), ""))
    return mends.written(draft.tree.body[0], docstring)(draft.source)


def with_ruling(draft: Draft, ruling: Setting, value: Value) -> Mend | None:
    node = next(each.node.value for each in draft.rulings if each.name == ruling.name)
    assert node
    return mends.written(ranged(node, ruling.type)[0], _literal(value))(draft.source)


def tables_written_out(draft: Draft) -> dict[str, ast.expr]:
    found: dict[str, ast.expr] = {}
    for name, node in draft.constants:
        match node:
            case ast.Call(ast.Name("table"), [ast.Constant(str(text)) as written]) if not is_a_name(text):
                found[name] = written
    return found


def with_table(draft: Draft, name: str, rows: Sequence[Sequence[str]]) -> Mend | None:
    """The first row is its header."""
    grid = [list(map(_within_quotes, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in grid]
    lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return mends.written(tables_written_out(draft)[name], "\n".join(['"""', *lines, '"""']))(draft.source)


def _within_quotes(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')


def _literal(value: Value) -> str:
    if isinstance(value, Dice):
        if value.notation or (value.sides in (66, 666) and value.count):
            return f'dice("{value}")'
        plain = f"{value.count if value.count > 1 else ''}d{value.sides}"
        bonus = f" {'+' if value.bonus > 0 else '-'} {abs(value.bonus)}" if value.bonus else ""
        return plain + bonus if value.count else str(value.bonus)
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)

"""Checks and lowers the looking up of a table's rows and cells.

A table is a fixed list with a row for each number, each a fixed list of cells, so no engine knows them.
"""

import ast

from tenfoot.errors import listed
from tenfoot.language.refusals import Refusal, misspelt, quoted
from tenfoot.language.scope import Scope
from tenfoot.language.written_tables import column_name
from tenfoot.program.instructions import Conditional, Constant, Expression
from tenfoot.program.types import BOOL, DICE, INT, either, list_of
from tenfoot.program.values import WrittenTable


def die_of(found: Expression, node: ast.AST) -> Constant:
    is_keyed = found.type.kind == "dict"
    if is_keyed or (die := _contents(found, node).die) is None:
        looked_up = f"{quoted(node)}[{'name' if is_keyed else 3}]"
        fix = f"Look it up, as in {looked_up}, or head its first column with a die, such as 2d6."
        raise Refusal(node, f"{quoted(node)} has no die to roll.", fix)
    return Constant(die, DICE)


def row_at(scope: Scope, found: Expression, number: Expression, node: ast.AST) -> Expression:
    """Past either end, the end row."""
    lowest, rows, *_ = _contents(found, node)
    first, last, row = Constant(lowest, INT), Constant(lowest + len(rows) - 1, INT), found.type.item
    within = scope.operate("max", INT, node, scope.operate("min", INT, node, number, last), first)
    return scope.operate("cell", row, node, Constant(rows, list_of(row)), within, first)


def cell(scope: Scope, row: Expression, column: str, node: ast.AST) -> Expression:
    names = [name for name, _ in row.type.columns]
    if (name := column_name(column)) not in names:
        raise misspelt(
            node, f'This table has no column "{column}".', column, names, f"Its columns are {listed(names)}."
        )
    at = names.index(name)
    return scope.operate("cell", row.type.columns[at][1], node, row, Constant(at, INT), Constant(0, INT))


def cell_named(scope: Scope, row: Expression, column: Expression, node: ast.AST) -> Expression:
    """The cell of whichever column a text names."""
    if not column.type.choices or column.type.optional:
        raise Refusal(
            node, f"A row's cell is found by its column, not by {column.type}.", "Write row.result."
        )
    row, column = scope.keep(row), scope.keep(column)
    *others, last = column.type.choices or ()
    found = cell(scope, row, last, node)
    for choice in others:
        one = cell(scope, row, choice, node)
        if (both := either(one.type, found.type)) is None:
            raise Refusal(node, f"These columns hold {one.type} and {found.type}.", "Test for each with if.")
        named = scope.operate("==", BOOL, node, column, Constant(choice, column.type))
        found = Conditional(named, one, found, both)
    return found


def _contents(found: Expression, node: ast.AST) -> WrittenTable:
    if not (isinstance(found, Constant) and isinstance(found.value, WrittenTable)):
        raise Refusal(node, "A table is used only by its own name.", "Pass a row around, not its table.")
    return found.value

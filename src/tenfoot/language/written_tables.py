"""Reads what `table(...)` holds: a table written out in a book, or one in a file that the book names."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tenfoot.errors import TenfootError
from tenfoot.language.refusals import Refusal
from tenfoot.language.table_files import TableBytes, grid_in, is_a_name
from tenfoot.program.dice_values import Dice, read_dice
from tenfoot.program.instructions import Constant
from tenfoot.program.types import BOOL, DICE, INT, UNKNOWN, Type, dict_of, either, one_of
from tenfoot.program.values import LARGEST, KeyedTable, Value, WrittenTable
from tenfoot.tables.spans import OPEN, Span, read_spans

WIDEST_RANGE = 10_000
_BLANK = ("", "-", "–", "—")
_EXAMPLE = 'Write it in Markdown, between three quotes: "| d6 | Result |", and then "| 1-3 | miss |".'


def written_table(
    node: ast.expr, book: Path, files: Mapping[tuple[Path, str], TableBytes]
) -> Constant | None:
    """The value of `table(...)`, if that is what the node is."""
    match node:
        case ast.Call(ast.Name("table"), [ast.Constant(str(text))], []) if not is_a_name(text):
            lines = (line.strip().removeprefix("|").removesuffix("|") for line in text.split("\n"))
            rows = (line.split("|") for line in lines if not re.fullmatch(r"[-|: ]*", line))
            return _read([[each.strip() for each in row] for row in rows], node)
        case ast.Call(ast.Name("table"), [ast.Constant(str(name))], []):
            return _read(grid_in(files[book, name], None, node), node)
        case ast.Call(ast.Name("table"), [ast.Constant(str(name)), ast.Constant(str(title))], []) if (
            is_a_name(name)
        ):
            return _read(grid_in(files[book, name], title, node), node)
        case ast.Call(ast.Name("table")):
            raise Refusal(node, "table takes the table itself, or the name of its file, in quotes.", _EXAMPLE)
    return None


def _read(grid: Sequence[Sequence[str]], node: ast.AST) -> Constant:
    if len(grid) < 2 or len(grid[0]) < 2:
        raise Refusal(node, "A table needs a header, a row and two columns.", _EXAMPLE)
    header, *body = grid
    names = [column_name(heading) for heading in header[1:]]
    if len(set(names) - {""}) < len(names):
        raise Refusal(node, "Each column of a table needs a name of its own.", "Mend the header.")
    for row in body:
        if len(row) != len(header):
            problem = f'The row "{row[0][:20]}" has {len(row)} cells, and the header has {len(header)}.'
            raise Refusal(node, problem, 'Part the cells with "|", and write - in an empty one.')
    types, columns = zip(*(_column([row[at] for row in body]) for at in range(1, len(header))), strict=True)
    row_type = Type("row", columns=tuple(zip(names, types, strict=True)))
    die, keys, cells = _dice(header[0]), [row[0] for row in body], tuple(zip(*columns, strict=True))
    if not die and not any(map(read_spans, keys)):
        if twice := next((key for key, count in Counter(keys).items() if count > 1), None):
            raise Refusal(node, f'This table has two rows for "{twice[:20]}".', "Keep one of them.")
        keyed = KeyedTable(tuple(keys), cells)
        keyed.as_written = tuple(map(tuple, grid))
        return Constant(keyed, dict_of(one_of(*keys), row_type))
    numbered = _numbered(keys, cells, node)
    lowest = min(numbered)
    rows = [numbered[lowest]]
    for number in range(lowest + 1, max(numbered) + 1):
        if number not in numbered and not (die and die.notation):
            raise Refusal(node, f"This table has no row for {number}.", "Widen a row's range, or add a row.")
        rows.append(numbered.get(number, rows[-1]))
    return Constant(
        WrittenTable(lowest, tuple(rows), die, tuple(map(tuple, grid))), Type("table", holds=row_type)
    )


def _numbered(
    ranges: Sequence[str], rows: Sequence[tuple[Value, ...]], node: ast.AST
) -> dict[int, tuple[Value, ...]]:
    numbered: dict[int, tuple[Value, ...]] = {}
    for text, row in zip(ranges, rows, strict=True):
        if not (spans := read_spans(text)):
            fix = "Start each row with a number, or a range such as 2-5 or 10+."
            raise Refusal(node, f'"{text[:20]}" is no number to look a row up by.', fix)
        for low, high in map(_closed, spans):
            first = next(iter(numbered), low)
            if max(abs(low - first), abs(high - first)) >= WIDEST_RANGE:
                raise Refusal(
                    node, f"A table may span {WIDEST_RANGE:,} numbers.", 'End it with a row such as "20+".'
                )
            if twice := next((str(number) for number in range(low, high + 1) if number in numbered), None):
                raise Refusal(node, f"This table has two rows for {twice}.", "Narrow one of their ranges.")
            numbered |= dict.fromkeys(range(low, high + 1), row)
    return numbered


def _closed(span: Span) -> Span:
    return Span(span.high if span.low == -OPEN else span.low, span.low if span.high == OPEN else span.high)


def column_types(rows: Sequence[Sequence[str]]) -> list[Type]:
    """Of each column after the first."""
    return [_column(cells)[0] for cells in list(zip(*rows, strict=True))[1:]]


def _column(cells: Sequence[str]) -> tuple[Type, list[Value]]:
    """Yeses and noes, numbers or dice if every cell is; and otherwise texts. An empty cell is None."""
    texts = [None if each in _BLANK else each for each in cells]
    filled = [each for each in texts if each]
    if filled and all(each.casefold() in ("yes", "no") for each in filled):
        return BOOL, [each.casefold() == "yes" for each in cells]
    values: list[Value]
    if all(_number(each) is not None for each in filled):
        holds, values = INT, [each and _number(each) for each in texts]
    elif all(_number(each) is not None or _dice(each) for each in filled):
        holds, values = DICE, [each and (_dice(each) or Dice(0, 1, _number(each) or 0)) for each in texts]
    else:
        holds, values = one_of(*filled), list(texts)
    return (either(holds, Type("none")) or UNKNOWN if None in texts else holds), values


def _number(text: str) -> int | None:
    plain = text.replace("−", "-").removesuffix("%")
    if not re.fullmatch(r"[-+]?(?:[0-9]{1,10}|[0-9]{1,3}(?:,[0-9]{3}){1,3})", plain):
        return None
    return number if abs(number := int(plain.replace(",", ""))) <= LARGEST else None


def _dice(text: str) -> Dice | None:
    if re.match(r"[0-9]*[dD][0-9%F]", text):
        with suppress(TenfootError):
            return read_dice(text)
    return None


def column_name(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")

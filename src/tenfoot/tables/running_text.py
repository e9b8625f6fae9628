"""Finding the tables in a referee's notes: Markdown tables, bullets, numbered lines and bare lists."""

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from tenfoot.errors import listed
from tenfoot.sheets import SheetRow
from tenfoot.tables.chances import split_chance
from tenfoot.tables.die import DICE, read_die
from tenfoot.tables.drafts import LONGEST_TITLE, UNNUMBERED, Draft, without_die
from tenfoot.tables.grids import read_grid
from tenfoot.tables.lines import Kind, Line, plain, read_lines, split_cells, split_number
from tenfoot.tables.lists import chance_rows, list_rows, names_its_die, take_its_die
from tenfoot.tables.records import Row, name_key, quoted
from tenfoot.tables.spans import Span, read_spans

_INSTRUCTION = re.compile(r"roll\b", re.IGNORECASE)
_ONLY_A_DIE = re.compile(
    rf"\(?(?:(?:roll|dice):? (?:an? )?)?(?P<die>{DICE.pattern})(?: results?| on (?:the|this) table)?[).:]*",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r"[0-9]+(?:[-–][0-9]+)?%? [a-z]")
_LETTER = re.compile(r"[a-z][.)] ", re.IGNORECASE)
_DEEPEST_LIST = 10
_LIST_HEADINGS = {"name", "names", "result", "results", "item", "items", "entry", "encounter", "encounters"}


@dataclass
class _Block:
    """The lines of one table or list, with the text between it and the one before."""

    kind: Kind
    above: list[Line]
    heading: str
    items: list[Line] = field(default_factory=list)
    wrapped: dict[int, list[Line]] = field(default_factory=dict)
    """For an item's line, the further lines of its text."""
    anchors: list[str] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)

    def texts(self) -> list[str]:
        items = ([item, *self.wrapped.get(item.number, ())] for item in self.items)
        return [" ".join(line.text for line in lines).strip() for lines in items]


def read_notes(text: str, file: str, stem: str) -> tuple[list[Draft], list[str]]:
    """The tables in a text, and remarks on what was left out."""
    blocks, rest = _gather(list(read_lines(text)))
    unsure = [block for block in blocks if not _is_surely_a_table(block)]
    prose = [block.items[0].number for block in unsure if len(unsure) < len(blocks) and _is_prose(block)]
    left_out = set(prose)
    kept = [block for block in blocks if block.items[0].number not in left_out]
    drafts = [draft for block in kept for draft in _drafts(block, file)]
    referred = {name_key(name) for name in re.findall(r"\{([^{}|]{1,120})[|}]", text)}
    for loose in [*(block.above for block in blocks), rest]:
        drafts += (
            draft
            for draft in _bare_lists(loose, stem)
            if not blocks or _fills_its_die(draft) or name_key(without_die(draft.title)) in referred
        )
    remarks = [
        f"Lists that read as prose are left out ({'lines' if prose[1:] else 'line'} "
        f"{listed(prose if len(prose) <= 8 else [*prose[:7], 'more'])}). "
        "To roll on one, put a die in its heading."
    ]
    return sorted(drafts, key=lambda draft: draft.line), remarks if prose else []


def _gather(lines: list[Line]) -> tuple[list[_Block], list[Line]]:
    blocks: list[_Block] = []
    loose: list[Line] = []
    heading, current = "", None
    for line in lines:
        if line.kind == "anchor":
            if blocks:
                blocks[-1].anchors.append(line.text)
            current = None
        elif current and not loose and _is_nested(line, current):
            current.wrapped.setdefault(current.items[-1].number, []).append(line)
        elif line.kind == "text":
            loose.append(line)
        elif line.kind == "heading":
            loose = [*_take_wrapped(current, loose, None), line]
            heading, current = line.text, None
        else:
            loose = _take_wrapped(current, loose, line)
            if current and _is_counted_title(current, line):
                current.above += current.items
                current.items = []
            elif current and _continues(current, loose, line):
                current.skipped += loose
            else:
                current = _Block(line.kind, loose, heading)
                blocks.append(current)
            current.items.append(line)
            loose = []
    return blocks, _take_wrapped(current, loose, None)


def _span(line: Line) -> Span:
    number = split_number(line.text)
    return read_spans(number[0])[0] if number else UNNUMBERED


def _is_nested(line: Line, block: _Block) -> bool:
    return block.kind != "cells" and line.kind != "heading" and line.indent >= block.items[0].indent + 2


def _is_label(line: Line) -> bool:
    return len(line.text) <= 60 and not line.text[0].islower() and line.text[-1] not in ".!"


def _is_counted_title(block: _Block, line: Line) -> bool:
    """Whether what seemed a first row is a title, such as "20 things in a pocket"."""
    first = block.items[0]
    return (
        block.kind == line.kind == "number"
        and len(block.items) == 1
        and not split_chance(first.text)
        and (_span(first).low > 2 and _span(line).low == 1 and not re.match(r"\d+[.):]", first.text))
    )


def _take_wrapped(block: _Block | None, loose: list[Line], following: Line | None) -> list[Line]:
    """Give an item the lines that it was wrapped onto, and return the others."""
    if block is None or block.kind == "cells" or not loose:
        return loose
    count = len(list(takewhile(lambda line: not line.after_gap, loose)))
    if following and count == len(loose):
        goes_on = following.kind == block.kind and (
            _span(following) > _span(block.items[-1]) if block.kind == "number" else not _is_label(loose[-1])
        )
        count -= not goes_on
    block.wrapped.setdefault(block.items[-1].number, []).extend(loose[:count])
    return loose[count:]


def _continues(block: _Block, loose: list[Line], line: Line) -> bool:
    if line.kind != block.kind:
        return False
    if block.kind != "number" or (split_chance(line.text) and split_chance(block.items[-1].text)):
        return not loose and not (line.ruled and line.after_gap and block.kind == "cells")
    first, last, this = _span(block.items[0]), _span(block.items[-1]), _span(line)
    if loose:
        return this.low == last.high + 1
    return not (line.after_gap and this.low == first.low < last.low)


def _title(block: _Block) -> tuple[str, bool]:
    """The title of a block, and whether it names a die."""
    near = block.above[-3:]
    headings = [line for line in block.above if line.kind == "heading"]
    if headings and headings[-1].after_gap:
        near = [line for line in near if line.number >= headings[-1].number]
    labels = [line.text for line in near if _is_label(line) and not _INSTRUCTION.match(line.text)]
    labels = [label for label in labels[-1:] if label[0].isalnum() and without_die(label)]
    if labels and not (headings and block.kind == "cells"):
        name = labels[0]
    else:
        name = block.heading if headings else without_die(block.heading)
    for line in reversed(near):
        if die := _ONLY_A_DIE.fullmatch(line.text):
            return f"{without_die(name)} ({die['die']})", True
        is_title = line.kind == "heading" or _is_label(line) or DICE.match(line.text)
        if is_title and not _INSTRUCTION.match(line.text) and DICE.search(line.text[:LONGEST_TITLE]):
            return line.text[:LONGEST_TITLE], True
    return name[:LONGEST_TITLE], bool(DICE.search(name[:LONGEST_TITLE]))


def _is_surely_a_table(block: _Block) -> bool:
    lines = [item.number for item in block.items]
    return block.kind == "cells" or _title(block)[1] or bool(chance_rows(lines, block.texts()))


def _is_prose(block: _Block) -> bool:
    """Whether a list is part of the text around the tables: steps, remarks or links."""
    texts, raws = block.texts(), [item.raw for item in block.items]
    if any("{" in text for text in texts) or any(
        names_its_die(item.text) for item in block.items if item.number in block.wrapped
    ):
        return False
    introduced = bool(block.above) and block.above[-1].kind == "text" and not _is_label(block.above[-1])
    introduced = introduced or (bool(block.above) and block.above[-1].text.endswith(":"))
    labelled = sum(":**" in raw or "**:" in raw for raw in raws) * 2 > len(raws)
    sentences = all(text.endswith((".", "!", ")")) for text in texts)
    steps = block.kind == "bullet" or labelled or len(texts) < 4
    return all("](http" in raw for raw in raws) or (sentences and steps and (introduced or labelled))


def _drafts(block: _Block, file: str) -> list[Draft]:
    title, _ = _title(block)
    if block.kind == "cells":
        rows = _cell_rows(block.items, [split_cells(item.raw) for item in block.items])
        first, *rest = block.items
        is_header = first.ruled or (_is_bold(first) and not any(map(_is_bold, rest[:1])))
        headed = is_header and bool(rows) and rows[0].line == first.number
        drafts = read_grid(rows, title, file, headed) if rows else []
    elif rows := _aligned_rows(block):
        drafts = read_grid(rows, title if rows[0].line == block.items[0].number else block.heading, file)
    else:
        drafts = [_list_draft(block, title, 0)]
    mentioned = tuple(die for line in block.above[-2:] for die in DICE.findall(line.text[:1000]))
    for draft in drafts:
        draft.mentioned, draft.aliases = mentioned[:5], tuple(block.anchors[:5])
    for draft in drafts[:1]:
        draft.aliases += tuple(line.text for line in block.above if line.kind == "heading")[-1:]
        draft.notes += (f"skips line {line.number}, {quoted(line.text)}" for line in block.skipped)
    return drafts


def _is_bold(row: Line) -> bool:
    """Editors that insist on a header get an empty one, and the real one in bold beneath it."""
    cells = [cell.strip() for cell in row.raw.split("|") if cell.strip()]
    return all(cell[:2] == cell[-2:] in ("**", "__") for cell in cells)


def _cell_rows(lines: list[Line], rows: list[list[str]]) -> list[SheetRow]:
    for cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    return [SheetRow(line.number, tuple(cells)) for line, cells in zip(lines, rows, strict=True) if cells]


def _aligned_rows(block: _Block) -> list[SheetRow]:
    """Numbered lines as a grid, if tabs or runs of spaces part them all into several columns."""

    def cells(line: Line) -> list[str]:
        return [plain(cell) for cell in re.split(r"\t|  +", line.raw)]

    if block.kind != "number" or any(block.wrapped.values()):
        return []
    rows = []
    for item in block.items:
        rows.append(cells(item))
        if not read_spans(rows[-1][0]) or (len(rows[-1]) < 3 and item is not block.items[-1]):
            return []
    header = [line for line in block.above[-1:] if len(cells(line)) == len(rows[0])]
    return _cell_rows([*header, *block.items], [*map(cells, header), *rows]) if len(rows) > 1 else []


def _list_draft(block: _Block, title: str, depth: int) -> Draft:
    draft = Draft(block.items[0].number, title, ("",), [], numbered=False)
    if block.kind == "number" and not split_chance(block.items[0].text):
        draft.notes += (f"takes line {line} for the rest of the row above it" for line in _rewrap(block))
        block.skipped += _take_footnote(block)
    for item in block.items if depth < _DEEPEST_LIST else ():
        if inner := _inner_list(block, item, depth):
            draft.inner[item.number] = inner
    lines, texts = [item.number for item in block.items], block.texts()
    if draft.stated_die in ("", "d%", "d100", "1d100") and (rows := chance_rows(lines, texts)):
        draft.rows = rows
    else:
        draft.rows, draft.numbered = list_rows(lines, texts, block.kind == "bullet")
    for number, row in enumerate(draft.rows):
        if row.line in draft.inner:
            draft.rows[number] = replace(row, cells=(take_its_die(row.cell(0), draft.inner[row.line]),))
    is_alone = block.kind == "number" and len(draft.rows) == 1
    if is_alone and not draft.stated_die and "{" not in texts[0] and not draft.inner:
        draft.rows = []  # A sentence that happens to open with a number.
    return draft


def _inner_list(block: _Block, item: Line, depth: int) -> Draft | None:
    """The list under an item, if it is to be rolled on: it counts from 1 or a, or the item names a die."""
    below = block.wrapped.get(item.number, [])
    start = next(
        (n for n, line in enumerate(below) if line.indent >= item.indent + 2 and _is_item(line)), None
    )
    if start is None:
        return None
    lettered = [_LETTER.match(line.text) for line in below[start:]]
    is_lettered = all(lettered) and below[start].text[0] in "aA"
    lines = [
        replace(line, kind="bullet", text=line.text[3:]) if is_lettered else line for line in below[start:]
    ]
    blocks, rest = _gather(lines)
    if len(blocks) != 1 or rest or blocks[0].above or blocks[0].kind == "cells":
        return None
    inner = _list_draft(blocks[0], "", depth + 1)
    counts = blocks[0].kind == "number" and _span(lines[0]).low <= 1
    is_rolled = is_lettered or counts or names_its_die(" ".join(line.text for line in (item, *below[:start])))
    if len(inner.rows) < 2 or not (is_rolled or inner.numbered or inner.rows[0].chance):
        return None
    del below[start:]
    return inner


def _is_item(line: Line) -> bool:
    return line.kind in ("number", "bullet") or bool(_LETTER.match(line.text))


def _take_footnote(block: _Block) -> list[Line]:
    """Under a table that is all on one line, a new sentence is no part of the last row."""
    first, below = block.items[0], block.wrapped.get(block.items[0].number, [])
    if len(block.items) > 1 or not below or below[0].text[0].islower():
        return []
    alone, _ = list_rows([first.number], [first.text], are_bullets=False)
    joined, _ = list_rows([first.number], block.texts(), are_bullets=False)
    return block.wrapped.pop(first.number) if len(alone) == len(joined) > 1 else []


def _rewrap(block: _Block) -> list[int]:
    """Join wrapped lines that happen to open with a number, as "20 orcs" between rows 1 and 2."""
    spans = [_span(item) for item in block.items]
    runs_on = [bool(_RUNS_ON.match(item.text)) for item in block.items]
    has_capitals = sum(runs_on) * 2 < len(spans)
    kept, strays = [0], []
    for n, (item, span) in enumerate(zip(block.items[1:], spans[1:], strict=True), 1):
        due, is_last = spans[kept[-1]].high + 1, n + 1 == len(spans)
        is_passed_over = not is_last and spans[n + 1].low == due
        is_out_of_turn = span.low < due or (is_last and span.low > due + 4)
        if runs_on[n] and (
            (is_passed_over and (span.low > spans[-1].high or not runs_on[n + 1]))
            or (is_out_of_turn and has_capitals)
        ):
            above = block.wrapped.setdefault(block.items[kept[-1]].number, [])
            above += [replace(item, kind="text"), *block.wrapped.pop(item.number, ())]
            strays.append(item.number)
        else:
            kept.append(n)
    block.items = [block.items[n] for n in kept]
    return strays


def _bare_lists(lines: list[Line], stem: str) -> list[Draft]:
    """Lines with neither numbers nor bullets, as a table under each title."""
    drafts: list[Draft] = []
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        die = DICE.search(line.text[:LONGEST_TITLE])
        opens = not drafts or line.after_gap
        is_title = line.kind == "heading" or line.text.endswith(":")
        is_title |= bool(
            opens and die and (die[0][0] in "dD" or "(" in line.text or line.text.endswith(die[0]))
        )
        if not drafts and below:
            is_title |= below.after_gap and len(lines) > 2 and not lines[2].after_gap
        if not drafts or not drafts[-1].rows:
            is_title |= name_key(line.text) in (*_LIST_HEADINGS, name_key(stem))
        if is_title or not drafts:
            title = line.text[:LONGEST_TITLE] if is_title else ""
            drafts.append(Draft(line.number, title, ("",), [], numbered=False))
        if not is_title:
            drafts[-1].rows.append(Row(line.number, UNNUMBERED, (line.text,)))
    for draft in drafts:
        if not draft.stated_die:
            lines_at, texts = [row.line for row in draft.rows], [row.cells[0] for row in draft.rows]
            draft.rows = chance_rows(lines_at, texts) or draft.rows
        if not draft.title and len(draft.rows) > 1:
            draft.notes.append(f"takes its first line, {quoted(draft.rows[0].cells[0])}, for a result")
    return [draft for draft in drafts if len(draft.rows) > 1 or any("{" in r.cells[0] for r in draft.rows)]


def _fills_its_die(draft: Draft) -> bool:
    die = read_die(draft.stated_die)
    return die is not None and len(die.totals) == len(draft.rows)

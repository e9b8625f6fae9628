"""Finding the tables in a referee's notes: Markdown tables, bullets, numbered lines and bare lists."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from tenfoot.errors import listed
from tenfoot.sheets import SheetRow
from tenfoot.tables.die import DICE, read_die
from tenfoot.tables.drafts import LONGEST_TITLE, UNNUMBERED, Draft, without_die
from tenfoot.tables.grids import read_grid
from tenfoot.tables.lines import Kind, Line, plain, read_lines, split_cells, split_number
from tenfoot.tables.records import Row, name_key, quoted
from tenfoot.tables.spans import DASHES, Span, read_spans

_DASH_PARTED = re.compile(rf"([0-9]{{1,7}}(?:[{DASHES}][0-9]{{1,7}}|\+)?) ?[{DASHES}] (.*)")
_INSTRUCTION = re.compile(r"roll\b", re.IGNORECASE)
_ONLY_A_DIE = re.compile(
    rf"\(?(?:(?:roll|dice):? (?:an? )?)?(?P<die>{DICE.pattern})(?: results?| on (?:the|this) table)?[).:]*",
    re.IGNORECASE,
)
# Unlike a count ("a chest with 3 locks"), a row's number has a capital after it or punctuation beside it.
_INNER_NUMBER = re.compile(
    r"(?P<comma>[,;])? \(?(?P<low>[0-9]{1,4})(?:[-–](?P<high>[0-9]{1,4}))?"
    r"(?(comma)[.):]? |(?:[.):] | (?=[A-Z])))"
)
_LIST_HEADINGS = {"name", "names", "result", "results", "item", "items", "entry", "encounter", "encounters"}


@dataclass
class _Block:
    """The lines of one table or list, with the text between it and the one before."""

    kind: Kind
    above: list[Line]
    heading: str
    items: list[Line] = field(default_factory=list)
    wrapped: dict[int, list[str]] = field(default_factory=dict)
    """For an item's line, the further lines of its text."""
    anchors: list[str] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)

    def texts(self) -> list[str]:
        return [" ".join([item.text, *self.wrapped.get(item.number, ())]).strip() for item in self.items]


def read_notes(text: str, file: str, stem: str) -> tuple[list[Draft], list[str]]:
    """The tables in a text, and remarks on what was left out."""
    blocks, rest = _gather(list(read_lines(text)))
    found = [(block, _drafts(block, file)) for block in blocks]
    has_tables = any(block.kind == "cells" or _title(block)[1] for block in blocks)
    prose = [block.items[0].number for block, _ in found if has_tables and _is_prose(block)]
    left_out = set(prose)
    drafts = [draft for block, made in found if block.items[0].number not in left_out for draft in made]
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
            current.wrapped.setdefault(current.items[-1].number, []).append(line.text)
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
    block.wrapped.setdefault(block.items[-1].number, []).extend(line.text for line in loose[:count])
    return loose[count:]


def _continues(block: _Block, loose: list[Line], line: Line) -> bool:
    if line.kind != block.kind:
        return False
    if block.kind != "number":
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


def _is_prose(block: _Block) -> bool:
    """Whether a list is part of the text around the tables: steps, remarks or links."""
    if block.kind == "cells" or _title(block)[1]:
        return False
    texts, raws = block.texts(), [item.raw for item in block.items]
    if any("{" in text for text in texts):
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
        headed = block.items[0].ruled and bool(rows) and rows[0].line == block.items[0].number
        drafts = read_grid(rows, title, file, headed) if rows else []
    elif rows := _aligned_rows(block):
        drafts = read_grid(rows, title if rows[0].line == block.items[0].number else block.heading, file)
    else:
        drafts = [_list_draft(block, title)]
    mentioned = tuple(die for line in block.above[-2:] for die in DICE.findall(line.text[:1000]))
    for draft in drafts:
        draft.mentioned, draft.aliases = mentioned[:5], tuple(block.anchors[:5])
    for draft in drafts[:1]:
        draft.aliases += tuple(line.text for line in block.above if line.kind == "heading")[-1:]
        draft.notes += (f"skips line {line.number}, {quoted(line.text)}" for line in block.skipped)
    return drafts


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


def _list_draft(block: _Block, title: str) -> Draft:
    draft = Draft(block.items[0].number, title, ("",), [])
    if block.kind == "number":
        draft.notes += (f"takes line {line} for the rest of the row above it" for line in _rewrap(block))
    texts = block.texts()
    lines = [item.number for item in block.items]
    numbers = _numbers(texts)
    spans = [read_spans(number) for number, _ in numbers]
    if block.kind == "bullet" and not _are_rolls(numbers):
        numbers = []
    if len(numbers) > 1 and all(span == (Span(1, 1),) for span in spans):
        # Markdown lets every item be "1."
        numbers, texts = [], [text for _, text in numbers]
    if numbers:
        rows = zip(lines, spans, numbers, strict=True)
        draft.rows = _unfold([Row(line, span, (text,)) for line, each, (_, text) in rows for span in each])
    else:
        draft.rows = [Row(line, UNNUMBERED, (text,)) for line, text in zip(lines, texts, strict=True) if text]
        draft.numbered = False
    if block.kind == "number" and len(draft.rows) == 1 and not draft.stated_die and "{" not in texts[0]:
        draft.rows = []  # A sentence that happens to open with a number.
    return draft


def _rewrap(block: _Block) -> list[int]:
    """Join wrapped lines that happen to open with a number, as "20 orcs" between rows 1 and 2."""
    spans = [_span(item) for item in block.items]
    last = spans[-1].high
    strays = {
        item.number: above
        for above, item, before, span, after in zip(
            block.items, block.items[1:], spans, spans[1:], spans[2:], strict=False
        )
        if before.high + 1 == after.low and span.low > last and re.match("[0-9]+ [a-z]", item.text)
    }
    for item in block.items:
        if above := strays.get(item.number):
            block.wrapped.setdefault(above.number, []).extend(
                [item.text, *block.wrapped.pop(item.number, ())]
            )
    block.items = [item for item in block.items if item.number not in strays]
    return list(strays)


def _numbers(texts: list[str]) -> list[tuple[str, str]]:
    """Each text parted into its range and its result; nothing unless they all have a range."""
    # Among "1 - A troll" and its like, "2 - 3 goblins" is no range.
    dashed = [(match[1], match[2]) for text in texts if (match := _DASH_PARTED.fullmatch(text))]
    if len(dashed) == len(texts) and sum(not text[:1].isdigit() for _, text in dashed) * 2 >= len(texts):
        return dashed
    if len(dashed) == len(texts) > 2 and _are_rolls(dashed):
        return dashed
    numbers = [number for text in texts if (number := split_number(text))]
    if len(numbers) < len(texts):
        return []
    if re.match(rf"[0-9]+[{DASHES}] ", texts[0]) and not any(map(_DASH_PARTED.fullmatch, texts[1:-1])):
        numbers[0] = (f"{numbers[0][0]} or less", numbers[0][1])
    return numbers


def _are_rolls(numbers: list[tuple[str, str]]) -> bool:
    """Whether the numbers that open some bullets count along a die, or are "2 goblins" and "7 rats"."""
    spans = [read_spans(number)[0] for number, _ in numbers]
    steps = [after.low - before.high in (1, 5) for before, after in pairwise(spans)]
    return bool(steps) and sum(steps) * 3 >= len(steps) * 2 and all(text for _, text in numbers)


def _unfold(rows: list[Row]) -> list[Row]:
    """Part lines that hold several rows: a book's columns ("1 Orc 4 Elf"), or a table all on one line."""
    unfolded: list[Row] = []
    while True:
        start = rows[-1].span.high + 1
        right = []
        for number, row in enumerate(rows, start):
            match = next((m for m in _INNER_NUMBER.finditer(row.cells[0]) if int(m["low"]) == number), None)
            if not match:
                break
            right.append((row, match, Span(number, max(number, int(match["high"] or 0)))))
        if not right or len(right) < len(rows) - (len(rows) > 3) or len(unfolded) > 100 * len(rows):
            return unfolded + rows
        unfolded += (Row(row.line, row.span, (row.cells[0][: m.start()],)) for row, m, _ in right)
        unfolded += rows[len(right) :]
        rows = [Row(row.line, span, (row.cells[0][m.end() :],)) for row, m, span in right]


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
        if not draft.title and len(draft.rows) > 1:
            draft.notes.append(f"takes its first line, {quoted(draft.rows[0].cells[0])}, for a result")
    return [draft for draft in drafts if len(draft.rows) > 1 or any("{" in r.cells[0] for r in draft.rows)]


def _fills_its_die(draft: Draft) -> bool:
    die = read_die(draft.stated_die)
    return die is not None and len(die.totals) == len(draft.rows)

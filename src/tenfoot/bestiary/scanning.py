"""Finding the labelled stats in one line of text.

Many labels are also ordinary words ("save or die", "1d8 damage"), so each must earn its place: by a colon, by
the value after it, or by standing at the start of a field.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tenfoot.bestiary.entries import OLD_SCHOOL, SPELLINGS, stat_labelled


def _any_label() -> str:
    labels = sorted((label for labels in SPELLINGS.values() for label in labels.split(", ")), key=len)
    spelt = [re.escape(label).replace(r"\ ", r"\.?[ _]").replace(r"\#", "# ?") for label in reversed(labels)]
    # Trying every label at every figure and sign took most of the time that a line takes.
    return f"(?=[a-z#%])(?:{'|'.join(spelt)})"


_NUMBER_FIRST = r"(?:hp|hd|armou?r|str|dex|wil|will|cha|hit points|hit dice)"
_TOKEN = re.compile(
    rf"(?P<open>[(\[])|(?P<close>[)\]])|(?P<stop>\. )"
    rf"|(?<![\w+/.-])(?P<number>(?:\d{{1,3}}(?:[+/-]\d\d?)?|½)\*{{0,4}}) ?"
    rf"(?P<after>{_NUMBER_FIRST}|(?<=[ ,;]\d )(?-i:attacks))\b"
    rf"(?! ?[:=]| ?\d(?!\d?d\d))"
    rf"|(?<![\w'/-])(?P<label>{_any_label()})(?![a-z_])\.?(?P<mark> ?[:=])? ?",
    re.IGNORECASE,
)
_RUN_OF_SCORES = re.compile(
    rf"(?i)\b(?:\d{{1,3}} ?{_NUMBER_FIRST} ){{2,6}}\d{{1,3}} ?{_NUMBER_FIRST}\b(?! ?\d)"
)
_NUMBER = re.compile(r"[-+]?\d|[½¼]|d\d", re.IGNORECASE)
_DAMAGE = re.compile(r"(?i)\d\d?-\d|\d{0,2}d\d|by weapon|weapon")
_SAVE_CODE = re.compile(r"(?i)[a-z]{1,2} ?\d|n[hm]\b|fighter|cleric|magic|thief|dwarf|elf|halfling|normal")
_POINTS_NEXT = re.compile(r"(?i)\d+ ?hp\b(?! ?\d+(?:,|$))")
_REST_OF_NAME = re.compile(r"(?i)[a-z' -]{1,40}[:,]? \(?(?:ac|hd)\b")
_ONLY_WORDS = {"attacks", "damage", "special", "special_defence", "aside"}
_ABBREVIATIONS = {"att", "atts", "atk", "atks", "dmg", "dg", "sv", "al", "tt", "xp", "mv", "ml"}


@dataclass
class Found:
    """The stats of one creature within a line: (stat, label, value), and the text on either side."""

    before: str
    stats: list[tuple[str, str, str]] = field(default_factory=list)
    after: str = ""

    def names(self) -> set[str]:
        return {stat for stat, _, _ in self.stats} - {"aside"}


@dataclass(frozen=True)
class _Label:
    stat: str
    spelling: str
    start: int
    value_start: int
    depth: int
    number: str = ""


def scan(line: str) -> list[Found]:
    """Each creature's stats in the line. A paragraph may hold several."""
    line = _RUN_OF_SCORES.sub(lambda run: re.sub(r"(?<=[A-Za-z]) (?=\d)", ", ", run[0]), line)
    groups = _grouped(list(_labels(line)))
    found = []
    before = line[: groups[0][0].start] if groups else ""
    for number, labels in enumerate(groups, 1):
        limit = groups[number][0].start if number < len(groups) else len(line)
        ends = [label.start for label in labels[1:]] + [limit]
        this = Found(before)
        for label, end in zip(labels, ends, strict=True):
            value, rest = _cut(line[label.value_start : end], is_last=end == limit < len(line))
            this.stats.append((label.stat, label.spelling, f"{label.number}{value}".strip(" ,;|")))
            this.after = f"{this.after} {rest}".strip()
        before = this.after
        found.append(this)
    for this in found[:-1]:
        this.after = ""
    return found


def _labels(line: str) -> Iterator[_Label]:
    depth, value_start, in_prose = 0, -1, False
    position = 0
    while token := _TOKEN.search(line, position):
        start, position = token.span()
        if token["open"] or token["close"]:
            depth += 1 if token["open"] else -1
        elif token["stop"]:
            in_prose = value_start >= 0
        elif start == value_start and token["after"]:
            # The number is the value of the label before. A label may follow it, except in `HD 1 hp`.
            if _NUMBER.match(line, position + 1) or token["after"].casefold() not in ("hp", "hit points"):
                position = token.start("after")
        elif start == value_start and token["label"] in ("D", "d") and not token["mark"]:
            continue  # A value, as in `TT D`.
        elif stat := stat_labelled(token["after"] or token["label"] or ""):
            opens_field = line[max(0, start - 2) : start].strip()[-1:] in ("", *",;|(.")
            if token["after"]:
                if opens_field or not in_prose:
                    yield _Label(
                        stat,
                        token["after"],
                        start,
                        token.end(),
                        depth,
                        token["number"] + (" attacks" if stat == "attacks" else ""),
                    )
            elif _is_label(stat, token, opens_field, in_prose):
                value_start, in_prose = token.end(), False
                yield _Label(stat, token["label"], start, token.end(), depth)


def _is_label(stat: str, token: re.Match[str], opens_field: bool, in_prose: bool) -> bool:
    spelling, line, end = token["label"], token.string, token.end()
    word = spelling.casefold()
    if word == "d":
        spaced = line[end - 1] in " :"
        return spaced and bool(_DAMAGE.match(line, end) or (opens_field and _NUMBER.match(line, end)))
    if stat == "armour" and not opens_field and _POINTS_NEXT.match(line, end):
        return False  # The end of a name, as in `Animated Armor: 3 HP`.
    if token["mark"] or "#" in word:
        return True
    if in_prose and not opens_field and word not in ("ac", "hd"):
        return False
    has_number = bool(_NUMBER.match(line, end))
    if word in ("at", "sa", "sd", "na", "ab"):
        return (spelling.isupper() or opens_field) and (has_number or word in ("sa", "sd"))
    if word in ("ac", "hd", "thac0"):
        return has_number or spelling.isupper() or opens_field
    if word in _ABBREVIATIONS:
        return has_number or opens_field or spelling.isupper() or stat != "aside"
    if stat == "save":
        return has_number or bool(_SAVE_CODE.match(line, end)) or (end == len(line) and opens_field)
    starts_well = opens_field and spelling[0].isupper()
    if token.start() == 0 and _REST_OF_NAME.match(line, end):
        return False
    return has_number or (starts_well and (stat in _ONLY_WORDS or " " in word or end == len(line)))


def _grouped(labels: list[_Label]) -> list[list[_Label]]:
    """Part the labels among creatures, dropping those that only occur within another stat's value."""
    groups: list[list[_Label]] = []
    seen: set[str] = set()
    for index, label in enumerate(labels):
        ahead = {other.stat for other in labels[index : index + 5] if other.depth == label.depth}
        is_whole = len(ahead & (OLD_SCHOOL | {"hp", "strength"})) > 1
        first = groups[-1][0] if groups else None
        if first is None or (is_whole and label.stat == first.stat and label.stat != "aside"):
            groups.append([label])
            seen = {label.stat}
        elif label.depth > first.depth and is_whole and not seen & OLD_SCHOOL:
            groups[-1], seen = [label], {label.stat}  # What came before was the text around a block.
        elif label.depth <= groups[-1][-1].depth and (label.stat not in seen or label.stat == "aside"):
            groups[-1].append(label)
            seen.add(label.stat)
    return groups


def _cut(text: str, is_last: bool) -> tuple[str, str]:
    """Part a value from what follows: the end of a sentence, or of the brackets round the whole block."""
    depth, last_comma = 0, len(text)
    for mark in re.finditer(r"[(\[)\];,]|(?<!\bvs)(?<!\bft)(?<!\be\.g)\.(?= |$)", text):
        if mark[0] in "([":
            depth += 1
        elif mark[0] in ")]" and depth:
            depth -= 1
        elif not depth and mark[0] in ";,":
            last_comma = mark.start()
        elif not depth:
            return text[: mark.start()], text[mark.end() :]
    return (text[:last_comma], text[last_comma + 1 :]) if is_last else (text, "")

"""A run's story as a referee would tell it, with every die shown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from tenfoot.dice.expression import as_plain
from tenfoot.dice.rolling import Rolled
from tenfoot.engines.events import Decided, Drawn, Event, Face, Said, Shown, Thrown, Words
from tenfoot.errors import listed
from tenfoot.program.values import Record, Value, spell
from tenfoot.questions.creatures import plural
from tenfoot.report.markup import Format, bold, escape, one_line
from tenfoot.report.rolls import faces


def story_lines(story: Sequence[Event], format: Format = "text") -> list[str]:
    """A line for each thing said. Throws that it does not itself show go in front of it."""
    to_tell = {
        part.thrown
        for event in story
        if isinstance(event, Said)
        for part in event.words
        if isinstance(part, Shown) and part.style == "dice"
    }
    lines: list[str] = []
    untold: list[Thrown] = []
    for event in story:
        if isinstance(event, Thrown):
            untold += [] if event in to_tell else [event]
            continue
        sentence = (
            _decision(event, format)
            if isinstance(event, Decided)
            else words_text(_faces_once(event.words, to_tell), format)
        )
        lines.append(" ".join([*_throws(untold, format), capitalised(sentence)]))
        untold = []
    return lines + list(_throws(untold, format))


def _faces_once(words: Words, to_tell: set[Thrown | None]) -> Words:
    """A throw that has been shown, such as a spell's damage, is only a number from then on."""
    once = tuple(
        p._replace(thrown=None) if isinstance(p, Shown) and p.thrown not in to_tell else p for p in words
    )
    to_tell -= {part.thrown for part in words if isinstance(part, Shown) and part.style == "dice"}
    return once


def words_text(words: Words, format: Format = "text") -> str:
    pieces = (_inline(part, format) if isinstance(part, str) else _shown(part, format) for part in words)
    return "".join(pieces).strip()


def value_text(value: Value) -> str:
    """A value in a sentence. Creatures of one kind are counted: "4 kobolds and ogre"."""
    if type(value) is not tuple:
        return spell(value)
    records = [item for item in value if isinstance(item, Record)]
    if not records:
        return ", ".join(map(spell, value)) or "none"
    counts = Counter(record.name for record in records)
    return listed(
        dict.fromkeys(str(r) if counts[r.name] == 1 else several(counts[r.name], r.name) for r in records)
    )


def purpose_of(face: Face) -> str:
    """Whose die is wanted, and what for: "Attack roll (orc; fighter 1): To hit fighter 1, needing 15"."""
    rule = capitalised(face.rule.replace("_", " ").strip())
    among = f" ({'; '.join(map(value_text, face.among))})" if face.among else ""
    detail = capitalised(words_text(face.label)) or face.into.replace("_", " ").strip()
    return one_line(f"{rule}{among}{': ' if detail else ''}{detail}")


def several(count: int, name: str) -> str:
    return f"{count} × {name}" if not name[-1].isalpha() else f"{count} {plural(name)}"


def capitalised(sentence: str) -> str:
    return sentence if re.match(r"d\d", sentence) else sentence[:1].upper() + sentence[1:]


def _inline(text: str, format: Format) -> str:
    # The letter in front keeps a sign from being escaped as if it opened a line.
    return escape(f"a{text}".replace("\n", " "), format)[1:]


def _shown(shown: Shown, format: Format) -> str:
    value, style = shown.value, shown.style
    if style == "dice" and shown.thrown:
        return _throw(shown.thrown, format)
    text = f"{value:+}" if style == "+" else value_text(value)
    if "|" in style:
        count = len(value) if isinstance(value, tuple) else value
        text += f" {style.split('|')[count != 1]}"
    return _inline(text, format)


def _decision(decided: Decided, format: Format) -> str:
    who, answer = (_inline(value_text(value), format) for value in (decided.question.who, decided.answer))
    return f"{who}: {words_text(decided.question.words, format)} {capitalised(answer)}."


def _throws(throws: Sequence[Thrown], format: Format) -> Iterator[str]:
    """Single dice under one label are shown together: "To hit: d20 [12] [3] [17]."."""
    for (label, die), alike in groupby(throws, lambda t: (words_text(t.label, format), _single_die(t))):
        if die:
            shown = f"{die} " + " ".join(f"[{bold(str(thrown.total), format)}]" for thrown in alike)
        else:
            shown = "; ".join(_throw(thrown, format) for thrown in alike)
        yield f"{capitalised(label)}: {shown}." if label else f"{shown}."


def _single_die(thrown: Thrown) -> str | None:
    match thrown.handfuls:
        case (Rolled(expression),) if (dice := as_plain(expression)) and (dice.count, dice.bonus) == (1, 0):
            return str(expression).removeprefix("1")
    return None


def _throw(thrown: Thrown, format: Format) -> str:
    if die := _single_die(thrown):
        return f"{die} [{bold(str(thrown.total), format)}]"
    handfuls = [
        f"{escape(one_line(str(h.dice)), format)} = {h.total}" if isinstance(h, Drawn) else faces(h, format)
        for h in thrown.handfuls
    ]
    total = bold(str(thrown.total), format)
    return handfuls[0] if len(handfuls) == 1 else f"({', '.join(handfuls) or 'no dice'}) = {total}"

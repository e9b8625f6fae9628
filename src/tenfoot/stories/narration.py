"""A run's story as a referee would tell it, with every die shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from tenfoot.casting.plurals import plural
from tenfoot.dice.expression import as_plain
from tenfoot.dice.present_rolls import faces
from tenfoot.dice.rolling import Rolled
from tenfoot.document.blocks import Span, text_of
from tenfoot.document.escaping import escape, one_line
from tenfoot.document.names import capitalised
from tenfoot.engines.events import Decided, Drawn, Event, Face, Folded, Picked, Said, Shown, Thrown, Words
from tenfoot.errors import listed
from tenfoot.program.values import Record, Value, spell

_LATEST = 4
"""How far back a sentence is taken to speak of a pick."""


def story_lines(story: Sequence[Event]) -> list[list[Span]]:
    """A line for each thing said. Throws and picks that it does not itself show go in front of it."""
    to_tell = {
        part.thrown
        for event in story
        if isinstance(event, Said)
        for part in event.words
        if isinstance(part, Shown) and part.style == "dice"
    }
    lines: list[list[Span]] = []
    untold: list[Thrown | Picked] = []
    for event in (each for each in story if not isinstance(each, Folded)):
        words = (
            event.label
            if isinstance(event, Thrown | Picked)
            else event.words
            if isinstance(event, Said)
            else ()
        )
        untold[-_LATEST:] = [each for each in untold[-_LATEST:] if not _is_named(each, words)]
        if isinstance(event, Thrown | Picked):
            untold += [] if event in to_tell else [event]
            continue
        sentence = (
            _decision(event) if isinstance(event, Decided) else _spoken(_faces_once(event.words, to_tell))
        )
        lines.append(_joined([*_by_chance(untold), _capitalised(sentence)], " "))
        untold = []
    return lines + list(_by_chance(untold))


def in_brief(story: Sequence[Event]) -> list[Event]:
    """Without what its rules tell only on request."""
    depths = accumulate((1 if each.opens else -1) if isinstance(each, Folded) else 0 for each in story)
    return [
        each for each, depth in zip(story, depths, strict=True) if not (depth or isinstance(each, Folded))
    ]


def _is_named(event: Thrown | Picked, words: Words) -> bool:
    """A target that is picked, and then named by the roll to hit it, is not announced twice."""
    if not isinstance(event, Picked) or event.label or not isinstance(event.items[0], Record):
        return False
    return all(any(isinstance(part, Shown) and part.value is item for part in words) for item in event.items)


def _by_chance(events: Sequence[Thrown | Picked]) -> Iterator[list[Span]]:
    for _, run in groupby(events, type):
        alike = list(run)
        yield from _throws([each for each in alike if isinstance(each, Thrown)])
        yield from (_pick(each) for each in alike if isinstance(each, Picked))


def _pick(picked: Picked) -> list[Span]:
    items = Span(one_line(", ".join(map(value_text, picked.items))), bold=True)
    label = _capitalised(_spoken(picked.label)) or [Span("Picked")]
    return [*label, Span(f", out of {picked.out_of}: "), items, Span(".")]


def _faces_once(words: Words, to_tell: set[Thrown | None]) -> Words:
    """A throw that has been shown, such as a spell's damage, is only a number from then on."""
    once = tuple(
        p._replace(thrown=None) if isinstance(p, Shown) and p.thrown not in to_tell else p for p in words
    )
    to_tell -= {part.thrown for part in words if isinstance(part, Shown) and part.style == "dice"}
    return once


def words_text(words: Words) -> str:
    return text_of(_spoken(words))


def _spoken(words: Words) -> list[Span]:
    said = [span for part in words for span in ([Span(part)] if isinstance(part, str) else _shown(part))]
    said = [span._replace(text=escape(span.text.replace("\n", " "))) for span in said if span.text]
    if said:
        said[0] = said[0]._replace(text=said[0].text.lstrip())
        said[-1] = said[-1]._replace(text=said[-1].text.rstrip())
    return said


def value_text(value: Value) -> str:
    """A value in a sentence. Creatures of one kind are counted: "4 kobolds and ogre"."""
    if type(value) is not tuple:
        return spell(value)
    records = [item for item in value if isinstance(item, Record)]
    if not records or len(records) < len(value):
        return (
            ", ".join(f"({value_text(each)})" if type(each) is tuple else spell(each) for each in value)
            or "none"
        )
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


def _capitalised(sentence: Sequence[Span]) -> list[Span]:
    return [*(first._replace(text=capitalised(first.text)) for first in sentence[:1]), *sentence[1:]]


def _joined(parts: Iterable[Sequence[Span]], joint: str) -> list[Span]:
    return [span for part in parts for span in (Span(joint), *part)][1:]


def _shown(shown: Shown) -> list[Span]:
    value, style = shown.value, shown.style
    if style == "dice" and shown.thrown:
        return _throw(shown.thrown)
    text = f"{value:+}" if style == "+" else value_text(value)
    if "|" in style:
        count = len(value) if isinstance(value, tuple) else value
        text += f" {style.split('|')[count != 1]}"
    return [Span(text)]


def _decision(decided: Decided) -> list[Span]:
    who, answer = value_text(decided.question.who), capitalised(value_text(decided.answer))
    return _spoken((f"{who}: ", *decided.question.words, f" {answer}."))


def _throws(throws: Sequence[Thrown]) -> Iterator[list[Span]]:
    """Single dice under one label are shown together: "To hit: d20 [12] [3] [17]."."""
    for (label, die), run in groupby(throws, lambda t: (_spoken(t.label), _single_die(t))):
        alike = list(run)
        shown = _singles(die, alike) if die else _joined(map(_throw, alike), "; ")
        yield [*_capitalised(label), *[Span(": ")] * bool(label), *shown, Span(".")]


def _singles(die: str, throws: Iterable[Thrown]) -> list[Span]:
    return [
        Span(f"{die} ["),
        *_joined(([Span(str(each.total), bold=True)] for each in throws), "] ["),
        Span("]"),
    ]


def _single_die(thrown: Thrown) -> str | None:
    match thrown.handfuls:
        case (Rolled(expression),) if (dice := as_plain(expression)) and (dice.count, dice.bonus) == (1, 0):
            return str(expression).removeprefix("1")
    return None


def _throw(thrown: Thrown) -> list[Span]:
    if die := _single_die(thrown):
        return _singles(die, [thrown])
    handfuls = [
        [Span(one_line(f"{h.dice} = {h.total}"))] if isinstance(h, Drawn) else faces(h)
        for h in thrown.handfuls
    ]
    if not thrown.is_summed:
        return _joined((each[:-2] for each in handfuls), ", ")
    if len(handfuls) == 1:
        return handfuls[0]
    return [
        Span("("),
        *(_joined(handfuls, ", ") or [Span("no dice")]),
        Span(") = "),
        Span(str(thrown.total), bold=True),
    ]

"""The small print of answers: how they were found, and what they rest on."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from tenfoot.casting.in_force import Rulings
from tenfoot.chances.odds import Odds
from tenfoot.chances.shares import lasted_text
from tenfoot.document.numerals import percent
from tenfoot.errors import listed
from tenfoot.notes import Note


def grounds(answers: Sequence[Odds], names: Sequence[str] = ("",), for_players: bool = False) -> list[Note]:
    """Of separate questions. Each thing is said once, naming its answers unless it holds for all."""
    owners: dict[Note, list[str]] = {}
    for name, odds in zip(names, answers, strict=True):
        for note in dict.fromkeys([_method(odds), *assumptions({name: [odds]}, for_players=for_players)]):
            owners.setdefault(note, []).append(name)
    return [
        note if len(whose) == len(names) else note.after(f"{listed(whose)}: ")
        for note, whose in owners.items()
    ]


def _method(odds: Odds) -> Note:
    if odds.method == "sampled":
        seed = "" if odds.seed is None else f", seed {odds.seed}"
        return Note(f"Sampled{_why(odds)}: {odds.total:,} runs{seed}. Ranges and ± are 95% intervals.")
    if odds.method == "bounded":
        left_out = Decimal(odds.unresolved.numerator) / odds.unresolved.denominator
        return Note(f"Bounded: an endless tail was cut, which leaves out a chance of {left_out:.1e}.")
    return Note("Exact.")


def _why(odds: Odds) -> str:
    return ", having too many states to solve" * any(note.kind == "why sampled" for note in odds.notes)


def methods(answers: Sequence[Odds], sampled_ones: str) -> Note:
    """How a series of like answers was found. `sampled_ones` says which were sampled, if only some were."""
    sampled = [odds for odds in answers if odds.method == "sampled"]
    cut = max((odds.unresolved for odds in answers), default=0)
    solved = (
        f"Bounded: endless tails were cut, each leaving out {float(cut):.1e} or less." if cut else "Exact."
    )
    if not sampled:
        return Note(solved)
    runs = _span([f"{end(odds.total for odds in sampled):,}" for end in (min, max)])
    effort = f"{runs} runs{' each' * (len(sampled) > 1)}, seed {sampled[0].seed}."
    if len(sampled) == len(answers):
        return Note(f"Sampled{_why(sampled[0])}: {effort}")
    return Note(
        f"Sampled{_why(sampled[0])}: {sampled_ones}, {effort} The rest: {solved[0].lower()}{solved[1:]}"
    )


def assumptions(
    answers: Mapping[str, Sequence[Odds]],
    unsaid: Collection[str] = (),
    for_players: bool = False,
    has_verdicts: bool = False,
) -> list[Note]:
    """What each named series of answers rests on. Nothing is said twice, nor of the `unsaid` house rules."""
    every = [odds for series in answers.values() for odds in series]
    first, *others = (Rulings.steady_in([odds.rulings for odds in series]) for series in answers.values())
    added: dict[Note, list[str]] = {}
    for name, rulings in zip(list(answers)[1:], others, strict=True):
        # A ruling that differs from the first's is the very thing that was tried.
        for note in rulings.only(rulings.keys() - first.keys()).notes(for_players):
            added.setdefault(note, []).append(name)
    return [
        *_still_going(every),
        *first.notes(for_players),
        *(note.after(f"For {listed(names)} alone. ") for note, names in added.items()),
        *decisions_assumed(decision for odds in every for decision in odds.decisions),
        *_in_play(every, unsaid),
        *(
            note
            for note in _other_notes(answers, has_verdicts)
            if not (for_players and note.kind == "caution")
        ),
    ]


def decisions_assumed(decisions: Iterable[str]) -> list[Note]:
    each = [decision.rstrip(".") for decision in dict.fromkeys(decisions)]
    return [Note(f"Assumed: {'. '.join(each)}.")] if each else []


def _in_play(answers: Sequence[Odds], unsaid: Collection[str] = ()) -> Iterator[Note]:
    shares: dict[str, list[Fraction]] = {}
    for odds in answers:
        for book in odds.house_rules:
            if book not in unsaid:
                shares.setdefault(odds.house_titles.get(book, book), []).append(odds.house_rules[book])
    for title, parts in shares.items():
        if any(parts):
            yield Note(
                f'"{title}" came into play in {_span([percent(min(parts)), percent(max(parts))])} of runs.'
            )


def _other_notes(answers: Mapping[str, Sequence[Odds]], has_verdicts: bool) -> Iterable[Note]:
    """A field that only one variant reads is what they are about, and a verdict speaks of its own book."""
    every = [odds for series in answers.values() for odds in series]
    kept: dict[str, Note] = {}
    for name, series in answers.items():
        for note in dict.fromkeys(note for odds in series for note in odds.notes):
            if note.kind == "why sampled":
                continue
            if note.kind not in ("idle field", "idle book") or _all_say(every, note):
                kept.setdefault(note.said, note)
            elif note.kind == "idle book" and not has_verdicts and _all_say(series, note):
                kept.setdefault(note.said, note.after(f"For {name} alone. "))
    return kept.values()


def _all_say(answers: Iterable[Odds], note: Note) -> bool:
    return all(any(other.said == note.said for other in odds.notes) for odds in answers)


def _still_going(answers: Iterable[Odds]) -> list[Note]:
    """One statement of what runs that were stopped mean for the figures, or none if there were none."""
    stopped = [(odds, odds.still_going) for odds in answers if odds.still_going]
    if not stopped:
        return []
    shortest = min((going.after for _, going in stopped), key=lambda after: (after.unit, after.length))
    said = f"Runs {lasted_text(shortest)} or more were stopped, and might yet have ended in any way."
    has_means = any(mean is not None for odds, _ in stopped for mean in odds.tallies.values())
    return [Note(said + " Means that are given are of the other runs." * has_means)]


def _span(ends: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys(ends))

"""A party's encounters as a document, and as figures for other programs."""

from typing import Any

from tenfoot.bench.encounters import MOST_MONSTERS, Encounter, Encounters, Meeting
from tenfoot.bench.present_ranking import in_play_notes, not_modelled
from tenfoot.chances.grounds import decisions_assumed
from tenfoot.document.blocks import Document, Grid
from tenfoot.document.escaping import one_line
from tenfoot.document.numerals import decimal
from tenfoot.document.spreadsheet import csv_text
from tenfoot.errors import listed
from tenfoot.notes import Note

_FIGURES = ("monsters", "defeat", "low", "high", "deaths", "lost", "runs")


def present_encounters(found: Encounters) -> Document:
    rated = [each for each in found.encounters if not each.unrated]
    meetings = [meeting for each in rated for meeting in (each.within, each.beyond) if meeting]
    near = [
        each.defeat.margin for each in meetings if abs(each.defeat.value - found.danger) <= each.defeat.margin
    ]
    defeats = listed((f'"{outcome}"' for outcome in found.defeats), "or")
    any_lost = any(each.within and each.within.lost for each in rated)
    fates = ["Deaths", *["Lost alive"] * any_lost]
    is_cut_short = any(
        each.within and not each.beyond and each.within.monsters < MOST_MONSTERS for each in rated
    )
    notes = [
        Note(f"Sampled: {found.runs:,} fights, seed {found.seed}. ± is a 95% interval."),
        *[Note(f"A defeat is {defeats}.")] * bool(found.defeats),
        Note(f"{'Deaths and the lost' if any_lost else 'Deaths'} are the party's, on average."),
        *[Note('Where "or more" comes early, larger fights were too long to finish.')] * is_cut_short,
        *[Note("~ marks a number that more runs might move by one.")] * bool(near),
        *(
            Note(f"{one_line(each.name)} is left out: {each.unrated}.")
            for each in found.encounters
            if each.unrated
        ),
        *found.rulings.notes(),
        *decisions_assumed(found.decisions),
        *in_play_notes(found.house_rules),
        *map(Note, found.losses),
    ]
    header = ["Monster", "How many", "Defeat", *fates, "Defeat with one more"]
    danger = f"at most {decimal(found.danger * 100)}% chance of defeat"
    return Document(
        f"How many monsters {found.party} can meet with {danger}, in {found.game}",
        [
            Grid([header], [_row(each, found, any_lost) for each in rated], "<>"),
            *not_modelled({each.name: each.not_modelled for each in rated}),
        ],
        notes,
    )


def _row(each: Encounter, found: Encounters, with_lost: bool) -> list[str]:
    within, beyond = each.within, each.beyond
    is_close = any(end and end.defeat.low <= found.danger <= end.defeat.high for end in (within, beyond))
    count = f"{within.monsters}{' or more' * (beyond is None)}" if within else "none"
    return [
        one_line(each.name) + " *" * bool(each.not_modelled),
        "~" * is_close + count,
        _defeat(within),
        f"{within.deaths:.1f}" if within else "",
        *[f"{within.lost:.1f}" if within else ""] * with_lost,
        _defeat(beyond),
    ]


def _defeat(meeting: Meeting | None) -> str:
    return f"{float(meeting.defeat.value):.1%} ± {meeting.defeat.margin * 100:.1f}" if meeting else ""


def _figures(meeting: Meeting | None) -> list[float | None]:
    if meeting is None:
        return [None] * len(_FIGURES)
    defeat = meeting.defeat
    chances = float(defeat.value), defeat.low, defeat.high
    return [meeting.monsters, *chances, meeting.deaths, meeting.lost, meeting.runs]


def encounters_json(found: Encounters) -> list[dict[str, Any]]:
    def end(meeting: Meeting | None) -> dict[str, float | None] | None:
        return dict(zip(_FIGURES, _figures(meeting), strict=True)) if meeting else None

    return [
        {
            "name": each.name,
            "within": end(each.within),
            "beyond": end(each.beyond),
            "method": "sampled",
            "seed": found.seed,
            "rulings": dict(found.rulings),
            "not_modelled": list(each.not_modelled),
            "unrated": each.unrated,
        }
        for each in found.encounters
    ]


def encounters_csv(found: Encounters) -> str:
    header = ["name", *_FIGURES, *(f"one more: {name}" for name in _FIGURES), "method", "seed", "unrated"]
    rows = (
        [each.name, *_figures(each.within), *_figures(each.beyond), "sampled", found.seed, each.unrated]
        for each in found.encounters
    )
    return csv_text([header, *rows])

"""The words around a creature's stats, parted into notes. Nothing in a note is ever read as a stat."""

import re

from tenfoot.bestiary.blocks import Ability
from tenfoot.bestiary.entries import Entry
from tenfoot.bestiary.markup import split_outside_brackets, trimmed
from tenfoot.bestiary.vocabulary import COMMA, CONDITION, FULL_STOP

DESCRIPTION = "anything in its description"
HEADED = re.compile(r"([^\W\d][^:.]{1,60}): (?=\S)")

_MOST_WORDS_IN_A_REMARK = 14
# In "immune to sleep, charm and hold" and "if both hit, 2d8" a comma ends nothing.
_UNFINISHED = re.compile(
    rf"(?i)^{CONDITION}[^,]*$|\b(?:to|by|from|against|vs\.?|casts?|immune|spells?:)"
    r"(?: (?!and |or |hit)[a-z-]+,?)+$"
)


def notes_listed(text: str, commas_part: bool = True) -> list[Ability]:
    """A note for each clause of a list, such as follows `Special:`."""
    clauses: list[str] = []
    for part in split_outside_brackets(text, rf"(?i)[;|]|{FULL_STOP}"):
        start = len(clauses)
        for item in split_outside_brackets(part, COMMA) if commas_part else [part]:
            is_short = len(item.split()) <= 3 or re.match(CONDITION, clauses[-1] if clauses else "")
            if clauses[start:] and is_short and len(clauses[-1]) < 200 and _UNFINISHED.search(clauses[-1]):
                clauses[-1] += f", {item}"
            else:
                clauses.append(item)
    words = (trimmed(clause) for clause in clauses)
    return [Ability.listed(each) for each in words if not re.fullmatch(r"(?i)\W*|none|nil|n/a", each)]


def take_prose(text: str, entry: Entry, is_one_note: bool = False) -> None:
    """`Heading: words` is a note, and so are brief remarks. Longer prose is description."""
    for passage in [text] if is_one_note else re.split(r"(?<=\. )(?=[^\W\d][^:.]{1,30}: )", text):
        sentences = [len(sentence.split()) for sentence in re.split("[.;] ", passage)]
        is_brief = max(sentences) <= (7 if ". " in passage else _MOST_WORDS_IN_A_REMARK)
        if re.match(r"(?i)\W*see [^.]*\.?$", passage):
            continue
        if headed := HEADED.match(passage):
            detail = passage[headed.end() :].strip()
            entry.abilities += (Ability(words.strip(), detail=detail) for words in headed[1].split(";"))
        elif is_brief and not re.match(r"(?i)\W*(?:an?|the|these|this) ", passage):
            entry.abilities += notes_listed(passage)
        else:
            entry.left_out.append(DESCRIPTION)


def with_shared_notes(entry: Entry) -> list[Ability]:
    """Where a creature and its family have the same heading, the family's words follow its own."""
    shared = {note.words.casefold(): note for note in entry.shared_notes}
    notes = []
    for note in entry.abilities:
        if note.role == "note" and (same := shared.pop(note.words.casefold(), None)):
            own = re.sub(r"(?i)see main entry\.?", "", note.detail)
            note = Ability(note.words, detail=f"{own} {same.detail}".strip())
        notes.append(note)
    return [*notes, *shared.values()]

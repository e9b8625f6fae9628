"""Cutting a line into labelled stats and notes, before any of it is read. No word is dropped.

Many labels are also ordinary words ("save or die", "heals 3 hp"), so a line is taken a clause at a time. A
clause gives stats only if it opens with one. Any other clause is a note, whatever numbers it holds. Once the
notes have begun, a stat must also fill its clause. Brackets are blanked first, so they hold no stats.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tenfoot.bestiary.entries import ATTACK_LINES, CORE, ODD_SCORES, SPELLINGS, UNLABELLED, stat_labelled
from tenfoot.bestiary.markup import masked
from tenfoot.bestiary.vocabulary import AMOUNT, BLOW, COMMA, DICE, FULL_STOP, NO_BLOW, PROSE, UNIT, has

_SPELLINGS = sorted(", ".join(SPELLINGS.values()).split(", "), key=len, reverse=True)
# Trying every label at every figure and sign would take most of the time that a line takes.
_LABEL = rf"(?=[a-z#%])(?:{'|'.join(_SPELLINGS)})(?![a-z_])".replace(" ", r"\.?[ _]").replace("|#", "|# ?")
_SCORE = r"(?:hp|hd|armou?r|str|dex|wil|will|cha|hit points|hit dice)\b"
_OPENING = re.compile(
    rf"(?i)(?<![\w+/.'-])(?:(?!will [-+]|(?<=[\d)] )(?-i:D)\d\d?(?![^ ,;.]))"
    rf"(?P<label>{_LABEL})\.?(?P<colon> ?[:=])? ?"
    rf"|(?:\d{{1,3}}(?:[+/-]\d\d?)?|½)\*{{0,4}} ?(?P<after>{_SCORE})(?! ?[:=/]| ?\d(?!\d?d\d)| {PROSE})"
    r"|(?P<save>(?:f|cl?|mu?|th?|e|h|dw|(?<=[\d)] )(?-i:D))\d\d?|n[hm])(?![^ ,;.]))"
)
_RUN_OF_SCORES = re.compile(rf"(?i)\b(?:\d{{1,3}} ?{_SCORE} ){{2,6}}\d{{1,3}} ?{_SCORE}(?! ?\d)")
_NUMBER = re.compile(r"(?i)[-+]?\d|[½¼?]|d\d")
_SAVES_AS = re.compile(
    r"(?i)[a-z]{1,2} ?\d|n[hm]\b|fighter|cleric|magic|thief|dwarf|elf|halfling|normal|class"
)

_WORDS = rf"(?:(?!{PROSE})[a-z'-]+\b ?){{1,3}}"
_DAMAGE = rf"(?>{AMOUNT})(?!{UNIT}| ?hp|/r| (?!{_LABEL}){PROSE})"
_SURE_ATTACK = (
    rf"\[?(?:{_DAMAGE}(?! (?!or\b|and\b|plus\b|x|{BLOW}|{_LABEL}|[a-z]+\d)[a-z])"
    rf"|\d\d? ?[x*@] ?[a-z\d]|\d\d? attacks"
    rf"|(?:\d\d? )?(?:[a-z]+ )??{BLOW}(?= ?(?:$|[(/,+]|d?\d|or )))|{_WORDS}\(d\d|\d+d$"
)
_ATTACK_IN_NOTES = re.compile(f"(?i){_SURE_ATTACK}")
_ATTACK = re.compile(
    rf"(?i){_SURE_ATTACK}|{_DAMAGE}"
    rf"|(?:\d\d? )?(?:{_WORDS}(?:\({DICE}|(?<!s )(?={DICE}){_DAMAGE})|{NO_BLOW} ?\()"
)

_GAP = re.compile(r"[ ,;|.]*")
_STRONG_MARK = re.compile(rf"(?i)[;|]|{FULL_STOP}|$")
_ANY_MARK = re.compile(rf"{_STRONG_MARK.pattern}|{COMMA}")
_BREAK_IN_A_VALUE = re.compile(rf"{COMMA} ?|(?:(?<=[\d)\]'\"*½])|(?<=hp)|(?<=\b[A-Z])) ")
# As in `hp 4, 3, 5`, `AC 7, or 5`, `SV Fort +1, Ref +1` and `MV 30', fly 60'`.
_MORE_NUMBERS = re.compile(r"(?i)(?:or |and )?[^a-z,]+(?: each)?(?:,|$)")
_MORE_PAIRS = re.compile(r"(?i)[a-z]{1,9}:? ?[-+]?\d{1,3}(?:'| ft\.?)?(?: ?\(\0*\))?(?:,|$)")
_TWO_STATS = r"\b(?:(?:ac|hd)[: ]*-?\d[^.]{0,60}?\b(?:ac|hd)[: ]*-?\d|\d+ ?hp\b[^.]{0,30}?\bstr\b)"
_NEXT_CREATURE = {
    ".": re.compile(rf"(?i)[^.]{{0,200}}?{_TWO_STATS}"),
    ";": re.compile(rf"(?i)(?:\d+ |(?![a-z]+s )){_WORDS}:? ?{_TWO_STATS}"),
}


class Piece(NamedTuple):
    stat: str
    label: str
    value: str


@dataclass
class Cut:
    """One creature's part of a line."""

    before: str
    pieces: list[Piece] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """The clauses among the stats that are none of them, each with the mark before it."""
    after: list[str] = field(default_factory=list)
    """Likewise, from the first full stop on."""

    def stats(self) -> set[str]:
        return {piece.stat for piece in self.pieces} - {"aside"}


def cut_line(line: str) -> list[Cut]:
    """A paragraph may hold several creatures, each perhaps in brackets."""
    line = _RUN_OF_SCORES.sub(lambda run: re.sub(r"(?<=[A-Za-z]) (?=\d)", ", ", run[0]), line)
    line = re.sub(rf"(?i)(?<=[,;] )(\d\d? attacks?):? (?={AMOUNT})", r"\1, ", line)
    cutter = _Cutter(line)
    cuts = cutter.cuts()
    if cuts and (not cuts[0].before or len(cuts[0].pieces) > 1):
        return cuts
    bracketed, done = [], 0
    for inside in re.finditer(r"\0{8,}", cutter.outside):
        for cut in _Cutter(line[inside.start() : inside.end()]).cuts():
            if len(cut.pieces) > 1:
                cut.before, done = line[done : inside.start()] + cut.before, inside.end() + 1
                bracketed.append(cut)
    for cut in bracketed[-1:]:
        cut.after.append(line[done:])
    return bracketed or cuts


class _Cutter:
    def __init__(self, line: str) -> None:
        self.line, self.outside = line, masked(line)
        self.position = 0

    def cuts(self) -> list[Cut]:
        cuts = []
        while first := next(
            filter(self._begins_a_block, _OPENING.finditer(self.outside, self.position)), None
        ):
            cuts.append(Cut(self.line[self.position : first.start()]))
            self.position = first.start()
            self._fill(cuts[-1])
        return cuts

    def _begins_a_block(self, opening: re.Match[str]) -> bool:
        """A name may hold a label, as in `Speed Demon HD 3` or `Living Armor: 3 HP`."""
        stat, label, ahead = (
            _stat_of(opening),
            opening["label"],
            self.outside[opening.end() : opening.end() + 50],
        )
        if not label or (stat == "armour" and re.match(r"(?i)\d+ ?hp\b(?! ?\d+(?:,|$))", ahead)):
            return bool(opening["after"])
        if opening.start() == 0:
            is_a_name = not opening["colon"] and re.match(r"(?i)[a-z' -]+[:,]? (?:ac|hd) ?\d", ahead)
            return _has_its_value(opening, opens_clause=True) and not is_a_name
        leads = stat in CORE | ODD_SCORES | {"initiative"} or label.isupper()
        return label == "AL" or (leads and bool(_NUMBER.match(ahead)))

    def _fill(self, cut: Cut) -> None:
        """Take clauses until the line ends or another creature begins."""
        usual_mark, in_notes, seen = "", False, set[str]()
        while (start := _GAP.match(self.outside, self.position).end()) < len(self.line):  # type: ignore[union-attr]
            mark = self.line[self.position : start].strip()[:1]
            if seen & CORE and mark in _NEXT_CREATURE and _NEXT_CREATURE[mark].match(self.outside, start):
                self.position = start
                return
            usual_mark = mark if len(cut.pieces) == 1 and not in_notes else usual_mark
            # After stats parted by spaces or commas, a semicolon sets off the notes.
            in_notes |= mark == "." or (mark == ";" != usual_mark)
            may_be_a_stat = not in_notes or mark in (";", ".", "|") or (mark == usual_mark and not cut.after)
            follows_a_stat = not cut.notes and not cut.after and mark != "."
            if piece := self._piece(start, seen, in_notes) if may_be_a_stat or follows_a_stat else None:
                if piece.stat == UNLABELLED and cut.pieces[-1].stat in ATTACK_LINES and follows_a_stat:
                    last = cut.pieces.pop()  # `Att claw (1d4); bite (1d6)`
                    piece = last._replace(value=f"{last.value}; {piece.value}")
                cut.pieces.append(piece)
                seen |= {piece.stat} - {"aside", "special"}
                in_notes |= piece.stat == "special"
            else:
                self.position = _ANY_MARK.search(self.outside, start + 1).start()  # type: ignore[union-attr]
                clause = self.line[start : self.position]
                (cut.after if cut.after or mark == "." else cut.notes).append(f"{mark} {clause}")
                in_notes |= " " in clause
        self.position = len(self.line)

    def _piece(self, start: int, seen: set[str], in_notes: bool) -> Piece | None:
        """Take the stat that starts here, if one does."""
        opening = _OPENING.match(self.outside, start)
        if (
            opening
            and _stat_of(opening) not in seen
            and (not seen or _has_its_value(opening, opens_clause=True))
        ):
            stat, label = _stat_of(opening), opening["label"] or opening["after"] or ""
            start = opening.end() if opening["label"] else start
        elif UNLABELLED not in seen and (_ATTACK_IN_NOTES if in_notes else _ATTACK).match(self.line, start):
            opening, stat, label = None, UNLABELLED, ""
        else:
            return None
        end = self._end_of_value(stat, start, seen | {stat} - {"aside"}, in_notes)
        value = self.line[start:end].strip(" ,")
        if opening and opening["after"]:
            value = re.sub(rf" ?{label}\b", "", value, count=1)
        if in_notes and (bool(opening and opening["after"]) or not _is_all_value(stat, label, masked(value))):
            return None
        self.position = start + len(self.line[start:end].rstrip(" ,"))
        return Piece(stat, label, value)

    def _end_of_value(self, stat: str, start: int, seen: set[str], in_notes: bool) -> int:
        if stat == "special":
            return _ANY_MARK.search(self.outside, start).start()  # type: ignore[union-attr]
        limit = _STRONG_MARK.search(self.outside, start, start + 1000).start()  # type: ignore[union-attr]
        for opening in _OPENING.finditer(self.outside, start + (stat in ("aside", "save")), limit):
            if _stat_of(opening) not in seen and _ends_a_value(
                opening, self.outside[start : opening.start()]
            ):
                limit = opening.start()
                break
            again = _OPENING.match(self.outside, opening.start("after"), limit) if opening["after"] else None
            if (
                again
                and _has_its_value(again, opens_clause=False)
                and _NUMBER.match(self.outside, again.end(), limit)
            ):
                limit = again.start()
                break
        if stat in ATTACK_LINES or (stat == "aside" and not seen and self.line[limit:][:1] in ";|."):
            return limit
        for gap in _BREAK_IN_A_VALUE.finditer(self.outside, start, limit):
            ahead = self.outside[gap.end() : limit].rstrip()
            if "," in gap[0]:
                if not _MORE_NUMBERS.match(ahead) and not (
                    stat in ("save", "move") and _MORE_PAIRS.match(ahead)
                ):
                    return gap.start()
            elif (_ATTACK_IN_NOTES if in_notes else _ATTACK).match(self.line, gap.end(), limit):
                return gap.start()
            elif re.match(r"(?!or |to )[a-z]{2}", ahead):
                mark = None if stat == "aside" else _ANY_MARK.search(self.outside, gap.end(), limit)
                return (mark or gap).start()
        return limit


def _stat_of(opening: re.Match[str]) -> str:
    return "save" if opening["save"] else stat_labelled(opening["label"] or opening["after"]) or "aside"


def _ends_a_value(opening: re.Match[str], value: str) -> bool:
    """Whether a label starts the next stat, or is only a word of this one."""
    if opening["colon"] or not value:
        return bool(opening["colon"])
    if value.rstrip().endswith(","):
        is_a_remark = opening[0].islower() and has(PROSE, opening.string[opening.end() :][:30].split(",")[0])
        return _has_its_value(opening, opens_clause=True) and not is_a_remark
    if opening["after"]:
        return not value[-2:-1].isalpha()
    clause = value.rpartition(",")[2]
    is_in_a_sentence = has(rf"{PROSE}(?! weapon| \d)" if opening[0].islower() else f"{PROSE} $", clause)
    return (
        _has_its_value(opening, opens_clause=False)
        and not is_in_a_sentence
        and not re.match(r" [a-z]+s $", clause)
    )


def _has_its_value(opening: re.Match[str], opens_clause: bool) -> bool:
    label, value = opening["label"], opening.string[opening.end() : opening.end() + 40]
    if not label or opening["colon"] or "#" in label:
        return True
    if label in "dD":
        return opening[0].endswith(" ") and bool(
            re.match(rf"(?i){AMOUNT}|(?:by )?weapon|\d+(?:[,;]| ?hp|$)", value)
        )
    if _NUMBER.match(value):
        return opens_clause or label not in ("at", "sa", "sd", "sp", "na", "ab", "act")
    if label.isupper() or (_stat_of(opening) == "save" and _SAVES_AS.match(value)):
        return opens_clause or len(label) <= 4
    if re.match(rf"{PROSE}(?! weapon)", value) or label.casefold() in ("at", "act", "will"):
        return False
    takes_words = (
        _stat_of(opening) in (*ATTACK_LINES, "special", "aside") or " " in label or not value[:1].islower()
    )
    return label.casefold() in ("att", "atk", "dmg", "sv") or (
        opens_clause and label[0].isupper() and takes_words
    )


def _is_all_value(stat: str, label: str, value: str) -> bool:
    if stat in ("special", "aside"):
        return stat == "special" or not label.islower()
    if stat in ATTACK_LINES or (stat in ("save", "move") and not label.islower()):
        return bool(value) and not has(rf"{PROSE}(?! weapon)", value)
    return bool(value) and not has(r"(?!or \d|to \d|hp\b|ft\b|each\b)[a-z]{2}|/r", value)

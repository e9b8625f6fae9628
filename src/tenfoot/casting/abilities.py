"""Turns what a stat block says into the traits of its game, by the words that each trait declares."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tenfoot.bestiary.blocks import Ability, StatBlock
from tenfoot.cache import mark_after, remembered
from tenfoot.casting.phrases import DICE, NUMBER, STOP, Found, Words, find, stemmed, words_in
from tenfoot.casting.typed import as_name, read_value
from tenfoot.errors import TenfootError
from tenfoot.program.rulebook import Feature, Program, Setting
from tenfoot.program.types import BOOL
from tenfoot.program.values import Value

_FILLER = """a ac all also an and any are as at attack based be by can cause damage do each effect for from
full has have hit hp if in inflict is it its make may must of on only or per point round save spell take the
their them they to touch turn up versus weapon when while with x"""
_DENIALS = "no not never cannot unless without except"


@dataclass
class Understood:
    fields: dict[str, Value] = field(default_factory=dict)
    sources: dict[str, list[str]] = field(default_factory=dict)
    """For each trait, the words that gave it."""
    left_out: list[str] = field(default_factory=list)
    unknown_attacks: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)


class _Claim(NamedTuple):
    """A phrase that was found: a trait's own, one of its fields', or colour, which has no trait."""

    trait: Feature | None
    setting: Setting | None
    found: Found


class _Reading(NamedTuple):
    claims: tuple[_Claim, ...]
    words: Words
    is_whole: bool

    @property
    def traits(self) -> list[Feature]:
        return list(dict.fromkeys(claim.trait for claim in self.claims if claim.trait))


def understand(program: Program, block: StatBlock | None) -> Understood:
    return _understood(program, block.abilities if block else ())


@lru_cache(maxsize=1024)
def _understood(program: Program, abilities: tuple[Ability, ...]) -> Understood:
    if not abilities:
        return Understood()
    return remembered(
        "read", mark_after(program.mark, abilities), lambda: _glossary(program).understand(abilities)
    )


def traits_meant(program: Program, text: str) -> Understood | None:
    """What words typed after a creature's name give it, if all of them are understood."""
    understood = _glossary(program).understand([Ability(text)])
    return understood if understood.fields and not understood.left_out else None


def mentions(program: Program, text: str, typed: str) -> bool:
    glossary = _glossary(program)
    return set() < set(glossary.words(typed)) <= set(glossary.words(text))


@lru_cache(maxsize=16)
def _glossary(program: Program) -> "_Glossary":
    return remembered("read", mark_after(program.mark, "glossary"), lambda: _Glossary(program))


class _Glossary:
    def __init__(self, program: Program) -> None:
        self.same_words = stemmed(program.vocabulary.same_words)
        self.settings = program.classes.get(program.creature_class or "", {})
        traits = [feature for feature in program.features if feature.kind == "trait"]
        self.trait_fields = {
            name: owner.name
            for name, owner in program.feature_of.items()
            if owner.kind == "trait" and name != owner.name and not name.startswith("_")
        }
        named = [(trait, text) for trait in traits for text in trait.words]
        self.phrases = [
            (trait, words)
            for trait, text in (*named, *((None, text) for text in program.vocabulary.colour))
            if (words := self.words(text))
        ]
        self.filler, self.denials = set(self.words(_FILLER)), set(self.words(_DENIALS))

    def words(self, text: str) -> Words:
        return words_in(text, self.same_words)

    def understand(self, abilities: Sequence[Ability]) -> Understood:
        understood = Understood()
        notes = {note: self._read(note) for note in abilities if note.role == "note"}
        for ability in abilities:
            if ability.role == "note" and not ability.detail and (own := self._field_named(ability.words)):
                understood.fields.update(own)
                continue
            reading = notes.get(ability) or self._read(ability)
            if ability.role == "note":
                understood.left_out += [] if reading.is_whole else [ability.words]
                self._take(reading, ability, understood)
            else:
                self._take_attack(ability, reading, notes, understood)
        return understood

    def _field_named(self, words: str) -> dict[str, Value]:
        """A trait's field by its own name, as a handout prints it: "spares elves", "Breath kind acid"."""
        if (flag := as_name(words)) in self.trait_fields and self.settings[flag].type == BOOL:
            return {self.trait_fields[flag]: True, flag: True}
        label, _, text = words.rpartition(" ")
        if (name := as_name(label)) in self.trait_fields and self.settings[name].type != BOOL:
            with suppress(TenfootError):
                return {self.trait_fields[name]: True, name: read_value(text, self.settings[name].type, name)}
        return {}

    def _take_attack(
        self, attack: Ability, own: _Reading, notes: dict[Ability, _Reading], understood: Understood
    ) -> None:
        """A note that bears the attack's name says more of it than its own word does."""
        said = set(own.words)
        known = {note: reading for note, reading in notes.items() if reading.claims}
        named = (reading for note, reading in known.items() if set(self.words(note.words)) <= said)
        fitting = [t for t in own.traits if attack.role == "attack" or _suits(t, attack)]
        if explained := max(named, key=lambda r: max(len(c.found.places) for c in r.claims), default=None):
            fitting = explained.traits
        elif not fitting:
            explained = next(
                (r for r in known.values() if any(said <= _named_by(c, r) for c in r.claims)), None
            )
        if not explained and not fitting:
            if attack.role == "choice":
                understood.assumed.append(f'It does not use its other choice, "{attack.words}".')
            elif not own.claims or own.traits or not own.is_whole:
                understood.unknown_attacks.append(attack.words)
            return
        self._take(
            own._replace(claims=tuple(c for c in own.claims if c.trait in fitting)), attack, understood
        )
        understood.left_out += [] if explained or own.is_whole or attack.role == "choice" else [attack.words]
        for trait in fitting:
            understood.sources.setdefault(trait.name, []).append(attack.words)
            if trait.blows and attack.blows:
                earlier = understood.fields.get(trait.blows, ())
                assert isinstance(earlier, tuple)
                understood.fields[trait.blows] = (*earlier, *(place + 1 for place in attack.blows))

    def _take(self, reading: _Reading, ability: Ability, understood: Understood) -> None:
        """The first to speak of a number stands, and lists are joined."""
        for trait, setting, found in reading.claims:
            if trait and not setting:
                understood.fields[trait.name] = True
                understood.sources.setdefault(trait.name, []).append(ability.words)
            elif setting:
                value, earlier = self._value(setting, found), understood.fields.get(setting.name)
                if setting.type.kind == "list" and isinstance(value, tuple) and isinstance(earlier, tuple):
                    understood.fields[setting.name] = tuple(dict.fromkeys((*earlier, *value)))
                understood.fields.setdefault(setting.name, value)

    def _read(self, ability: Ability) -> _Reading:
        """A phrase must start in the heading, and gives way to any longer phrase that has all its words."""
        heading = self.words(ability.words)
        words = heading + self.words(ability.detail)
        claims = [
            _Claim(trait, None, found)
            for trait, phrase in self.phrases
            for found in find(phrase, words, f"{DICE}|{NUMBER}", across_stops=True)
            if min(found.places, default=len(heading)) < len(heading)
        ]
        for trait in dict.fromkeys(claim.trait for claim in claims if claim.trait):
            claims += self._numbers(trait, words)
        strongest = [claim for claim in claims if not any(_outdoes(other, claim) for other in claims)]
        claims = [claim for claim in claims if not any(_outdoes(other, claim) for other in strongest)]
        claims = [claim for claim in claims if self._stands(claim.trait, claims)]
        covered = {place for claim in claims for place in claim.found.covers}
        rest = [word for place, word in enumerate(heading) if place not in covered and self._matters(word)]
        if self.denials.intersection(rest) or len(rest) >= len(covered):
            claims = []
        return _Reading(tuple(claims), words, bool(claims) and not rest)

    def _numbers(self, trait: Feature, words: Words) -> Iterable[_Claim]:
        for setting in (self.settings[name] for name in trait.fields if name in self.settings):
            is_list = setting.type.kind == "list"
            for phrase in filter(None, map(self.words, setting.words)):
                for found in find(phrase, words, self._slot(setting), many=is_list):
                    if self._value(setting, found) is not None:
                        yield _Claim(trait, setting, found)

    def _stands(self, trait: Feature | None, claims: Sequence[_Claim]) -> bool:
        """A trait needs words of its own, and a list that starts empty needs filling: "immune" to what?"""
        if trait is None:
            return True
        said = {claim.setting and claim.setting.name for claim in claims if claim.trait == trait}
        lists = (
            name for name in trait.fields if self.settings[name].words and self.settings[name].default == ()
        )
        return said >= {None, *lists}

    def _matters(self, word: str) -> bool:
        return word not in self.filler and word != STOP and not re.fullmatch(f"{DICE}|{NUMBER}", word)

    def _slot(self, setting: Setting) -> str:
        if choices := self._choices(setting):
            return "|".join(map(re.escape, choices))
        kind = (setting.type.item if setting.type.kind == "list" else setting.type).kind
        return {"int": NUMBER, "dice": DICE}.get(kind, f"{DICE}|{NUMBER}")

    def _choices(self, setting: Setting) -> dict[str, str]:
        choices = (setting.type.item if setting.type.kind == "list" else setting.type).choices or ()
        return {" ".join(self.words(choice)): choice for choice in choices}

    def _value(self, setting: Setting, found: Found) -> Value:
        if setting.type.kind == "bool":
            return True
        texts = dict.fromkeys(self._choices(setting).get(word, word) for word in found.values)
        try:
            return read_value("/".join(texts), setting.type, setting.name)
        except TenfootError:
            return None


def _suits(trait: Feature, attack: Ability) -> bool:
    """A choice that is not made carries no poison. And a "slow" bite does not make a slow biter."""
    return bool(trait.blows or trait.fields) if attack.role == "rider" else not trait.blows


def _outdoes(other: _Claim, claim: _Claim) -> bool:
    """Colour that ends in a gap takes what follows it too: to "hate blink dogs" is not to blink."""
    places, others = claim.found.places, other.found.places
    follows = other.trait is None and min(places) > max(others) and places < other.found.covers
    return other.trait != claim.trait and (places < others or follows)


def _named_by(claim: _Claim, reading: _Reading) -> set[str]:
    return set() if claim.setting else {reading.words[place] for place in claim.found.places}

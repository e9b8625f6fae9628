"""Reads what is typed in brackets after a creature's name: `(knife, hp=3, no paralysis)`."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from tenfoot.casting.abilities import Understood, mentions, traits_meant
from tenfoot.casting.plurals import singulars
from tenfoot.casting.rulings import house_rule_with
from tenfoot.casting.typed import as_name, matching, reach_of, read_setting, read_value
from tenfoot.errors import TenfootError, listed, unknown
from tenfoot.program.dice_values import Dice
from tenfoot.program.rulebook import Program, Setting
from tenfoot.program.types import BOOL, DICE, list_of
from tenfoot.program.values import Value, spell
from tenfoot.remedies import AddBook

_LONGEST_NAME = 80


class Changes(NamedTuple):
    fields: dict[str, Value]
    dismissed: tuple[str, ...] = ()
    """The abilities that no book understands, and that are left out on purpose."""
    dice: Mapping[str, Dice] = {}
    """The fields that are to be rolled. Meanwhile each holds the most that it could."""
    name: str = ""

    def rolled(self, throw: Callable[[Dice], int]) -> "Changes":
        return self._replace(
            fields=self.fields | {name: throw(dice) for name, dice in self.dice.items()}, dice={}
        )


def read_changes(
    bracketed: str, program: Program, of_class: str, own: Understood, ignored: Collection[str]
) -> Changes:
    """`own` is what its stat block gives the creature, and `ignored` the fields of another variant."""
    settings = program.classes[of_class]
    fields: dict[str, Value] = {}
    dismissed: list[str] = []
    dice: dict[str, Dice] = {}
    called = ""
    inside = re.sub(r"\)\s*\(", ",", bracketed.strip())[1:-1]
    for part in filter(str.strip, re.split(r",(?![^{(]*[})])", inside)):
        typed, equals, text = (piece.strip() for piece in part.partition("="))
        denied = None if equals else re.fullmatch(r"(?i)(?:not?|without)\s+(.+)", typed)
        if not matching(typed, known := [*settings, *ignored]):
            typed = next((each for each in singulars(as_name(typed)) if each in known), typed)
        if (
            (name := matching(typed, settings))
            and settings[name].type.kind == "int"
            and re.search(r"(?i)d[\d%]", text)
        ):
            dice[name], fields[name] = _to_be_rolled(settings[name], text)
        elif name:
            fields[name] = _value(settings[name], text if equals else None)
            dice.pop(name, None)
        elif equals and as_name(typed) == "name":
            called = _own_name(text)
        elif denied:
            strange = [w for w in (*own.unknown_attacks, *own.left_out) if mentions(program, w, denied[1])]
            taken_away = _taken_away(denied[1], program, settings, own)
            if not (strange or taken_away or matching(denied[1], ignored)):
                raise _no_such_field(denied[1], of_class, program)
            fields, dismissed = fields | taken_away, dismissed + strange
        elif matching(typed, ignored):
            continue
        elif not equals and of_class == program.creature_class and (meant := traits_meant(program, typed)):
            fields |= meant.fields
        else:
            raise _no_such_field(typed, of_class, program)
    return Changes(_traits_implied(program, fields) | fields, tuple(dismissed), dice, called)


def _own_name(text: str) -> str:
    name = " ".join(text.strip('"“”').split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise TenfootError(f"A name has from 1 to {_LONGEST_NAME} letters, as in (name=Brannock).")
    return name


def _to_be_rolled(setting: Setting, text: str) -> tuple[Dice, int]:
    what = f'"{setting.name}"'
    dice = read_value(text, DICE, what)
    assert isinstance(dice, Dice)
    least, most = reach_of(dice, what)
    for end in (least, most):
        read_setting(str(end), setting, f"{what}, which is {dice},")
    return dice, most


def _value(setting: Setting, text: str | None) -> Value:
    if text is None and setting.type != BOOL:
        raise TenfootError(
            f'"{setting.name}" needs a value, as in ({setting.name}={spell(setting.default)}).'
        )
    _refuse_a_count_for_dice(setting, text or "")
    return read_setting("yes" if text is None else text, setting, f'"{setting.name}"')


def _taken_away(
    words: str, program: Program, settings: Mapping[str, Setting], own: Understood
) -> dict[str, Value]:
    """The field of that name, and each trait that it has by those words: a medusa's "petrification"."""
    name = matching(words, settings)
    # Where it has a trait of just that name, "no poison" leaves its poison immunity alone.
    taken: dict[str, Value] = {
        trait: False
        for trait, sources in own.sources.items()
        if name not in own.sources
        and any(
            mentions(program, text, words) for text in (*sources, trait, *program.feature_of[trait].words)
        )
    }
    if name:
        nothing: dict[str, Value] = {"bool": False, "int": 0, "list": ()}
        if settings[name].type.kind not in nothing and not settings[name].type.optional:
            raise TenfootError(f'"{name}" needs a value, as in ({name}={spell(settings[name].default)}).')
        taken[name] = None if settings[name].type.optional else nothing[settings[name].type.kind]
    elif not taken and (meant := traits_meant(program, words)):
        taken = dict.fromkeys(meant.sources, False)
    return taken


def _traits_implied(program: Program, fields: Mapping[str, Value]) -> dict[str, Value]:
    """Whoever types how much a creature regains means it to regenerate."""
    owners = (program.feature_of.get(name) for name, value in fields.items() if value)
    return {owner.name: True for owner in owners if owner and owner.kind == "trait"}


def _no_such_field(typed: str, of_class: str, program: Program) -> TenfootError:
    public = [name for name in program.classes[of_class] if not name.startswith("_")]
    label, value = typed, ""
    if spaced := re.fullmatch(r"(.+?)[\s:]+([-+]?d?\d.*)", typed[:80]):
        label, value = spaced.groups()
    problem = f'A {of_class.lower()} has no field "{typed[:80]}".'
    if meant := _field_meant(label, public):
        return TenfootError(
            f"{problem} " + (f"Write {meant}={value}." if value else f'Did you mean "{meant}"?')
        )
    if refusal := house_rule_with([typed, *singulars(as_name(typed))], problem, program):
        return refusal
    plain = listed(name for name in public if name not in program.feature_of)
    traits = ", with each of its book's traits" * bool(program.features)
    return unknown(
        problem, typed, public, f"The fields are {plain}{traits}. A house rule may add it.", AddBook()
    )


def _field_meant(label: str, fields: Sequence[str]) -> str | None:
    """By its name, by a stat block's label for it, or by its first three letters."""
    from tenfoot.bestiary.entries import SPELLINGS

    labelled = (name for name in fields if matching(label, SPELLINGS.get(name, name).split(", ")))
    shortened = (name for name in fields if len(label) == 3 and name.startswith(label.casefold()))
    return next(labelled, None) or next(shortened, None)


def _refuse_a_count_for_dice(setting: Setting, text: str) -> None:
    """In a stat block, "HD 4+1" and "2 attacks" count dice. Here they would silently be fixed numbers."""
    if not (counted := re.fullmatch(r"([1-9]\d{0,3})\s*([-+]\s*\d{1,4})?", text)):
        return
    name, count = setting.name, int(counted[1])
    if name == "hit_dice" and setting.type == DICE and isinstance(setting.default, Dice):
        meant = f"{count}d{setting.default.sides}{counted[2] or ''}"
        raise TenfootError(f'"{name}" is dice, not a count of them. Write {name}={meant}.')
    if setting.type == list_of(DICE):
        raise TenfootError(
            f'"{name}" lists dice, and is not a count. For two lots of d6, write {name}=d6/d6. '
            f"For a fixed {count}, write {name}={count}d1."
        )

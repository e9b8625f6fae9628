"""Cuts a program down to what one question needs, for the engines that do not narrate.

Narration goes, decisions take their defaults, and rulings become constants. So does any field that is
the same in every record and is never changed, a spell that nobody has, and a number that a rule is always
given. What is left also says which rulings and decisions the answer rests on. The pruned program rolls the
same dice in the same order as the whole one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from functools import cached_property, lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from tenfoot.cache import mark_after, remembered
from tenfoot.frozen import frozen
from tenfoot.program.coming_into_play import watch
from tenfoot.program.counters import with_counters_capped
from tenfoot.program.cutting import cut
from tenfoot.program.effects import Effects, called_from, effects_of_rules
from tenfoot.program.instructions import Constant, FieldName, Muster, Tally
from tenfoot.program.mustering import models_for, texts_in
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.supposing import Suppositions, length_field
from tenfoot.program.values import Cast, Record, Value
from tenfoot.program.walking import expressions_in, walk


class Findings(NamedTuple):
    """What a question can meet."""

    rulings: frozenset[str]
    narrated_rulings: frozenset[str]
    """Those that narration reads, which bear on a story though not on its odds."""
    decisions: tuple[str, ...]
    fields: frozenset[FieldName]
    """Those that the answer rests on, whether or not they became constants."""
    tallies: tuple[tuple[str, str], ...]
    """Each name, after the key of a rule that counts it."""
    texts: tuple[str, ...]
    outcomes: tuple[str, ...]
    """Those of the question's rule that some line gives."""
    musters: tuple[Muster, ...]


@frozen
class Pruned:
    program: Program
    cast: Cast
    models: Mapping[str, Record]
    """For each kind that may be mustered."""
    rules: Mapping[str, Rule]
    """Each after those that it calls, so the question's own rule is last."""
    meets: Findings
    mark: str = field(default="", init=False)
    """By which the cache knows its rules. A changed copy has none."""

    @property
    def entry(self) -> Rule:
        return list(self.rules.values())[-1]

    @cached_property
    def whole(self) -> Effects:
        return effects_of_rules(self.rules)[self.entry.key]


def prune(
    program: Program,
    rule: Rule,
    rulings: Mapping[str, Value],
    cast: Cast,
    company: Sequence[Record] = (),
    watched: tuple[str, ...] = (),
) -> Pruned:
    """A creature that may be mustered wakes the rules of its traits, and those may muster others.

    The program also suits the `company`, so that questions about any of them can share it. It tells when
    each of the `watched` books comes into play.
    """
    models: dict[str, Record] = {}
    while True:
        records = _distinct((cast.scene, *company, *cast.records, *models.values()))
        values = dict.fromkeys(chain(*(record.fields.values() for record in records)))
        given = (*rulings.values(), *cast.arguments, *values)
        supposed = (
            tuple(rulings.items()),
            tuple(_uniform_fields(program, records).items()),
            _unknown(program, given),
        )
        mark, (rules, meets) = _what_is_left(program, watched, rule.key, *supposed)
        if (wanted := models_for(meets.musters, (*given, *meets.texts), cast)).keys() <= models.keys():
            object.__setattr__(pruned := Pruned(program, cast, models, rules, meets), "mark", mark)
            return pruned
        models |= wanted


_Left = tuple[dict[str, Rule], Findings]


@lru_cache(maxsize=32)
def _what_is_left(
    program: Program,
    watched: tuple[str, ...],
    key: str,
    rulings: tuple[tuple[str, Value], ...],
    uniform: tuple[tuple[FieldName, Value], ...],
    unknown_spells: tuple[str, ...],
) -> tuple[str, _Left]:
    """Kept, since questions that follow one another mostly differ only in their creatures' numbers."""

    def work_out() -> _Left:
        whole = watch(program, watched) if watched else program.rules
        supposed = Suppositions(whole, dict(rulings), dict(uniform), unknown_spells, cut)
        reached = supposed.settled(key)
        rules = with_counters_capped(
            called_from(key, {each: reached[each] for each in whole if each in reached})
        )
        steps = [(each, step) for each, rule in rules.items() for step in walk(rule.body)]
        parts = (part for rule in rules.values() for part in expressions_in(rule.body))
        written = [part.value for part in parts if isinstance(part, Constant)]
        return rules, Findings(
            frozenset(supposed.rulings_met),
            frozenset(supposed.rulings_told),
            tuple(supposed.decisions),
            frozenset(supposed.fields_met),
            tuple((each, step.name) for each, step in steps if isinstance(step, Tally)),
            tuple(dict.fromkeys(texts_in(written))),
            tuple(filter(written.__contains__, rules[key].result.choices or ())),
            tuple(step for _, step in steps if isinstance(step, Muster)),
        )

    mark = mark_after(program.mark, watched, key, rulings, uniform, unknown_spells)
    return mark, remembered("pruned", mark, work_out)


def _unknown(program: Program, given: Iterable[Value]) -> tuple[str, ...]:
    spells = {feature.name.replace("_", " ") for feature in program.features if feature.kind == "spell"}
    return tuple(sorted(spells.difference(texts_in(given)))) if spells else ()


def _uniform_fields(program: Program, records: Iterable[Record]) -> dict[FieldName, Value]:
    """Where lists differ, their length may yet be the same in all."""
    by_class: dict[str, list[Mapping[str, Value]]] = {}
    for record in records:
        by_class.setdefault(record.of_class, []).append(record.fields)
    uniform: dict[FieldName, Value] = {}
    for of_class, each in by_class.items():
        names = list(each[0])
        for name, *values in zip(names, *(map(fields.__getitem__, names) for fields in each), strict=True):
            first, own = values[0], FieldName(of_class, name)
            if values.count(first) == len(values) and not (first and program.field_type(own).has_records):
                uniform[own] = first
            if type(first) is tuple and len(set(map(len, values))) == 1:
                uniform[length_field(own)] = len(first)
    return uniform


def _distinct(records: Iterable[Record]) -> list[Record]:
    """One of each row of like creatures."""
    return [next(alike) for _, alike in groupby(records, lambda record: (record.of_class, record.fields))]

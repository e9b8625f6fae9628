"""What pruning supposes of a question, and gives up when a line that can be reached shows it to be wrong.

It starts from the most that could be true: no field changes, nobody has a spell that the question does not
name, and a rule is always given the numbers that its first caller gives it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Rule
from tenfoot.program.shortcuts import Shortcut
from tenfoot.program.values import Value


class _Varies(Enum):
    VARIES = "varies"


VARIES = _Varies.VARIES
Given = tuple[Any, ...]
"""For each of a rule's parameters, a value or `VARIES`."""
_Answers = dict[tuple[Callable[..., Any], tuple[Any, ...], Any], None]
"""Each question, what it was about, and its answer, in the order first asked."""
_Cut = Callable[[Rule, Given, Callable[..., Any]], tuple[Rule, Shortcut]]


def length_field(field: FieldName) -> FieldName:
    return FieldName(field.of_class, f"%length of {field.name}")


class _Cutting(NamedTuple):
    """A rule as it was once cut. It would be cut so again, if its questions were answered alike."""

    given: Given
    answers: _Answers
    rule: Rule
    shortcut: Shortcut


@lru_cache(maxsize=4096)
def _cuttings_of(rule: Rule) -> deque[_Cutting]:
    """Found by a rule's parts, so that the variants of a comparison share what they have in common."""
    return _cuttings_by_parts(rule.key, rule.place, rule.parameters, rule.inputs, rule.result, rule.body)


@lru_cache(maxsize=4096)
def _cuttings_by_parts(*parts: object) -> deque[_Cutting]:
    return deque(maxlen=12)


class Suppositions:
    def __init__(
        self,
        rules: Mapping[str, Rule],
        rulings: Mapping[str, Value],
        fixed: Mapping[FieldName, Value],
        unknown_spells: Iterable[str],
        cut: _Cut,
    ) -> None:
        self._rules, self._rulings, self._cut = rules, rulings, cut
        self._fixed, self._unknown_spells = dict(fixed), set(unknown_spells)
        self._given: dict[str, Given] = {}

    def settled(self, key: str) -> dict[str, Rule]:
        """Goes through all that a rule reaches, until nothing more has had to be given up."""
        self._gave_up = True
        while self._gave_up:
            self._gave_up = False
            self._done: dict[str, _Cutting] = {}
            self.fields_met: set[FieldName] = set()
            self.rulings_met: set[str] = set()
            self.rulings_told: set[str] = set()
            self.decisions: dict[str, None] = {}
            self.call(key, (VARIES,) * len(self._rules[key].inputs))
        return {key: cutting.rule for key, cutting in self._done.items()}

    def awake(self, key: str) -> str:
        """The first version of a rule that could do anything. Most are those of traits that nobody has."""
        while (rule := self._rules[key]).woken_by and not any(map(self.read, rule.woken_by)):
            key = str(rule.replaces)
        return key

    def call(self, key: str, given: Given) -> Shortcut:
        before = self._given.setdefault(key, given)
        given = tuple(a if a == b else VARIES for a, b in zip(before, given, strict=True))
        if given != before:
            self._given[key], self._gave_up = given, True
            self._done.pop(key, None)
        if key not in self._done:
            self._done[key] = self._cutting(self._rules[key], given)
        return self._done[key].shortcut

    def _cutting(self, rule: Rule, given: Given) -> _Cutting:
        earlier = _cuttings_of(rule)
        answers: _Answers = {}
        for cutting in tuple(earlier):
            if cutting.given == given and self._answers_alike(cutting):
                return cutting

        def noting(question: Callable[..., Any], *about: Any) -> Any:
            answer = question(self, *about)
            answers[question, about, answer] = None
            return answer

        earlier.appendleft(cutting := _Cutting(given, answers, *self._cut(rule, given, noting)))
        return cutting

    def _answers_alike(self, cutting: _Cutting) -> bool:
        return all(ask(self, *about) == was for ask, about, was in cutting.answers)

    def read(self, field: FieldName) -> "Value | _Varies":
        self.fields_met.add(field)
        return self._fixed.get(field, VARIES)

    def length(self, field: FieldName) -> "Value | _Varies":
        self.fields_met.add(field)
        return self._fixed.get(length_field(field), VARIES)

    def is_changed(self, field: FieldName, stored: "Value | _Varies") -> bool:
        if field in self._fixed and self._fixed[field] == stored:
            return False
        for wrong in self._fixed.keys() & {field, length_field(field)}:
            del self._fixed[wrong]
            self._gave_up = True
        return True

    def name(self, texts: tuple[str, ...]) -> None:
        """Texts that a line could hand on."""
        self._gave_up |= not self._unknown_spells.isdisjoint(texts)
        self._unknown_spells.difference_update(texts)

    def is_unknown(self, spell: str) -> bool:
        return spell in self._unknown_spells

    def ruling(self, name: str) -> Value:
        self.rulings_met.add(name)
        return self._rulings[name]

    def tell_of(self, ruling: str) -> None:
        self.rulings_told.add(ruling)

    def assume(self, decision: str) -> None:
        self.decisions[decision] = None

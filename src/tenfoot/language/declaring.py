"""Declares what a stack of books names: constants, rulings, fields and rules, with any clashes."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tenfoot.errors import Fault, suggest
from tenfoot.language import expressions
from tenfoot.language.annotations import annotated_type
from tenfoot.language.calls import PROVIDED
from tenfoot.language.drafts import Described, Draft
from tenfoot.language.refusals import AlreadyRefused, Refusal, noting_refusals, quoted
from tenfoot.language.scope import Declared, Scope
from tenfoot.program.instructions import Constant
from tenfoot.program.rulebook import Setting
from tenfoot.program.types import NONE, Type

_RESERVED = {*PROVIDED, "range", "scene", "replaces", "builds_on", "conflicts_with"}


@dataclass(frozen=True)
class Written:
    """A rule that has been declared, and not yet lowered."""

    draft: Draft
    node: ast.FunctionDef
    replaces: str | None


class Declarations:
    def __init__(self, drafts: tuple[Draft, ...]) -> None:
        self.faults: list[Fault] = [fault for draft in drafts for fault in draft.faults]
        self.declared = Declared(refused={name for draft in drafts for name in draft.refused})
        self.declared.classes.update({name: {} for draft in drafts for name in draft.classes})
        self.written: dict[str, Written] = {}
        self.constants: dict[str, dict[str, Constant]] = {}
        self._rests_on: dict[str, set[str]] = {}
        for draft in drafts:
            self._declare(draft)

    def scope(self, draft: Draft) -> Scope:
        """A book sees only the rulings of those it builds on, so another's cannot clash with its locals."""
        books = self._rests_on[draft.name.casefold()]
        rulings = {name: ruling for name, ruling in self.declared.rulings.items() if ruling.book in books}
        return Scope(
            self.declared, draft.source, draft.name, self.constants[draft.name], rulings, self.faults
        )

    def _declare(self, draft: Draft) -> None:
        bases = [name.casefold() for name in draft.builds_on] or list(self._rests_on)
        books = self._rests_on[draft.name.casefold()] = {draft.name}.union(
            *(self._rests_on[base] for base in bases)
        )
        below = (
            item for book, constants in self.constants.items() if book in books for item in constants.items()
        )
        self.constants[draft.name] = {name: value for name, value in below if not name.startswith("_")}
        for name, value in draft.constants:
            with self._declaring(draft, name):
                if sum(name == other for other, _ in draft.constants) > 1:
                    raise Refusal(value, f"{name} is set twice.", "Keep one of them.")
                if name in self.constants[draft.name] and name != "YARDSTICK":
                    problem = f"{name} is already set in a book below, whose rules would not see this value."
                    raise Refusal(value, problem, "Use another name, or make it a ruling in that book.")
                self.constants[draft.name][name] = self.fixed_value(draft, value, None)
        for ruling in draft.rulings:
            with self._declaring(draft, ruling.name):
                self._declare_ruling(draft, ruling)
        for name, fields in draft.classes.items():
            for field in fields:
                with self._declaring(draft, field.name):
                    self._declare_field(draft, field, self.declared.classes[name])
        for node in draft.rules:
            with self._declaring(draft, node.name):
                self._declare_rule(draft, node)

    @contextmanager
    def _declaring(self, draft: Draft, name: str) -> Iterator[None]:
        with noting_refusals(draft.source, self.faults):
            yield
            return
        self.declared.refused.add(name)

    def fixed_value(self, draft: Draft, node: ast.expr, wanted: Type | None) -> Constant:
        scope = self.scope(draft)
        found = expressions.value(scope, node)
        found = expressions.convert(scope, found, wanted, node) if wanted else found
        if not isinstance(found, Constant):
            raise Refusal(
                node, "This must be a fixed value.", "Write a number, dice, True or False, or a list of them."
            )
        return found

    def _setting(self, draft: Draft, described: Described) -> Setting:
        name, node, prose = described
        holds = annotated_type(node.annotation, self.declared)
        if holds.kind == "record" and not holds.optional:
            raise Refusal(
                node,
                f'"{name}" has no {holds.record} to start with.',
                f"Write {name}: {holds.record} | None = None",
            )
        if node.value is None or holds == NONE:
            raise Refusal(
                node, f'"{name}" needs a type and a value to start with.', f"Write it as in: {name}: int = 0"
            )
        default = self.fixed_value(draft, node.value, holds).value
        return Setting(name, holds, default, prose, draft.name, draft.source.place(node))

    def _declare_ruling(self, draft: Draft, described: Described) -> None:
        self._refuse_taken_name(described.name, described.node)
        ruling = self._setting(draft, described)
        if ruling.type.has_records:
            raise Refusal(
                described.node, "A ruling cannot hold records.", 'Make it a field of "class Scene:".'
            )
        self.declared.rulings[ruling.name] = ruling

    def _declare_field(self, draft: Draft, described: Described, fields: dict[str, Setting]) -> None:
        field = self._setting(draft, described)
        first = fields.setdefault(field.name, field)
        # Rival house rules may each add the same flag.
        if first is not field and (
            first.book == field.book or (first.type, first.default) != (field.type, field.default)
        ):
            raise Refusal(
                described.node,
                f'The field "{field.name}" is already at {first.place}.',
                "Use that one, or another name.",
            )

    def _refuse_taken_name(self, name: str, node: ast.AST) -> None:
        if name in _RESERVED or expressions.DICE_LITERAL.fullmatch(name):
            raise Refusal(node, f'"{name}" already means something in every rule file.', "Use another name.")
        if name in self.declared.rulings:
            problem = f'There is already a ruling called "{name}", at {self.declared.rulings[name].place}.'
            raise Refusal(node, problem, f"Use another name, or change that one with --set {name}=...")
        if name in self.declared.topmost:
            first = self.written[self.declared.topmost[name]]
            problem = f'There is already a rule called "{name}", at {first.draft.source.place(first.node)}.'
            raise Refusal(
                node, problem, "To take it over, put @replaces on the line above. Or use another name."
            )

    def _declare_rule(self, draft: Draft, node: ast.FunctionDef) -> None:
        key, topmost = f"{draft.name}:{node.name}", self.declared.topmost
        if key in self.written:
            problem = f'"{node.name}" is already in this book, at line {self.written[key].node.lineno}.'
            raise Refusal(node, problem, "Keep one of them.")
        if [quoted(mark) for mark in node.decorator_list] not in ([], ["replaces"]):
            raise Refusal(
                node.decorator_list[0], "The only mark that a rule takes is @replaces.", "Write @replaces."
            )
        if not node.decorator_list:
            self._refuse_taken_name(node.name, node)
        elif node.name not in topmost:
            if node.name in self.declared.refused:
                raise AlreadyRefused
            unbuilt = "Remove @replaces if it is new." if topmost else 'Start the file with builds_on("bx").'
            raise Refusal(
                node,
                f'No book below has a rule "{node.name}" to replace.',
                suggest(node.name, topmost, unbuilt),
            )
        self.written[key] = Written(draft, node, topmost.get(node.name))
        self.declared.rule_keys.add(key)
        if not node.name.startswith("_"):
            topmost[node.name] = key

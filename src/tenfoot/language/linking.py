"""Checks a stack of books as one: declares every name, then lowers each rule after those it calls."""

import ast
import graphlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from tenfoot.errors import Fault, FaultsError, suggest
from tenfoot.language import expressions
from tenfoot.language.annotations import annotated_type
from tenfoot.language.calls import PROVIDED
from tenfoot.language.drafts import Described, Draft
from tenfoot.language.refusals import AlreadyRefused, Refusal, noting_refusals, quoted
from tenfoot.language.scope import Declared, Scope
from tenfoot.language.statements import lower_body
from tenfoot.program.effects import effects_of
from tenfoot.program.instructions import Constant
from tenfoot.program.rulebook import Book, Parameter, Program, Rule, Setting
from tenfoot.program.types import NONE, NOTHING, UNKNOWN, Type, fits

DEEPEST_CALLS = 50
LARGEST_RULE = 1_000_000
_RESERVED = {*PROVIDED, "range", "scene", "replaces", "builds_on", "conflicts_with"}


@dataclass(frozen=True)
class _Written:
    """A rule that has been declared, and not yet lowered."""

    draft: Draft
    node: ast.FunctionDef
    replaces: str | None


@lru_cache(maxsize=32)
def link(drafts: tuple[Draft, ...]) -> Program:
    return _Linker(drafts).program()


class _Linker:
    def __init__(self, drafts: tuple[Draft, ...]) -> None:
        self.drafts = drafts
        self.faults: list[Fault] = [fault for draft in drafts for fault in draft.faults]
        self.declared = Declared(refused={name for draft in drafts for name in draft.refused})
        self.constants: dict[str, dict[str, Constant]] = {}
        self.written: dict[str, _Written] = {}

    def program(self) -> Program:
        declared = self.declared
        for draft in self.drafts:
            declared.classes.update({name: declared.classes.get(name, {}) for name in draft.classes})
        for draft in self.drafts:
            self._declare(draft)
        for key in self._callees_first():
            with noting_refusals(self.written[key].draft.source, self.faults):
                self._lower(self.written[key])
        if self.faults:
            raise FaultsError(*sorted(set(self.faults)))
        in_force = {name: declared.rules[key] for name, key in declared.topmost.items()}
        return Program(
            tuple(map(self._book, self.drafts)), declared.rules, in_force, declared.rulings, declared.classes
        )

    def _book(self, draft: Draft) -> Book:
        constants = {name: self.constants[draft.name][name].value for name, _ in draft.constants}
        return Book(draft.name, draft.path, draft.prose, tuple(draft.builds_on), constants)

    def _scope(self, draft: Draft) -> Scope:
        return Scope(self.declared, draft.source, draft.name, self.constants[draft.name], self.faults)

    def _declare(self, draft: Draft) -> None:
        below = (item for constants in self.constants.values() for item in constants.items())
        self.constants[draft.name] = {name: value for name, value in below if not name.startswith("_")}
        for name, value in draft.constants:
            with self._declaring(draft, name):
                if sum(name == other for other, _ in draft.constants) > 1:
                    raise Refusal(value, f"{name} is set twice.", "Keep one of them.")
                self.constants[draft.name][name] = self._fixed_value(draft, value, None)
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

    def _fixed_value(self, draft: Draft, node: ast.expr, wanted: Type | None) -> Constant:
        scope = self._scope(draft)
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
        default = self._fixed_value(draft, node.value, holds).value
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
        self.written[key] = _Written(draft, node, topmost.get(node.name))
        self.declared.rule_keys.add(key)
        if not node.name.startswith("_"):
            topmost[node.name] = key

    def _callees_first(self) -> list[str]:
        calls = {key: dict(self._calls_in(written)) for key, written in self.written.items()}
        while True:
            try:
                return list(graphlib.TopologicalSorter(calls).static_order())
            except graphlib.CycleError as error:
                circle = error.args[1][:0:-1]
                # Blame the topmost book: the ones below it were sound without it.
                start = circle.index(max(circle, key=list(self.written).index))
                circle = circle[start:] + circle[: start + 1]
                self._refuse_circle(circle, calls[circle[0]].pop(circle[1]))

    def _calls_in(self, written: _Written) -> Iterator[tuple[str, ast.AST]]:
        if written.replaces:
            yield written.replaces, written.node
        for name, call in written.draft.rules[written.node].calls.items():
            if key := self.declared.rule_key(name, written.draft.name):
                yield key, call

    def _refuse_circle(self, circle: list[str], node: ast.AST) -> None:
        written = self.written[circle[0]]
        names = " calls ".join(self.written[key].node.name for key in circle)
        fix = "Repeat with a while loop instead."
        if written.replaces:
            outer = self.written[circle[-2]].node.name
            fix = (
                "For the replaced rule, write usual(...)."
                if len(circle) == 2
                else f"Replace {outer} instead, and loop there."
            )
        self.faults.append(
            Fault(written.draft.source.place(node), f"A rule cannot lead back to itself: {names}.", fix)
        )

    def _lower(self, written: _Written) -> None:
        draft, node = written.draft, written.node
        if written.replaces and written.replaces not in self.declared.rules:
            raise AlreadyRefused
        scope = self._scope(draft)
        scope.replaced = self.declared.rules[written.replaces] if written.replaces else None
        parameters = self._parameters(draft, node, scope.replaced)
        inputs = tuple(argument.arg for argument in node.args.args)
        scope.assignments = draft.rules[node].assignments
        scope.variables = {name: parameter.type for name, parameter in zip(inputs, parameters, strict=True)}
        stated = annotated_type(node.returns, self.declared) if node.returns else None
        stated = NOTHING if stated == NONE else stated
        body, result = lower_body(scope, node, scope.replaced.result if scope.replaced else stated)
        prose = ast.get_docstring(node) or ""
        if result == UNKNOWN:
            raise AlreadyRefused
        rule = Rule(
            node.name,
            draft.name,
            prose,
            scope.place(node),
            parameters,
            inputs,
            result,
            body,
            written.replaces,
        )
        effects = effects_of(body, self.declared.effects)
        if effects.depth > DEEPEST_CALLS or effects.size > LARGEST_RULE:
            problem = (
                f"{node.name} leads to calls over {DEEPEST_CALLS} deep, or to over {LARGEST_RULE:,} lines."
            )
            raise Refusal(node, problem, "Repeat with a loop, not with layers of calls.")
        self.declared.rules[rule.key], self.declared.effects[rule.key] = rule, effects
        if stated and node.returns and not fits(result, stated):
            raise Refusal(
                node.returns, f"{node.name} gives {result}.", "Mend the type after ->, or leave it out."
            )
        _refuse_unknown_mentions(
            prose, node, {**self.declared.rulings, **scope.constants}, self.declared.refused
        )

    def _parameters(
        self, draft: Draft, node: ast.FunctionDef, replaced: Rule | None
    ) -> tuple[Parameter, ...]:
        given, names = node.args, [argument.arg for argument in node.args.args]
        if (
            given.vararg
            or given.kwarg
            or given.kwonlyargs
            or given.posonlyargs
            or len(set(names)) < len(names)
        ):
            raise Refusal(
                node, "A rule takes a plain list of different names.", "Write def rule(a: int, b: int = 0):"
            )
        for argument in given.args:
            if argument.arg == "scene" or expressions.DICE_LITERAL.fullmatch(argument.arg):
                raise Refusal(
                    argument, f'"{argument.arg}" already means something in every rule.', "Use another name."
                )
        if replaced and len(names) != len(replaced.parameters):
            fix = f"Write def {node.name}({', '.join(parameter.name for parameter in replaced.parameters)}):"
            raise Refusal(node, f"This does not take what the {node.name} of {replaced.book} takes.", fix)
        defaults = [None] * (len(names) - len(given.defaults)) + given.defaults
        inherited = replaced.parameters if replaced else [None] * len(names)
        return tuple(
            self._parameter(draft, *each) for each in zip(given.args, defaults, inherited, strict=True)
        )

    def _parameter(
        self, draft: Draft, argument: ast.arg, default: ast.expr | None, inherited: Parameter | None
    ) -> Parameter:
        name = argument.arg
        holds = inherited.type if inherited else None
        if argument.annotation:
            holds = annotated_type(argument.annotation, self.declared)
        if holds is None:
            raise Refusal(argument, f'"{name}" needs a type.', f"Write {name}: int, or {name}: Creature.")
        value = self._fixed_value(draft, default, holds).value if default else None
        if inherited and (
            holds != inherited.type or (default and (inherited.required or value != inherited.default))
        ):
            problem = f'"{name}" differs from that of the rule it replaces, where it is {inherited.type}.'
            raise Refusal(argument, problem, "Leave out its type and default: they are inherited.")
        return inherited or Parameter(name, holds, required=default is None, default=value)


def _refuse_unknown_mentions(
    prose: str, node: ast.FunctionDef, known: Mapping[str, object], refused: set[str]
) -> None:
    for name in re.findall(r"\{([^\W\d]\w*)\}", prose):
        if name not in known and name not in refused:
            fix = suggest(name, known, "Name a ruling, or remove the curly brackets.")
            raise Refusal(node.body[0], f'This description names "{name}", which is not a ruling.', fix)

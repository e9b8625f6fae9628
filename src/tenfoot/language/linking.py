"""Checks a stack of books as one, lowering each rule after those that it calls."""

import ast
import graphlib
import re
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache

from tenfoot.errors import Fault, FaultsError, suggest
from tenfoot.language import expressions
from tenfoot.language.annotations import annotated_type
from tenfoot.language.declaring import Declarations, Written
from tenfoot.language.drafts import Draft
from tenfoot.language.refusals import AlreadyRefused, Refusal, noting_refusals
from tenfoot.language.statements import lower_body
from tenfoot.program.effects import effects_of
from tenfoot.program.rulebook import Book, Parameter, Program, Rule
from tenfoot.program.types import NONE, NOTHING, UNKNOWN, fits

DEEPEST_CALLS = 200
MOST_LOCALS = 500
LARGEST_RULE = 1_000_000


@lru_cache(maxsize=256)
def link(drafts: tuple[Draft, ...]) -> Program:
    return _Linker(drafts).program()


class _Linker:
    def __init__(self, drafts: tuple[Draft, ...]) -> None:
        self.drafts, self.declarations = drafts, Declarations(drafts)
        self.declared, self.written = self.declarations.declared, self.declarations.written
        self.faults = self.declarations.faults

    def program(self) -> Program:
        declared = self.declared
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
        constants = {name: self.declarations.constants[draft.name][name].value for name, _ in draft.constants}
        return Book(draft.name, draft.path, draft.prose, tuple(draft.builds_on), constants)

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

    def _calls_in(self, written: Written) -> Iterator[tuple[str, ast.AST]]:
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
                "For the replaced rule, write usual(...). To repeat it, put that in a while loop."
                if len(circle) == 2
                else f"Replace {outer} instead, and loop there."
            )
        self.faults.append(
            Fault(written.draft.source.place(node), f"A rule cannot lead back to itself: {names}.", fix)
        )

    def _lower(self, written: Written) -> None:
        draft, node, declared = written.draft, written.node, self.declared
        if written.replaces and written.replaces not in declared.rules:
            raise AlreadyRefused
        # After an edit to a house rule, most rules of the books below come out just as they did before.
        circumstances = (
            node,
            self.drafts[: self.drafts.index(draft)],
            *map(self._outline, dict(self._calls_in(written))),
        )
        rule = draft.lowered.get(circumstances) or self._checked(written)
        effects = effects_of(rule.body, declared.effects)
        if effects.depth > DEEPEST_CALLS:
            problem = f"{node.name} leads to blocks and calls over {DEEPEST_CALLS} levels deep."
            raise Refusal(
                node, problem, "Use a list in place of a long run of elifs, or fewer layers of calls."
            )
        if effects.size > LARGEST_RULE:
            problem = f"With its calls written out, {node.name} would be over {LARGEST_RULE:,} lines long."
            raise Refusal(node, problem, "Repeat with a loop, not with layers of calls.")
        declared.rules[rule.key], declared.effects[rule.key] = rule, effects
        if not self.faults:
            draft.lowered[circumstances] = rule

    def _outline(self, key: str) -> Hashable:
        """All that checking a call depends on."""
        rule, effects = self.declared.rules.get(key), self.declared.effects.get(key)
        return rule and effects and (key, rule.parameters, rule.result, effects.writes, effects.statements)

    def _checked(self, written: Written) -> Rule:
        draft, node = written.draft, written.node
        scope = self.declarations.scope(draft)
        scope.replaced = self.declared.rules[written.replaces] if written.replaces else None
        parameters = self._parameters(draft, node, scope.replaced)
        inputs = tuple(argument.arg for argument in node.args.args)
        scope.assignments = draft.rules[node].assignments
        if len(scope.assignments) > MOST_LOCALS:
            raise Refusal(node, f"A rule may set {MOST_LOCALS} different names.", "Split it into several.")
        scope.variables = {name: parameter.type for name, parameter in zip(inputs, parameters, strict=True)}
        stated = annotated_type(node.returns, self.declared) if node.returns else None
        stated = NOTHING if stated == NONE else stated
        body, result = lower_body(scope, node, scope.replaced.result if scope.replaced else stated)
        prose = ast.get_docstring(node) or ""
        with noting_refusals(draft.source, self.faults):
            _refuse_unknown_mentions(prose, node, {**scope.rulings, **scope.constants}, self.declared.refused)
        if result == UNKNOWN:
            raise AlreadyRefused
        if stated and node.returns and not fits(result, stated):
            fix = "Mend the type after ->, or leave it out."
            self.faults.append(Fault(scope.place(node.returns), f"{node.name} gives {result}.", fix))
        place = scope.place(node)
        return Rule(node.name, draft.name, prose, place, parameters, inputs, result, body, written.replaces)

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
        value = self.declarations.fixed_value(draft, default, holds).value if default else None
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

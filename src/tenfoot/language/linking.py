"""Checks a stack of books as one, lowering each rule after those that it calls."""

import ast
import graphlib
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from tenfoot.errors import Fault, FaultsError
from tenfoot.language import expressions, joining, mends
from tenfoot.language.annotations import annotated_type
from tenfoot.language.declaring import Declarations, Written
from tenfoot.language.drafts import Draft
from tenfoot.language.parsing import nodes_in
from tenfoot.language.refusals import AlreadyRefused, Refusal, misspelt, noting_refusals, quoted
from tenfoot.language.scope import Declared
from tenfoot.language.statements import lower_body
from tenfoot.language.table_files import TableFiles
from tenfoot.program.effects import effects_of
from tenfoot.program.instructions import YES, Expression, Local
from tenfoot.program.rulebook import Book, Parameter, Program, Rule, Vocabulary
from tenfoot.program.types import NONE, NOTHING, UNKNOWN, Type, fits

DEEPEST_CALLS = 200
MOST_LOCALS = 500
LARGEST_RULE = 1_000_000


@lru_cache(maxsize=256)
def link(drafts: tuple[Draft, ...], table_files: TableFiles, game: Program | None = None) -> Program:
    """`game` is the lowest book as it was checked alone. What the others leave untouched is taken from it."""
    return _Linker(drafts, table_files, game).program()


class _Linker:
    def __init__(self, drafts: tuple[Draft, ...], table_files: TableFiles, game: Program | None) -> None:
        self.declarations, self.table_files = Declarations(drafts, table_files), table_files
        self.drafts, self.additions = self.declarations.drafts, self.declarations.additions
        self.declared, self.written = self.declarations.declared, self.declarations.written
        self.faults = self.declarations.faults
        self.types = tuple(self.declared.types.items())
        self.files_up_to = {draft.name: self.drafts[: at + 1] for at, draft in enumerate(self.drafts)}
        self.game = game if _reads_as_it_did_alone(self.drafts) else None
        self.calls = {key: dict(self._calls_in(written)) for key, written in self.written.items()}
        for key, added in self.additions.items():
            self.calls[key] = {each: self._written(key).node for each in (added.over, *added.keys)}

    def program(self) -> Program:
        declared = self.declared
        for key in self._callees_first():
            if self.game and self._is_untouched(key, self.game):
                declared.rules[key], declared.effects[key] = self.game.rules[key], self.game.effects[key]
                continue
            with noting_refusals(self._written(key).draft.source, self.faults):
                self._keep(self._gathered(key) if key in self.additions else self._lowered(key), key)
        if self.faults:
            raise FaultsError(*sorted(set(self.faults)))
        return Program(
            tuple(self._book(draft) for draft in self.drafts if not draft.chapter),
            declared.rules,
            declared.effects,
            {name: declared.rules[key] for name, key in declared.topmost.items()},
            declared.rulings,
            declared.classes,
            tuple(self.declarations.features.values()),
            Vocabulary(
                tuple(phrase for draft in self.drafts for phrase in draft.colour),
                {word: meant for draft in self.drafts for word, meant in draft.same_words.items()},
            ),
            declared.game,
            tuple(dict.fromkeys(file.name for _, file in self.table_files if file.stands_in)),
            self.declarations.owned,
        )

    def _book(self, draft: Draft) -> Book:
        own = (name for file in self.drafts if file.name == draft.name for name, _ in file.constants)
        constants = {name: self.declarations.constants[draft.name][name].value for name in own}
        offered = {name.casefold() for book in self.drafts for name in book.companions}
        return Book(
            draft.name,
            draft.path,
            tuple(file.source.file for file in self.drafts if file.name == draft.name),
            draft.prose,
            tuple(draft.builds_on),
            constants,
            is_companion=draft.name.casefold() in offered,
        )

    def _written(self, key: str) -> Written:
        return self.written[self.additions[key].keys[0] if key in self.additions else key]

    def _callees_first(self) -> list[str]:
        calls = {key: dict(callees) for key, callees in self.calls.items()}
        while True:
            try:
                return list(graphlib.TopologicalSorter(calls).static_order())
            except graphlib.CycleError as error:
                circle = error.args[1][:0:-1]
                # Blame the topmost book: the ones below it were sound without it.
                start = circle.index(max(self.written.keys() & circle, key=list(self.written).index))
                circle = circle[start:] + circle[: start + 1]
                self._refuse_circle(circle, calls[circle[0]].pop(circle[1]))

    def _calls_in(self, written: Written) -> Iterator[tuple[str, ast.AST]]:
        if written.over:
            yield written.over, written.node
        if written.rewrites:
            yield written.rewrites, written.node
        for name, call in written.names.calls.items():
            if key := self.declared.rule_key(name, (written.draft.name, *written.books)):
                yield key, call

    def _refuse_circle(self, circle: list[str], node: ast.AST) -> None:
        written = self.written[circle[0]]
        names = [name for name, _ in groupby(self._written(key).node.name for key in circle[:-1])]
        names = names[:-1] if names[1:] and names[-1] == names[0] else names
        fix, edit = "Repeat with a while loop instead.", None
        if written.over and len(names) == 1:
            fix = "For the replaced rule, write usual(...). To repeat it, put that in a while loop."
            edit = None if written.adds else mends.respelt(node, names[0], "usual")
        elif (
            written.over
            and (later := f"free_{names[1]}") in self.declared.topmost
            and quoted(node).startswith(names[1])
        ):
            fix = f"Write {later}(...), which comes when this one is over."
            edit = mends.respelt(node, names[1], later)
        elif written.over:
            fix = f"Note it in a field here. Then replace {names[1]} too, and call usual(...) again there."
        problem = f"A rule cannot lead back to itself: {' calls '.join([*names, names[0]])}."
        self.faults.append(Refusal(node, problem, fix, edit).as_fault(written.draft.source))

    def _is_untouched(self, key: str, game: Program) -> bool:
        return key in game.rules and all(
            callee in game.rules
            and self.declared.effects.get(callee) is game.effects[callee]
            and self.declared.rules[callee] is game.rules[callee]
            for callee in self.calls[key]
        )

    def _lowered(self, key: str) -> Rule:
        written = self.written[key]
        draft = written.draft
        if written.over and written.over not in self.declared.rules:
            raise AlreadyRefused
        outlines = [_outline(callee, self.declared) for callee in self.calls[key]]
        game = self.game
        if (
            game
            and key in game.rules
            and all(outlines)
            and outlines == [_outline(each, game) for each in self.calls[key]]
        ):
            return game.rules[key]
        # After an edit to a house rule, most rules of the books below come out just as they did before.
        circumstances = (written.node, self.files_up_to[draft.name], self.types, self.table_files, *outlines)
        rule = draft.lowered.get(circumstances) or self._checked(written)
        if not self.faults:
            draft.lowered[circumstances] = rule
        return rule

    def _gathered(self, key: str) -> Rule:
        added, rules = self.additions[key], self.declared.rules
        if not rules.keys() >= {added.over, *added.keys}:
            raise AlreadyRefused
        usual = rules[added.over]
        shape = replace(usual, inputs=joining.plain_inputs(usual))
        return joining.gathered(
            added, usual, [(rules[k], self._test(self.written[k], shape)) for k in added.keys]
        )

    def _test(self, written: Written, rule: Rule) -> Expression:
        if written.feature is None:
            return YES
        of_class, feature = str(self.declarations.of_creatures), self.declarations.features[written.feature]
        return joining.applies(written, feature, rule, self.declared.classes[of_class], of_class)

    def _keep(self, rule: Rule, key: str) -> None:
        node, effects = self._written(key).node, effects_of(rule.body, self.declared.effects)
        if effects.depth > DEEPEST_CALLS:
            problem = f"{node.name} leads to blocks and calls over {DEEPEST_CALLS} levels deep."
            raise Refusal(
                node, problem, "Use a list in place of a long run of elifs, or fewer layers of calls."
            )
        if effects.length > LARGEST_RULE:
            problem = f"With its calls written out, {node.name} could run to over {LARGEST_RULE:,} lines."
            raise Refusal(node, problem, "Repeat with a loop, not with layers of calls.")
        self.declared.rules[key], self.declared.effects[key] = rule, effects

    def _checked(self, written: Written) -> Rule:
        draft, node = written.draft, written.node
        scope, over = (
            self.declarations.scope(draft, written.books),
            self.declared.rules.get(written.over or ""),
        )
        if over and written.adds and not joining.can_be_added_to(over.result):
            problem = f"{node.name} gives {over.result}, which nothing can be added to."
            raise Refusal(node, problem, "Put @replaces on the line above, and call usual(...).")
        scope.replaced, scope.is_an_addition = None if written.adds else over, written.adds
        scope.is_followed = not draft.is_shipped and draft.name != self.drafts[0].name
        parameters = self._parameters(draft, node, over)
        named = tuple(argument.arg for argument in node.args.args)
        scope.passed_on = {p.name: Local(f"%passed {p.name}", p.type) for p in parameters[len(named) :]}
        inputs = (*named, *(local.name for local in scope.passed_on.values()))
        scope.assignments, scope.rule = written.names.assignments, node
        if len(scope.assignments) > MOST_LOCALS:
            raise Refusal(node, f"A rule may set {MOST_LOCALS} different names.", "Split it into several.")
        scope.variables = {name: parameter.type for name, parameter in zip(named, parameters, strict=False)}
        stated = annotated_type(node.returns, self.declared) if node.returns else None
        stated = NOTHING if stated == NONE else stated
        body, result = lower_body(scope, node, over.result if over else stated)
        prose = ast.get_docstring(node) or ""
        with noting_refusals(draft.source, self.faults):
            _refuse_unknown_mentions(prose, node, {**scope.rulings, **scope.constants}, self.declared.refused)
        if result == UNKNOWN:
            raise AlreadyRefused
        if stated and node.returns and not fits(_as_far_as_written(result, stated, node), stated):
            fix = "Mend the type after ->, or leave it out."
            self.faults.append(Fault(scope.place(node.returns), f"{node.name} gives {result}.", fix))
        replaces = scope.replaced.key if scope.replaced else None
        place = scope.place(node)
        heading = scope.replaced.heading if scope.replaced else ""
        if headed := re.match(r"# +(\S.*)\s*", prose):
            heading, prose = headed[1].strip(), prose[headed.end() :]
        mentioned = (
            each.id for each in nodes_in(node) if isinstance(each, ast.Name) and each.id in scope.constants
        )
        constants = tuple(dict.fromkeys(mentioned))
        rule = Rule(
            node.name,
            draft.name,
            prose,
            place,
            parameters,
            inputs,
            result,
            body,
            replaces,
            written.part,
            heading,
            constants,
            written.rewrites,
            tuple(sorted(set(scope.cautions))),
        )
        test = self._test(written, rule)
        if scope.replaced and written.part:
            rule = replace(rule, prose=scope.replaced.prose, place=scope.replaced.place)
        return joining.guarded(rule, test, scope.replaced) if scope.replaced and written.feature else rule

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
        if replaced and len(names) > len(replaced.parameters):
            fix = f"Write def {node.name}({', '.join(parameter.name for parameter in replaced.parameters)}):"
            raise Refusal(
                node,
                f"This does not take what the {node.name} of {replaced.book} takes.",
                fix,
                mends.swapped(node, r"def [^:]*\):", fix.removeprefix("Write ")),
            )
        defaults = [None] * (len(names) - len(given.defaults)) + given.defaults
        inherited = replaced.parameters if replaced else [None] * len(names)
        own = (self._parameter(draft, *each) for each in zip(given.args, defaults, inherited, strict=False))
        return (*own, *(replaced.parameters[len(names) :] if replaced else ()))

    def _parameter(
        self, draft: Draft, argument: ast.arg, default: ast.expr | None, inherited: Parameter | None
    ) -> Parameter:
        name = argument.arg
        holds = inherited.type if inherited else None
        if argument.annotation:
            holds = annotated_type(argument.annotation, self.declared)
        if holds is None:
            likely = self._usual_annotation(name)
            fix = f"Write {name}: {likely}." if likely else f"Write {name}: int, or {name}: Creature."
            raise Refusal(
                argument,
                f'"{name}" needs a type.',
                fix,
                mends.wrapped(argument, "", f": {likely}") if likely else None,
            )
        value = self.declarations.fixed_value(draft, default, holds).value if default else None
        if inherited and (
            holds != inherited.type or (default and (inherited.required or value != inherited.default))
        ):
            problem = f'"{name}" differs from that of the rule it replaces, where it is {inherited.type}.'
            raise Refusal(argument, problem, "Leave out its type and default: they are inherited.")
        return inherited or Parameter(name, holds, required=default is None, default=value)

    def _usual_annotation(self, name: str) -> str:
        """What other rules take under this name."""
        taken = (each for written in self.written.values() for each in written.node.args.args)
        found = Counter(
            ast.unparse(each.annotation) for each in taken if each.arg == name and each.annotation
        )
        return max(found, key=found.__getitem__, default="")


def _reads_as_it_did_alone(drafts: tuple[Draft, ...]) -> bool:
    """Of the lowest book. A later one may take a name from it, or add to what any_spell() can be."""
    return not any(
        draft.renaming
        if draft.name == drafts[0].name
        else any(each.kind == "spell" for each in draft.features)
        for draft in drafts
    )


def _outline(key: str, among: Declared | Program) -> Hashable:
    """All that checking a call depends on."""
    rule, effects = among.rules.get(key), among.effects.get(key)
    return rule and effects and (key, rule.parameters, rule.result, effects.writes, effects.statements)


def _as_far_as_written(result: Type, stated: Type, rule: ast.FunctionDef) -> Type:
    """A result less the outcomes that only other rules name. A game may gain some as it grows."""
    if not (result.choices and stated.choices):
        return result
    written = {node.value for node in ast.walk(rule) if isinstance(node, ast.Constant)}
    return replace(result, choices=tuple(c for c in result.choices if c in written or c in stated.choices))


def _refuse_unknown_mentions(
    prose: str, node: ast.FunctionDef, known: Mapping[str, object], refused: set[str]
) -> None:
    for name in re.findall(r"\{([^\W\d]\w*)(?::\+)?\}", prose):
        if name not in known and name not in refused:
            problem = f'This description names "{name}", which is not a ruling.'
            raise misspelt(node.body[0], problem, name, known, "Name a ruling, or remove the curly brackets.")

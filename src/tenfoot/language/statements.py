"""Checks and lowers the body of one rule, following what each local holds along every path."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tenfoot.language import calls, comprehensions, conditions, expressions, mends, tuples
from tenfoot.language.annotations import annotated_type
from tenfoot.language.foregone import (
    caution_if_life_is_only_counted_down,
    caution_if_only_a_word,
    caution_if_unheeded,
    note_reach,
)
from tenfoot.language.guessing import name_a_column
from tenfoot.language.mends import Edit
from tenfoot.language.refusals import Refusal, left_out, noting_refusals, quoted
from tenfoot.language.scope import Facts, Scope, StartAgain, Unusable, Variables, merged
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    Aside,
    Assign,
    Block,
    Break,
    Constant,
    Continue,
    Expression,
    Faces,
    Field,
    For,
    If,
    Local,
    Loop,
    Passed,
    Return,
    Roll,
    Store,
)
from tenfoot.program.types import DICE, INT, NONE, NOTHING, UNKNOWN, Type, either, fits, list_of

_DEEPEST_LOOPS = 10


@dataclass
class _OpenLoop:
    label: str
    at_breaks: list[Variables] = field(default_factory=list)
    at_continues: list[Variables] = field(default_factory=list)


def lower_body(scope: Scope, rule: ast.FunctionDef, promised: Type | None) -> tuple[Block, Type]:
    """A rule's instructions and its result, which must be of the `promised` kind if there is one."""
    faults_before, parameters = len(scope.faults), scope.variables
    while True:
        body, scope.variables = _Body(scope, promised), dict(parameters)
        del scope.faults[faults_before:], scope.cautions[:]
        with suppress(StartAgain), scope.capture() as block:
            for name in parameters:
                body.keep_as_dice(name, rule)
            body.statements(rule.body)
            if promised is not None or {returned for _, returned in body.returns} != {DICE, INT}:
                break
            promised = DICE
    scope.block = block
    result = promised if promised is not None else UNKNOWN
    for node, returned in body.returns:
        with noting_refusals(scope.source, scope.faults):
            result = _widened(result, returned, node, fixed=promised is not None)
    if body.reachable:
        scope.emit(Return(NO_VALUE))
        if result not in (UNKNOWN, NOTHING, NONE) and len(scope.faults) == faults_before:
            with noting_refusals(scope.source, scope.faults):
                problem = f"{rule.name} gives {result}, but it can reach its end without giving anything."
                if scope.replaced is None:
                    raise Refusal(rule, problem, "Add a return after its last line.")
                raise Refusal(rule, problem, *_deferring(rule))
    if result == UNKNOWN and body.lost_a_return:
        return tuple(block), UNKNOWN
    return tuple(block), NOTHING if result in (UNKNOWN, NONE) else result


def _deferring(rule: ast.FunctionDef) -> tuple[str, Edit | None]:
    """A second call of the usual rule would have everything happen twice."""
    last, ending = rule.body[-1], f"return {calls.usual_call(rule)}"
    unheeded = [
        each for each in ast.walk(rule) if isinstance(each, ast.Expr) and quoted(each).startswith("usual(")
    ]
    if not unheeded:
        return f"To carry on by the book, end it with: {ending}", mends.line_below(last, ending)
    if unheeded == [last]:
        return 'Put "return" before its last line.', mends.wrapped(last, "return ")
    fix = "Keep what the usual rule gives, as in result = usual(...), and end with: return result"
    if (first := min(unheeded, key=lambda each: each.lineno)) not in rule.body:
        return fix, None
    closing = f"\n{' ' * first.col_offset}return result"
    return fix, mends.wrapped(mends.spanning(first, last), "result = ", closing)


def _use_of(value: ast.expr) -> tuple[str, Edit | None]:
    match value:
        case ast.Compare():
            return 'To set it, write a single "=".', mends.swapped(value, "==", "=")
        case ast.BinOp(ast.Name() | ast.Attribute() as changed, ast.Add() | ast.Sub() | ast.Mult() as how):
            sign = "+" if isinstance(how, ast.Add) else "-" if isinstance(how, ast.Sub) else "*"
            return f'To change {quoted(changed)}, write "{sign}=".', mends.swapped(
                value, re.escape(sign), f"{sign}="
            )
    return "Give it a name, or return it.", None


def _widened(result: Type, returned: Type, node: ast.Return, fixed: bool) -> Type:
    if {result, returned} == {NONE, NOTHING}:
        return NOTHING
    both = either(result, returned)
    if both is None or (fixed and both.optional and not result.optional):
        problem = (
            f"This gives {returned}, where the rule {'should give' if fixed else 'also gives'} {result}."
        )
        if returned.kind == "row" and node.value:
            raise Refusal(node, problem, *name_a_column(returned, node.value, result))
        raise Refusal(node, problem, f"Return {result} here{'' if fixed else ' too'}.")
    return both


class _Body:
    def __init__(self, scope: Scope, promised: Type | None) -> None:
        self.scope, self.promised = scope, promised
        self.reachable = True
        self.returns: list[tuple[ast.Return, Type]] = []
        self.lost_a_return = False
        self.loops: list[_OpenLoop] = []
        self.loop_heads: dict[ast.AST, Variables] = {}

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        for at, node in enumerate(nodes):
            if not self.reachable:
                self.block(nodes[at:], self.scope.variables)  # checked all the same
                self.reachable = False
                return
            finished = False
            if self.scope.is_followed:
                self.scope.emit(Aside((Passed(self.scope.place(node)),)))
            with noting_refusals(self.scope.source, self.scope.faults):
                self.statement(node)
                finished = True
            if not finished:
                self._give_up_on(node)

    def block(self, nodes: Sequence[ast.stmt], variables: Variables) -> tuple[Block, list[Variables]]:
        """A nested block, and what is known at its end, if that can be reached."""
        self.scope.variables, self.reachable = dict(variables), True
        with self.scope.capture() as block:
            self.statements(nodes)
        return tuple(block), [self.scope.variables] if self.reachable else []

    def _give_up_on(self, node: ast.stmt) -> None:
        for inner in ast.walk(node):
            is_set = isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
            if is_set and not (isinstance(node, ast.AugAssign) and quoted(inner) in self.scope.variables):
                self.scope.variables[quoted(inner)] = Unusable()
            self.lost_a_return |= isinstance(inner, ast.Return)
        self.reachable = not isinstance(node, ast.Return)

    def _carry_on_from(self, ends: list[Variables]) -> None:
        self.reachable = bool(ends)
        if ends:
            self.scope.variables = merged(ends)

    def statement(self, node: ast.stmt) -> None:
        scope = self.scope
        match node:
            case ast.Pass():
                pass
            case ast.Expr(ast.Constant(str())):
                caution_if_only_a_word(scope, node)
            case ast.Expr(ast.Call() as call):
                caution_if_unheeded(scope, call, scope.keep(calls.call(scope, call)))
            case ast.Expr(value):
                expressions.value(scope, value)
                raise Refusal(node, "This line works out a value and does nothing with it.", *_use_of(value))
            case ast.Assign(targets, value):
                caution_if_life_is_only_counted_down(scope, node)
                found = expressions.value(scope, value)
                found = self._copied(found) if len(targets) > 1 else self._named_at_once(found, targets[0])
                for target in targets:
                    self._assign(target, found, value)
            case ast.AnnAssign(ast.Name() as target, annotation, ast.expr() as value):
                wanted = annotated_type(annotation, scope.declared)
                self._assign(
                    target, expressions.convert(scope, expressions.value(scope, value), wanted, value), value
                )
                scope.variables[target.id] = wanted
            case ast.AugAssign():
                caution_if_life_is_only_counted_down(scope, node)
                self._update(node)
            case ast.If():
                self._if(node)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue():
                self._jump(node)
            case ast.Return(value):
                found = NO_VALUE if value is None else self._returned(value)
                self.returns.append((node, NOTHING if value is None else found.type))
                scope.emit(Return(found))
                self.reachable = False
            case _:
                raise left_out(node)

    def _returned(self, node: ast.expr) -> Expression:
        """`return usual(...)` is allowed even where the usual rule gives nothing."""
        scope, promised = self.scope, self.promised
        found = calls.call(scope, node) if isinstance(node, ast.Call) else expressions.value(scope, node)
        if promised and {promised, found.type} in ({DICE, INT}, {list_of(DICE), list_of(INT)}):
            return expressions.convert(scope, found, promised, node)
        return found

    def keep_as_dice(self, name: str, node: ast.AST) -> None:
        scope, holds = self.scope, self.scope.variables[name]
        if name in scope.mixed and isinstance(holds, Type) and holds in (DICE, INT):
            scope.emit(Assign(scope.mixed[name], expressions.convert(scope, Local(name, holds), DICE, node)))

    def _copied(self, found: Expression) -> Local:
        copy = Local(self.scope.fresh("kept"), found.type)
        self.scope.emit(Assign(copy.name, found))
        return copy

    def _named_at_once(self, found: Expression, target: ast.expr) -> Expression:
        """In `party = roll(d6)` the roll takes the name, so a prompt for real dice can say whose it is."""
        match self.scope.block[-1:], found, target:
            case [Roll(total) | Faces(total) as throw], Local(name), ast.Name(own) if (
                name == total and name.startswith("%")
            ):
                self.scope.block[-1] = replace(throw, target=own)
                note_reach(self.scope, own, found)
                return Local(own, found.type)
        return found

    def _assign(self, target: ast.expr, found: Expression, value: ast.AST) -> None:
        if isinstance(target, ast.Name):
            self._set_local(target, found.type)
            note_reach(self.scope, target.id, found)
            if not (isinstance(found, Local) and found.name == target.id):
                self.scope.emit(Assign(target.id, found))
            self.keep_as_dice(target.id, target)
        elif isinstance(target, ast.Attribute):
            found, owner = expressions.values(self.scope, [target.value], earlier=[found])
            self._store(owner, target, found, value)
        elif isinstance(target, ast.Tuple | ast.List):
            for inner, part in tuples.taken_apart(self.scope, target, found):
                self._assign(inner, part, value)
        elif isinstance(target, ast.Subscript):
            if expressions.value(self.scope, target.value).type.kind == "dict":
                raise Refusal(target, "A dictionary cannot be changed.", "Keep what changes in a field.")
            raise Refusal(
                target, "A list cannot be changed.", "Make a new one: xs = xs[:i] + [x] + xs[i + 1:]"
            )
        else:
            raise left_out(target)

    def _set_local(self, target: ast.Name, holds: Type) -> None:
        name = target.id
        if holds.kind == "table":
            raise Refusal(target, "A table is used only by its own name.", "Keep a row, not its table.")
        if expressions.DICE_LITERAL.fullmatch(name):
            raise Refusal(
                target, f"{name} is a die, like d6, so it cannot be set.", f"Call it die{name[1:]}."
            )
        if name == "scene":
            raise Refusal(
                target, f'"{name}" already means something, so it cannot be set.', "Use another name."
            )
        if name in self.scope.constants or (name in self.scope.rulings and name not in self.scope.variables):
            fix = 'Use another name. What must change and last belongs in "class Scene:".'
            raise Refusal(target, f'"{name}" is fixed for the whole run, so a rule cannot set it.', fix)
        self.scope.forget(name)
        self.scope.variables[name] = holds

    def _store(self, owner: Expression, target: ast.Attribute, found: Expression, value: ast.AST) -> None:
        scope = self.scope
        place = expressions.field_of(scope, owner, target)
        if not isinstance(place, Field):
            if owner.type.kind == "row":
                raise Refusal(
                    target, "A table cannot be changed.", "Give the cell's value a name, and change that."
                )
            raise Refusal(target, "Dice cannot be changed.", "Make new ones with dice(count, sides).")
        holds = scope.declared.classes[place.field.of_class][target.attr].type
        found = expressions.convert(scope, found, holds, value, f'"{target.attr}"')
        scope.emit(Store(owner, place.field, found, scope.place(target)))
        scope.forget_fields({target.attr})
        path = expressions.path_of(place)
        if (
            path
            and path.split(".").count(target.attr) == 1
            and holds.optional
            and fits(found.type, holds.present)
        ):
            scope.variables[path] = holds.present

    def _update(self, node: ast.AugAssign) -> None:
        scope, target = self.scope, node.target
        if isinstance(target, ast.Attribute):
            owner = scope.keep(expressions.value(scope, target.value))
            before = expressions.field_of(scope, owner, target)
        elif isinstance(target, ast.Name) and target.id in scope.rulings.keys() - scope.variables.keys():
            return self._set_local(target, UNKNOWN)
        else:
            before = expressions.value(scope, target)
        if before.type.kind == "list":
            # In Python this would change the list under every other name that it has.
            name = quoted(target)
            edit = mends.swapped(node, r"\+=", f"= {ast.unparse(target)} +")
            raise Refusal(node, "A list cannot be changed.", f"Make a new one: {name} = {name} + [...]", edit)
        both = expressions.values(scope, [node.value], earlier=[before])
        after = expressions.arithmetic(
            scope, ast.copy_location(ast.BinOp(target, node.op, node.value), node), *both
        )
        if isinstance(target, ast.Attribute):
            return self._store(owner, target, after, node)
        return self._assign(target, after, node)

    def _test(self, node: ast.expr) -> conditions.Test:
        """A refused test still lets the blocks under it be checked."""
        with noting_refusals(self.scope.source, self.scope.faults):
            return conditions.test(self.scope, node)
        return conditions.Test(NO, {}, {})

    def _given(self, facts: Facts) -> Variables:
        return {**self.scope.variables, **facts}

    def _if(self, node: ast.If) -> None:
        tested, before = self._test(node.test), self.scope.variables
        if_true, if_false = self._given(tested.if_true), self._given(tested.if_false)
        then, then_ends = self.block(node.body, if_true)
        otherwise, other_ends = self.block(node.orelse, if_false)
        self.scope.emit(If(tested.value, then, otherwise))
        self._carry_on_from(then_ends + other_ends)
        # Once the branches meet, a text's choices stand in their first order, which is that of its odds.
        for name in tested.if_true.keys() & before.keys():
            was, now = before[name], self.scope.variables.get(name)
            if isinstance(was, Type) and isinstance(now, Type) and fits(was, now) and fits(now, was):
                self.scope.variables[name] = was

    def _jump(self, node: ast.Break | ast.Continue) -> None:
        if not self.loops:
            raise Refusal(
                node, f'"{quoted(node)}" belongs inside a loop.', 'To leave the rule, write "return".'
            )
        loop = self.loops[-1]
        (loop.at_breaks if isinstance(node, ast.Break) else loop.at_continues).append(self.scope.variables)
        self.scope.emit(Break(loop.label) if isinstance(node, ast.Break) else Continue(loop.label))
        self.reachable = False

    def _loop(self, node: ast.While | ast.For) -> None:
        """Check the body again until what is known at its head covers every way of getting there."""
        scope = self.scope
        if node.orelse:
            raise Refusal(
                node.orelse[0], 'A loop has no "else".', "Line it up with the if that it belongs to."
            )
        if len(self.loops) >= _DEEPEST_LOOPS:
            raise Refusal(
                node, f"Loops nest at most {_DEEPEST_LOOPS} deep.", "Move the inner ones to another rule."
            )
        items = comprehensions.loop_items(scope, node.iter) if isinstance(node, ast.For) else None
        # Starting from the last visit's head keeps nested loops from being checked exponentially often.
        head = _covering(scope.variables, self.loop_heads.get(node, scope.variables))
        faults_before, returns_before, lost_before = len(scope.faults), len(self.returns), self.lost_a_return
        while True:
            loop = _OpenLoop(scope.fresh("loop"))
            self.loops.append(loop)
            scope.variables = dict(head)
            try:
                lowered = self._while(node, loop) if items is None else self._for(node, loop, *items)
            finally:
                self.loops.pop()
            wider = _covering(head, *loop.at_continues)
            if wider == head:
                break
            head = wider
            del scope.faults[faults_before:], self.returns[returns_before:]
            self.lost_a_return = lost_before
        self.loop_heads[node] = head
        scope.emit(lowered)
        self._carry_on_from(loop.at_breaks)

    def _while(self, node: ast.While | ast.For, loop: _OpenLoop) -> Loop:
        assert isinstance(node, ast.While)
        with self.scope.capture() as setup:
            tested = self._test(node.test)
        ends_by_test = not (isinstance(tested.value, Constant) and tested.value.value)
        if_false = self._given(tested.if_false)
        body, ends = self.block(node.body, self._given(tested.if_true))
        loop.at_continues += ends
        if ends_by_test:
            loop.at_breaks += [
                if_false,
                *({**if_false, **_new_in(end, if_false)} for end in loop.at_continues),
            ]
        return Loop(loop.label, (*setup, If(tested.value, (), (Break(loop.label),)), *body))

    def _for(self, node: ast.While | ast.For, loop: _OpenLoop, items: Expression, item: Type) -> For:
        assert isinstance(node, ast.For)
        if not isinstance(node.target, ast.Name | ast.Tuple):
            raise left_out(node.target)
        loop.at_breaks.append(dict(self.scope.variables))
        each = Local(node.target.id if isinstance(node.target, ast.Name) else self.scope.fresh("item"), item)
        with self.scope.capture() as naming:
            self._assign(node.target, each, node.iter)
        body, ends = self.block(node.body, self.scope.variables)
        loop.at_continues += ends
        loop.at_breaks += loop.at_continues
        return For(loop.label, each.name, items, (*naming, *body))


def _new_in(end: Variables, head: Variables) -> Variables:
    """The locals that a loop sets for the first time. After it, they are set on some paths only."""
    return {name: known for name, known in end.items() if name not in head and "." not in name}


def _covering(head: Variables, *returning: Variables) -> Variables:
    """What is known at a loop's head. A refused line teaches nothing, since a later pass may accept it."""
    sound = ({**end, **{n: head[n] for n in head if end.get(n) == Unusable()}} for end in returning)
    return {name: known for name, known in merged([head, *sound]).items() if name in head}

"""Joins what traits, spells and conditions change into the chain of replacements, so no engine knows them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tenfoot.language.declaring import BLOW, Additions, Written
from tenfoot.language.refusals import Refusal
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Assign,
    Block,
    Call,
    Conditional,
    Constant,
    Expression,
    Field,
    FieldName,
    If,
    Local,
    Operation,
    Return,
)
from tenfoot.program.rulebook import Feature, Rule, Setting
from tenfoot.program.types import BOOL, INT, NOTHING, Type, either, one_of

ADDED_UP = {"int": "+", "list": "join"}


def applies(
    written: Written, feature: Feature, rule: Rule, fields: Mapping[str, Setting], of_class: str
) -> Expression:
    """The test, on the rule's inputs, of whether its `self` has the feature."""
    assert written.feature
    inputs = _inputs(rule)
    own = inputs[[argument.arg for argument in written.node.args.args].index("self")]

    def test(name: str, *operands: Expression) -> Expression:
        return Operation(name, operands, BOOL, feature.place)

    def field(name: str) -> Expression:
        return Field(own, FieldName(of_class, name), fields[name].type)

    spoken = written.feature.spoken
    fits = spoken in (own.type.choices or ()) if feature.kind == "spell" else own.type.record == of_class
    if not fits or own.type.optional:
        wanted = "the spell" if feature.kind == "spell" else f"a {of_class}"
        fix = f'Put "self" in the place of {wanted}: it takes {", ".join(p.name for p in rule.parameters)}.'
        raise Refusal(written.node, f'Here "self" would be {own.type}.', fix)
    if feature.kind == "spell":
        return test("==", own, Constant(spoken, one_of(spoken)))
    has = field(feature.name)
    has = test(">", has, Constant(0, INT)) if has.type == INT else has
    blow = next((each for each, p in zip(inputs, rule.parameters, strict=True) if p.name == BLOW), None)
    if blow is None or feature.blows is None:
        return has
    blows = field(feature.blows)
    every = test("==", Operation("length", (blows,), INT, feature.place), Constant(0, INT))
    return Conditional(has, Conditional(every, YES, test("contains", blows, blow), BOOL), NO, BOOL)


def guarded(rule: Rule, test: Expression, usual: Rule) -> Rule:
    """A replacement that leaves all to the usual rule unless the test holds."""
    otherwise = (Call("%usual", usual.key, _inputs(rule)), _giving(Local("%usual", usual.result)))
    return replace(rule, body=(If(test, rule.body, otherwise),), woken_by=_woken_by([test]))


def gathered(additions: Additions, usual: Rule, parts: Sequence[tuple[Rule, Expression]]) -> Rule:
    """Runs the usual rule, and then each addition whose test holds. All are written on the same inputs."""
    first, result = parts[0][0], usual.result
    for part, _ in parts:
        result = either(result, part.result) or result
    so_far, inputs = Local("%usual", result), _inputs(replace(first, inputs=plain_inputs(usual)))
    body: list[Call | If] = [Call(so_far.name, usual.key, inputs)]
    for part, test in parts:
        body.append(If(test, _added(Call("%added", part.key, inputs), so_far, part)))
    return replace(
        usual,
        book=first.book,
        inputs=plain_inputs(usual),
        result=result,
        body=(*body, _giving(so_far)),
        replaces=usual.key,
        part=additions.part,
        rewrites=None,
        cautions=(),
        woken_by=_woken_by([test for _, test in parts]),
    )


def _woken_by(tests: Sequence[Expression]) -> tuple[FieldName, ...]:
    needed = tuple(filter(None, map(_field_needed, tests)))
    return needed if len(needed) == len(tests) else ()


def _field_needed(test: Expression) -> FieldName | None:
    """Of a test that `applies` made. A spell has no field."""
    match test:
        case Conditional(has) | Operation(">", (has, _)):
            return _field_needed(has)
    return test.field if isinstance(test, Field) else None


def plain_inputs(rule: Rule) -> tuple[str, ...]:
    return tuple(f"%input{at}" for at in range(len(rule.parameters)))


def can_be_added_to(result: Type) -> bool:
    return result.kind in (*ADDED_UP, "bool", "nothing") and not result.optional


def _added(call: Call, so_far: Local, part: Rule) -> Block:
    """Numbers are summed and lists joined. A yes from any is the answer, and the rest are not run."""
    added = Local(call.target, part.result)
    if so_far.type == BOOL:
        return (If(so_far, (), (call, Assign(so_far.name, added))),)
    if so_far.type == NOTHING:
        return (call,)
    total = Operation(ADDED_UP[so_far.type.kind], (so_far, added), so_far.type, part.place)
    return call, Assign(so_far.name, total)


def _inputs(rule: Rule) -> tuple[Local, ...]:
    return tuple(Local(name, p.type) for name, p in zip(rule.inputs, rule.parameters, strict=True))


def _giving(result: Local) -> Return:
    return Return(NO_VALUE if result.type == NOTHING else result)

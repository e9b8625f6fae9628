"""Adds the marks by which a playtest knows that a house rule came into play.

A replacement that hands its arguments to `usual`, and gives back the answer, has made no difference.
It comes into play when it does anything else: skips `usual`, alters what goes in or comes out, rolls,
tallies, changes a field, or calls a rule that may.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from tenfoot.program.effects import effects_of_rules
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Assign,
    Block,
    Call,
    CameIntoPlay,
    Expression,
    Field,
    If,
    Local,
    Operation,
    Pick,
    Return,
    Roll,
    Statement,
    Store,
    Tally,
    with_blocks,
)
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import BOOL, NOTHING


def house_books(program: Program, asked: Rule) -> list[str]:
    """The books that replace rules, apart from the one that the question's rule first came from."""
    while asked.replaces:
        asked = program.rules[asked.replaces]
    replacing = {rule.book for rule in program.rules.values() if rule.replaces}
    replacing -= {book.name for book in program.books if book.is_companion}
    names = [book.name for book in program.books]
    return [name for name in names[names.index(asked.book) + 1 :] if name in replacing]


@lru_cache(maxsize=8)
def watch(program: Program, books: tuple[str, ...]) -> Program:
    # A watched rule makes its own marks. Any other that rolls or changes things acts for whoever calls it.
    acting = {
        key
        for key, effects in effects_of_rules(program.rules).items()
        if program.rules[key].book not in books and effects.may(Roll, Pick, Store, Tally)
    }
    rules = {
        key: _watched(rule, acting) if rule.book in books else rule for key, rule in program.rules.items()
    }
    return replace(program, rules=rules)


def _watched(rule: Rule, acting: Collection[str]) -> Rule:
    mark = (CameIntoPlay(rule.book),)
    given = [Local(f"%given{at}", parameter.type) for at, parameter in enumerate(rule.parameters)]
    deferred, answer = Local("%deferred", BOOL), Local("%answer", rule.result)

    def mark_unless_equal(first: Expression, second: Expression) -> If:
        equal = "same items" if first.type.kind == "list" else "=="
        return If(Operation(equal, (first, second), BOOL, rule.place), (), mark)

    def marked(statement: Statement) -> Block:
        match statement:
            case Roll() | Pick() | Tally():
                return (*mark, statement)
            case Store(record, field, value):
                return mark_unless_equal(value, Field(record, field, value.type)), statement
            case Call(target, callee, arguments) if callee == rule.replaces:
                return (
                    If(deferred, mark),
                    *map(mark_unless_equal, arguments, given),
                    statement,
                    Assign(deferred.name, YES),
                    Assign(answer.name, NO_VALUE if rule.result == NOTHING else Local(target, rule.result)),
                )
            case Call(_, callee) if callee in acting:
                return (*mark, statement)
            case Return(value) if rule.replaces:
                altered = () if rule.result == NOTHING else (mark_unless_equal(value, answer),)
                return If(deferred, altered, mark), statement
        return (with_blocks(statement, in_block),)

    def in_block(block: Block) -> Block:
        return tuple(new for statement in block for new in marked(statement))

    kept = (Assign(copy.name, Local(name, copy.type)) for copy, name in zip(given, rule.inputs, strict=True))
    opening = (*kept, Assign(deferred.name, NO)) if rule.replaces else ()
    return replace(rule, body=(*opening, *in_block(rule.body)))

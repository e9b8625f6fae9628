"""Adds the marks by which a playtest knows that a house rule came into play: that it changed what happened.

A replacement that hands its arguments to `usual`, and gives back the answer, has made no difference, whatever
it rolled or said. Before it does anything else, the usual rule is rehearsed from the same state and with the
same dice, and then undone. The house rule came into play if the two end differently.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from tenfoot.program.deferring import CHANGES
from tenfoot.program.effects import called_from
from tenfoot.program.game import FATES
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Assign,
    Block,
    Call,
    CameIntoPlay,
    Constant,
    Expression,
    Field,
    FieldName,
    If,
    Jump,
    Local,
    Muster,
    Operation,
    Rehearsal,
    Return,
    Statement,
    Step,
    Store,
    Tally,
)
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import BOOL, INT, NOTHING
from tenfoot.program.walking import target_of, walk, with_blocks


def house_books(program: Program, asked: Rule) -> list[str]:
    """The books that replace rules, apart from the one that the question's rule first came from.

    One that changes how creatures are made does work before any run, where it cannot be watched.
    """
    while asked.replaces:
        asked = program.rules[asked.replaces]
    replacing = {
        rule.book for rule in program.rules.values() if rule.replaces and not makes_creatures(program, rule)
    }
    if maker := program.in_force.get(program.game.fill_in):
        helping = called_from(maker.key, program.rules).values()
        replacing -= {rule.book for rule in helping if rule.replaces and not makes_creatures(program, rule)}
    replacing -= {book.name for book in program.books if book.is_companion}
    names = [book.name for book in program.books]
    return [name for name in names[names.index(asked.book) + 1 :] if name in replacing]


def makes_creatures(program: Program, rule: Rule) -> bool:
    return rule.name in (program.game.fill_in, program.game.adjust)


@lru_cache(maxsize=8)
def watch(program: Program, books: tuple[str, ...]) -> dict[str, Rule]:
    """The program's rules, with the marks in those of some books."""
    changing = {key for key, effects in program.effects.items() if effects.may(*CHANGES)}
    rules = dict(program.rules)
    for book in books:
        # Its own rules make their own marks. Any other that changes things acts for whoever calls it.
        acting, notes = {key for key in changing if rules[key].book != book}, _kept_by(program, book)
        others = (program.rules[key] for key in acting if program.effects[key].may(Tally))
        tallied = {each.name for rule in others for each in walk(rule.body) if isinstance(each, Tally)}
        rules |= {
            key: _Watched(
                rule, acting, (rule.rewrites or rule.replaces) in changing, notes, tallied
            ).marked_rule()
            for key, rule in program.rules.items()
            if rule.book == book
        }
    return rules


def _kept_by(program: Program, book: str) -> set[FieldName]:
    """A book's own fields are only its notes. They make a difference when one of its rules acts on them."""
    fates = {getattr(program.game, fate) for fate in FATES}
    declared = (
        (of_class, field) for of_class, fields in program.classes.items() for field in fields.values()
    )
    return {FieldName(of_class, f.name) for of_class, f in declared if f.book == book and f.name not in fates}


class _Watched:
    _DEFERRED, _REHEARSED = Local("%deferred", BOOL), Local("%rehearsed", BOOL)
    _DICE, _ENDING = Local("%dice before", INT), Local("%usual ending", INT)
    _YES_OR_NO = Local("%whether", BOOL)

    def __init__(
        self,
        rule: Rule,
        acting: Collection[str],
        usual_changes_things: bool,
        notes: Collection[FieldName],
        others_tallies: Collection[str],
    ) -> None:
        self.notes, self.others_tallies = notes, others_tallies
        self.usual = rule.rewrites or rule.replaces
        self.rule, self.acting, self.is_whole = rule, acting, usual_changes_things or not self.usual
        self.reset = set(map(target_of, walk(rule.body)))
        self.mark = (CameIntoPlay(rule.book),)
        self.given = tuple(Local(f"%given{at}", each.type) for at, each in enumerate(rule.parameters))
        self.answer = NO_VALUE if rule.result == NOTHING else Local("%answer", rule.result)

    def marked_rule(self) -> Rule:
        rule = self.rule
        kept = (
            Assign(copy.name, Local(name, copy.type))
            for copy, name in zip(self.given, rule.inputs, strict=True)
        )
        fresh = (Assign(each.name, NO) for each in (self._DEFERRED, self._REHEARSED))
        return replace(
            rule, body=(*kept, *fresh, self._step("note the dice", self._DICE), *self._in(rule.body))
        )

    def _in(self, block: Block) -> Block:
        # A tally of its own is a difference for certain, which spares a rehearsal.
        sure_to_run = takewhile(lambda each: not any(isinstance(s, Jump) for s in walk((each,))), block)
        is_certain = any(
            isinstance(each, Tally)
            and each.name not in self.others_tallies
            and isinstance(each.amount, Constant)
            and each.amount.value
            for each in sure_to_run
        )
        if is_certain:
            return *self.mark, *block
        return tuple(new for statement in block for new in self._marked(statement))

    def _marked(self, statement: Statement) -> Block:
        match statement:
            case Muster(count=amount) | Tally(amount=amount):
                return self._unless_equal(amount, Constant(0, INT), self._before_a_change()), statement
            case Store(record, field, value) if field not in self.notes:
                return self._unless_equal(
                    value, Field(record, field, value.type), self._before_a_change()
                ), statement
            case Call(target, self.usual, arguments):
                altered = (
                    self._unless_equal(argument, given, self._rehearsal())
                    for argument, given, name in zip(arguments, self.given, self.rule.inputs, strict=True)
                    if not (isinstance(argument, Local) and argument.name == name and name not in self.reset)
                )
                answered = (
                    () if self.answer is NO_VALUE else (Assign("%answer", Local(target, self.rule.result)),)
                )
                again = If(self._DEFERRED, self._before_a_change(), tuple(altered))
                return again, statement, Assign(self._DEFERRED.name, YES), *answered
            case Call(_, callee) if callee in self.acting:
                # One that is called may do nothing, as when it heals the unhurt.
                return *(self._before_a_change() if self.usual else self._noted((), NO_VALUE)), statement
            case Return() if not self.usual:
                return If(self._REHEARSED, self._differs(NO_VALUE)), statement
            case Return(value):
                return *self._judged(NO_VALUE if self.answer is NO_VALUE else value), statement
        return (with_blocks(statement, self._in),)

    def _before_a_change(self) -> Block:
        if not (self.usual and self.is_whole):
            return self.mark
        return (
            If(self._REHEARSED, (), (If(self._DEFERRED, self._noted((), self.answer), self._rehearsal()),)),
        )

    def _rehearsal(self) -> Block:
        assert self.usual
        call = Call("%usual answer", self.usual, self.given)
        return self._noted(
            (call,), NO_VALUE if self.answer is NO_VALUE else Local(call.target, self.rule.result)
        )

    def _noted(self, usual: Block, answer: Expression) -> Block:
        """Notes how the usual rule ends. If it has already run, that is how things stand now."""
        opening = (self._step("open", self._YES_OR_NO, earlier=self._DICE), *usual) if usual else ()
        closing = self._step("close" if usual else "note the ending", self._ENDING, answer)
        once = If(self._YES_OR_NO, (*opening, closing, Assign(self._REHEARSED.name, YES)))
        return (If(self._REHEARSED, (), (self._step("may rehearse", self._YES_OR_NO), once)),)

    def _differs(self, value: Expression) -> Block:
        return self._step("differs", self._YES_OR_NO, value, self._ENDING), If(self._YES_OR_NO, self.mark)

    def _judged(self, value: Expression) -> Block:
        altered = (
            ()
            if value is NO_VALUE and self.answer is NO_VALUE
            else (self._unless_equal(value, self.answer, self.mark),)
        )
        return (
            If(self._DEFERRED, (), self._rehearsal()),
            If(self._REHEARSED, self._differs(value), (If(self._DEFERRED, altered),)),
        )

    def _step(
        self, step: Step, target: Local, value: Expression = NO_VALUE, earlier: Expression = NO_VALUE
    ) -> Rehearsal:
        return Rehearsal(step, target.name, self.rule.book, self.is_whole, value, earlier)

    def _unless_equal(self, first: Expression, second: Expression, then: Block) -> If:
        equal = "same items" if first.type.is_sequence else "=="
        return If(Operation(equal, (first, second), BOOL, self.rule.place), (), then)

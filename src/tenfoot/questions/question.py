"""A question as it is typed, and the same question with its books loaded and its creatures on the table."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from tenfoot.bestiary.blocks import Bestiary, StatBlock
from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.language.layering import BookSource, load_rules
from tenfoot.language.shelf import SUFFIX, books_at_hand
from tenfoot.program.game import Game
from tenfoot.program.instructions import FieldName
from tenfoot.program.pruning import Pruned, prune
from tenfoot.program.rulebook import Parameter, Program, Rule
from tenfoot.program.values import Cast, Value, spell
from tenfoot.program.watching import house_books, watch
from tenfoot.questions.creatures import Roster, always_stated, stock_blocks
from tenfoot.questions.monsters import USUAL_BOOK
from tenfoot.questions.namesakes import with_owners
from tenfoot.questions.odds import CHANGES_NOTHING
from tenfoot.questions.roles import blank_record
from tenfoot.questions.rulings import named_among, names_of_rulings, no_such_ruling_hint, that_apply
from tenfoot.questions.stacking import checked_stack
from tenfoot.questions.typed import matching, read_value

_VERSUS = re.compile(r"(?i)vs?\.?|versus|against")


@dataclass(frozen=True)
class Question:
    """A rule and what to run it on. Every value is text, as on the command line."""

    book: BookSource
    rule: str
    arguments: tuple[str, ...] = ()
    books: tuple[BookSource, ...] = ()
    """House rules, laid on top in order."""
    rulings: Mapping[str, str] = field(default_factory=dict)
    monsters: tuple[Path, ...] = ()
    ac: Literal["ascending", "descending"] | None = None

    def __str__(self) -> str:
        words = [f"{book_name(self.book)}:{self.rule}", *map(_quoted, self.arguments)]
        words += (f"--with {_quoted(book_name(book))}" for book in self.books)
        words += (f"--set {_quoted(f'{name}={value}')}" for name, value in self.rulings.items())
        words += (f"--monsters {_quoted(str(path))}" for path in self.monsters)
        return " ".join([*words, *([f"--ac {self.ac}"] if self.ac else [])])

    def program(self) -> Program:
        return load_rules([self.book, *self.books])


def book_name(book: BookSource) -> str:
    return str(book) if isinstance(book, str | Path) else book.name


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.=+/:\\-]+", word) else f'"{word}"'


def split_rule(subject: str) -> tuple[str, str]:
    """The book and the rule of "BOOK:RULE"."""
    book, colon, rule = subject.strip().rpartition(":")
    if colon and book and not rule.casefold().endswith(SUFFIX):
        return book, rule
    refuse_half_a_question(subject)
    raise TenfootError(f'"{subject[:80]}" is not a rule. Write the book and the rule, as in bx:fight.')


def refuse_half_a_question(subject: str) -> None:
    """A book without its rule, or one of the usual game's rules without its book."""
    if subject.casefold().endswith(SUFFIX) or subject.casefold() in books_at_hand():
        first = next((r.name for r in reversed(askable_rules(load_rules([subject])))), "RULE")
        raise TenfootError(f'Name a rule too, as in {subject}:{first}. "tenfoot rules {subject}" lists them.')
    if subject.isidentifier() and subject in load_rules([USUAL_BOOK]).in_force:
        raise TenfootError(f"Name the book too, as in {USUAL_BOOK}:{subject}.")


def askable_rules(program: Program) -> list[Rule]:
    """The rules in force, each book's in reverse order of writing, so that the top book's first is last."""
    order = [book.name for book in program.books]
    rules = sorted(map(program.as_written, program.in_force.values()), key=program.position, reverse=True)
    return sorted(rules, key=lambda rule: (not rule.replaces, order.index(rule.book)))


@dataclass(frozen=True)
class Posed:
    """A question that is ready for any engine."""

    title: str
    program: Program
    rule: Rule
    rulings: Mapping[str, Value]
    cast: Cast
    notes: tuple[str, ...] = ()
    typed: Mapping[str, set[FieldName]] = field(default_factory=dict)
    """For each field that was typed, those that it made different."""
    ungiven: Mapping[str, Mapping[FieldName, Value]] = field(default_factory=dict)
    """For each creature, the usual stats that its block leaves to the book."""

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes, the defaults that the odds rest on, and each typed field that they do not."""
        if not self.typed and not any(self.ungiven.values()):
            return self.notes
        read, remarks = self.pruned.fields, list(self.notes)
        for name, defaults in self.ungiven.items():
            if said := ", ".join(
                f"{each.name}={spell(value)}" for each, value in defaults.items() if each in read
            ):
                remarks.append(f"For {name}: Not given, so as in the book: {said}.")
        idle = (name for name, bearing in self.typed.items() if bearing.isdisjoint(read))
        return (
            *remarks,
            *(f'"{name}" {CHANGES_NOTHING}: no rule that comes into it reads that.' for name in idle),
        )

    @property
    def game(self) -> Game | None:
        """The game's roles, if the rule ends as its fights do."""
        game = self.program.game
        is_fought = self.rule.name == game.fight or not set(game.wins).isdisjoint(
            self.rule.result.choices or ()
        )
        return game if is_fought else None

    @cached_property
    def pruned(self) -> Pruned:
        return prune(self.program, self.rule, self.rulings, self.cast)

    @cached_property
    def house_books(self) -> list[str]:
        return house_books(self.program, self.rule)

    @cached_property
    def watched(self) -> Pruned:
        """The pruned program, marked to tell when each house rule comes into play."""
        if not self.house_books:
            return self.pruned
        return prune(watch(self.program, tuple(self.house_books)), self.rule, self.rulings, self.cast)

    def rulings_assumed(self, pruned: Pruned, narrating: bool = False) -> dict[str, str]:
        """The rulings that the question can meet, and any that the user changed."""
        return {
            name: spell(value)
            for name, value in self.rulings.items()
            if name in pruned.rulings
            or (narrating and name in pruned.narrated_rulings)
            or value != self.program.rulings[name].default
        }


def pose(question: Question, ignored: Collection[str] = ()) -> Posed:
    """`ignored` names the fields and rulings that only another variant of the question has."""
    program = question.program()
    rule = find_rule(program, question.rule, book_name(question.book))
    rulings = settle_rulings(program, question.rulings, ignored)
    notes = checked_stack([question.book, *question.books], rulings, rule.name)
    bestiaries = [_bestiary(path, question.ac) for path in question.monsters]
    own = [block for bestiary in bestiaries for block in bestiary.blocks]
    stock = stock_blocks(program)
    typed = arguments_by_name(question, rule, program)
    roster = Roster(program, rulings, with_owners(stock, own, typed.values()), ignored)
    arguments = tuple(
        _argument(p, typed[p.name], roster) if p.name in typed else p.default for p in rule.parameters
    )
    notes += [f"{fault.place}: {fault.problem}" for bestiary in bestiaries for fault in bestiary.faults]
    notes += roster.notes()
    cast = Cast(blank_record(program, "Scene", "the referee"), arguments, roster.numbered())
    return Posed(
        str(question), program, rule, rulings, cast, tuple(notes), roster.typed, _ungiven(roster, stock)
    )


def _ungiven(roster: Roster, stock: Sequence[StatBlock]) -> dict[str, dict[FieldName, Value]]:
    expected = always_stated(stock) - roster.typed.keys()
    return {
        record.name: {
            FieldName(record.of_class, name): value
            for name, value in record.fields.items()
            if name in expected and name not in roster.used[record.name].fields
        }
        for record in roster.records
        if record.name in roster.used
    }


def _bestiary(path: Path, ac: Literal["ascending", "descending"] | None) -> Bestiary:
    # The readers are slow to load, and most questions need none.
    from tenfoot.bestiary.reading import read_bestiary_file

    return read_bestiary_file(path, ac)


def find_rule(program: Program, typed: str, book: str) -> Rule:
    if name := matching(typed, program.in_force):
        return program.in_force[name]
    hint = suggest(typed, program.in_force, f'"tenfoot rules {book}" lists them.')
    raise TenfootError(f'{book} has no rule called "{typed[:80]}". {hint}')


def settle_rulings(
    program: Program, typed: Mapping[str, str], ignored: Collection[str] = ()
) -> dict[str, Value]:
    """Every ruling's value: as typed, or else its default."""
    rulings = {name: ruling.default for name, ruling in program.rulings.items()}
    known = [*names_of_rulings([program]), *ignored] if typed else []
    if unknown := [written for written in typed if not named_among(written, known)]:
        otherwise = f"The rulings are {listed(rulings)}. A house rule's own need its book: add --with."
        hint = no_such_ruling_hint(unknown[0], known, otherwise if rulings else "")
        raise TenfootError(f'There is no ruling called "{unknown[0][:80]}". {hint}'.strip())
    for name, text in that_apply(program, typed).items():
        rulings[name] = read_value(text, program.rulings[name].type, f'The ruling "{name}"')
    return rulings


def placeholders(rule: Rule) -> list[str]:
    """Such as ATTACKER, TARGET and [BONUS]."""
    return [p.name.upper() if p.required else f"[{p.name.upper()}]" for p in rule.parameters]


def arguments_by_name(question: Question, rule: Rule, program: Program) -> dict[str, str]:
    names = [parameter.name for parameter in rule.parameters]
    usage = f"It takes: {' '.join(placeholders(rule))}." if names else "It takes none."
    by_name: dict[str, str] = {}
    in_order: list[str] = []
    for argument in question.arguments:
        if not (named := re.fullmatch(r"\s*([^\W\d][\w-]*)\s*=(.*)", argument, re.S)) or re.match(
            r"\s*d\d", argument
        ):
            in_order.append(argument)
        elif (name := matching(named[1], names)) is None:
            as_ruling = (
                f"It is a ruling: write --set {argument}" if matching(named[1], program.rulings) else ""
            )
            raise TenfootError(
                f'{rule.name} has no argument "{named[1]}". {as_ruling or suggest(named[1], names, usage)}'
            )
        elif name in by_name:
            raise TenfootError(f'"{name}" is given twice.')
        else:
            by_name[name] = named[2]
    unnamed = [name for name in names if name not in by_name]
    if len(in_order) > len(unnamed):
        hint = ""
        if between := next(filter(_VERSUS.fullmatch, in_order), None):
            hint = f' Leave out "{between}".'
        elif any(parameter.type.has_records for parameter in rule.parameters):
            hint = ' Put quotes around creatures: "6 kobolds".'
        raise TenfootError(f"{rule.name} is given too many arguments. {usage}{hint}")
    typed = by_name | dict(zip(unnamed, in_order, strict=False))
    if missing := [p.name.upper() for p in rule.parameters if p.required and p.name not in typed]:
        raise TenfootError(f"{rule.name} still needs {listed(missing)}. {usage}")
    return typed


def _argument(parameter: Parameter, text: str, roster: Roster) -> Value:
    wanted, what = parameter.type, parameter.name.upper()
    if not wanted.has_records or (wanted.optional and text.strip().casefold() in ("", "none")):
        return read_value(text, wanted, what)
    records: Sequence[Value] = roster.muster(text, wanted.record or wanted.item.record)
    if wanted.kind == "list" and (text.strip() or not parameter.required):
        return tuple(records)
    if len(records) != 1:
        raise TenfootError(
            f'{what} should be one {wanted.record.lower()}, and "{text[:80]}" is {len(records)}.'
            if text.strip()
            else f"{what} is empty."
        )
    return records[0]

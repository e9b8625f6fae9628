"""A question with its books loaded and its creatures on the table."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePath
from typing import Literal

from tenfoot.bestiary.blocks import Bestiary, StatBlock
from tenfoot.casting.creature_names import with_flag
from tenfoot.casting.in_force import Rulings
from tenfoot.casting.kinds import Kinds
from tenfoot.casting.namesakes import with_owners
from tenfoot.casting.opening import Opening, with_an_opening
from tenfoot.casting.question import Question, arguments_by_name, book_name, find_rule
from tenfoot.casting.roles import blank_record
from tenfoot.casting.roster import Roster, always_stated, stock_blocks
from tenfoot.casting.rulings import settle_rulings
from tenfoot.casting.stacking import checked_stack
from tenfoot.casting.typed import read_value
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.shelf import BookSource, is_shipped
from tenfoot.notes import Note
from tenfoot.program.coming_into_play import house_books
from tenfoot.program.game import Game
from tenfoot.program.instructions import FieldName
from tenfoot.program.pruning import Pruned, prune
from tenfoot.program.rulebook import Parameter, Program, Rule
from tenfoot.program.values import Cast, Record, Value, spell
from tenfoot.remedies import ReadBook, Retype

_WEIGHTY_IN_A_BOOK = 2


@frozen
class Posed:
    """A question that is ready for any engine."""

    title: str
    program: Program
    rule: Rule
    rulings: Mapping[str, Value]
    cast: Cast
    notes: tuple[Note, ...] = ()
    typed: Mapping[str, set[FieldName]] = field(default_factory=dict)
    """For each field that was typed, those that it made different."""
    ungiven: Mapping[str, Mapping[FieldName, Value]] = field(default_factory=dict)
    """For each creature, the usual stats that its block leaves to the book."""
    in_words: str = ""
    arguments: Mapping[str, str] = field(default_factory=dict)
    """As they were typed, by name."""
    opening: Opening | None = None
    """Where the question itself has dice."""
    company: tuple[Record, ...] = ()
    """Creatures of other questions, with which this one is to share its compiled rules."""

    @property
    def entry(self) -> Rule:
        """What an engine runs."""
        return self.opening.whole if self.opening else self.rule

    @property
    def always_present(self) -> list[Record]:
        return [each for each in self.cast.records if not (self.opening and each in self.opening.unsure)]

    def notes_on(self, newcomers: Iterable[Record]) -> list[Note]:
        kinds, names = self.cast.model_of, {each.name for each in newcomers}
        return (
            [note for note in kinds.roster.notes(names) if note not in self.notes]
            if isinstance(kinds, Kinds)
            else []
        )

    @property
    def remarks(self) -> tuple[Note, ...]:
        """The notes, the defaults that the odds rest on, and each typed field that they do not."""
        read, remarks = self.pruned.meets.fields, [*self.notes, *self.notes_on(self.pruned.models.values())]
        for name, defaults in self.ungiven.items():
            if said := ", ".join(
                f"{each.name}={spell(value)}" for each, value in defaults.items() if each in read
            ):
                remarks.append(Note(f"For {name}: Not given, so as in the book: {said}."))
        idle = (name for name, bearing in self.typed.items() if bearing.isdisjoint(read))
        return (
            *remarks,
            *(
                Note(
                    f'"{name}" changes nothing in this question: no rule that comes into it reads that.',
                    "idle field",
                )
                for name in idle
            ),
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
        return prune(self.program, self.entry, self.rulings, self.cast, self.company)

    @cached_property
    def house_books(self) -> list[str]:
        return house_books(self.program, self.rule)

    @cached_property
    def watched(self) -> Pruned:
        """The pruned program, marked to tell when each house rule comes into play."""
        if not self.house_books:
            return self.pruned
        return prune(self.program, self.entry, self.rulings, self.cast, self.company, tuple(self.house_books))

    @property
    def house_titles(self) -> dict[str, str]:
        return {book.name: book.short_title for book in self.program.books if book.name in self.house_books}

    def rulings_assumed(self, pruned: Pruned, narrating: bool = False) -> Rulings:
        """The rulings that the question can meet, and any that the user changed.

        A book declares its weightiest rulings first.
        """
        declared, met = (
            self.program.rulings,
            pruned.meets.rulings | (pruned.meets.narrated_rulings if narrating else set()),
        )
        changed = frozenset(name for name, value in self.rulings.items() if value != declared[name].default)
        found = Rulings({name: spell(value) for name, value in self.rulings.items() if name in met | changed})
        by_book = groupby(found, lambda name: declared[name].book)
        found.changed = changed
        found.minor = (
            frozenset(name for _, own in by_book for name in list(own)[_WEIGHTY_IN_A_BOOK:]) - changed
        )
        return found

    def has_the_creatures_of(self, other: "Posed") -> bool:
        """Whether they start the same, as far as the other's books can tell."""
        mine, theirs = ((*each.cast.records, *each.pruned.models.values()) for each in (self, other))
        return all(b.fields.items() <= a.fields.items() for a, b in zip(mine, theirs, strict=False))

    def unused_flag(self, book: str) -> str:
        """The first flag that a book gives to creatures, if nobody here has it."""
        fields = self.program.classes.get(self.program.creature_class or "", {}).values()
        own = (each.name for each in fields if each.book == book and each.default is False)
        flag = next((name for name in own if name[0] != "_" and name not in self.program.feature_of), "")
        everyone = (*self.cast.records, *self.pruned.models.values()) if flag else ()
        return "" if any(record.fields.get(flag) for record in everyone) else flag

    def never_in_play(self, book: str) -> Note:
        said, flag = (
            f'The house rule "{self.house_titles[book]}" never came into play.',
            self.unused_flag(book),
        )
        sides = [p.name for p in self.rule.parameters if p.type.has_records and self.arguments.get(p.name)]
        if not (flag and sides):
            said += " Whatever it rolled or said, each of its rules ended as the usual one would have."
            return Note(said, "idle book", ReadBook(book, "the flags and rulings that call on it"))
        # In a fight the foes come last, and in a single deed the doer comes first.
        side = sides[-1 if self.game else 0]
        remedy = Retype(self.arguments[side], with_flag(self.arguments[side], flag), side)
        return Note(f'{said} Nobody here has its flag "{flag}".', "idle book", remedy)


def pose(question: Question, ignored: Collection[str] = ()) -> Posed:
    """`ignored` names the fields and rulings that only another variant of the question has."""
    program = question.program()
    rule = find_rule(program, question.rule, book_name(question.book))
    rulings = settle_rulings(program, question.rulings, ignored)
    notes = list(map(Note, checked_stack([question.book, *question.books], rulings, rule.name)))
    notes += (
        note
        for book in (question.book, *question.books)
        if not is_shipped(book)
        for note in _cautions(program, book)
    )
    bestiaries = [_bestiary(path, question.ac) for path in question.monsters]
    own = [block for bestiary in bestiaries for block in bestiary.blocks]
    stock = stock_blocks(program)
    typed = arguments_by_name(question, rule, program)
    roster = Roster(program, rulings, with_owners(stock, own, typed.values()), ignored)
    kinds = Kinds(Roster(program, rulings, roster.blocks))
    arguments = tuple(
        _argument(p, typed[p.name], roster) if p.name in typed else p.default for p in rule.parameters
    )
    notes += [Note(f"{fault.place}: {fault.problem}") for bestiary in bestiaries for fault in bestiary.faults]
    notes += roster.notes()
    notes += (
        Note(f"Your own {name} takes the place of the table that is shipped.") for name in program.own_tables
    )
    cast, opening = (
        Cast(blank_record(program, "Scene", "the referee"), arguments, roster.numbered(), kinds),
        None,
    )
    if roster.unsettled:
        program, cast, opening = with_an_opening(program, rule, cast, roster.unsettled)
    return Posed(
        str(question),
        program,
        rule,
        rulings,
        cast,
        tuple(notes),
        roster.typed,
        _ungiven(roster, stock),
        question.in_words(),
        typed,
        opening,
    )


def _cautions(program: Program, book: BookSource) -> list[Note]:
    from tenfoot.language.cautions import cautions_on_rules
    from tenfoot.language.layering import draft_of

    return [
        Note(f"{PurePath(each.place.file).name}, line {each.place.line}: {each.problem}", "caution")
        for each in cautions_on_rules(program, draft_of(book))
    ]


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


def _argument(parameter: Parameter, text: str, roster: Roster) -> Value:
    wanted, what = parameter.type, parameter.name.upper()
    if "record" not in (wanted.kind, wanted.item.kind) or (
        wanted.optional and text.strip().casefold() in ("", "none")
    ):
        return read_value(text, wanted, what)
    records: Sequence[Value] = roster.muster(text, wanted.record or wanted.item.record)
    if wanted.kind == "list" and (text.strip() or not parameter.required):
        return tuple(records)
    is_rolled = any(each.how_many and each.records[0] in records for each in roster.unsettled)
    if len(records) != 1 or is_rolled:
        count = f"{'up to ' * is_rolled}{len(records)}"
        raise TenfootError(
            f'{what} should be one {wanted.record.lower()}, and "{text[:80]}" is {count}.'
            if text.strip()
            else f"{what} is empty."
        )
    return records[0]

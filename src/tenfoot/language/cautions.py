"""Finds what a sound book says that can have no effect. None of it stops the book from running."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from tenfoot.document.names import as_heading
from tenfoot.errors import Fault, Mend
from tenfoot.files import read_text
from tenfoot.language import mends
from tenfoot.language.drafts import Draft
from tenfoot.language.features import DraftFeature
from tenfoot.language.layering import declared_at, draft_of
from tenfoot.language.loading import load_rules
from tenfoot.language.refusals import Refusal
from tenfoot.language.rewording import redescribed
from tenfoot.language.shelf import BookSource
from tenfoot.program.deferring import changes_nothing
from tenfoot.program.instructions import Call, FieldName, RulingValue
from tenfoot.program.rulebook import Program, Rule, Setting
from tenfoot.program.types import BOOL
from tenfoot.program.walking import expressions_in, walk


def cautions_for(book: BookSource) -> list[Fault]:
    program, draft = load_rules([book]), draft_of(book)
    effects = program.effects.values()
    reads = frozenset().union(*(each.reads for each in effects))
    writes = frozenset().union(*(each.writes for each in effects))
    found = [*cautions_on_rules(program, draft), *_unread_rulings(program, draft)]
    for of_class, fields in program.classes.items():
        for field in (each for each in fields.values() if each.place.file == draft.source.file):
            name = FieldName(of_class, field.name)
            found += _idle_field(program, draft, field, name in reads, name in writes, of_class)
    if (
        not (
            found
            or draft.rules
            or draft.features
            or draft.constants
            or draft.chapters
            or draft.roles
            or draft.classes
        )
        and not draft.builds_on
    ):
        fix = (
            "Text in quotes is only for people to read. Start from a recipe, or from one of the game's rules."
        )
        found.append(Fault(draft.source.at(1), "This book has no rule in it yet.", fix))
    return sorted(found)


@lru_cache(maxsize=32)
def cautions_on_rules(program: Program, draft: Draft) -> tuple[Fault, ...]:
    """Those that hold whatever the question."""
    own = [rule for rule in program.rules.values() if rule.book == draft.name]
    found = {caution for rule in own for caution in rule.cautions}
    blocks: list[Draft | DraftFeature] = [draft, *draft.features]
    for node in (node for block in blocks for node in block.rules):
        found.update(each.as_fault(draft.source) for each in _unread_names(node))
        is_explained = any(node.lineno <= each.place.line <= (node.end_lineno or 0) for each in found)
        if not is_explained and (idle := _idle_rule(program, draft, node, own)):
            found.add(idle.as_fault(draft.source))
    return tuple(sorted(found))


def _unread_names(rule: ast.FunctionDef) -> Iterator[Refusal]:
    for line, later in _with_what_follows(rule.body, ()):
        match line:
            case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if not name.startswith("_"):
                names = (each for node in later for each in ast.walk(node) if isinstance(each, ast.Name))
                if not any(each.id == name and isinstance(each.ctx, ast.Load) for each in names):
                    problem = f'"{name}" is set here, and nothing reads it afterwards.'
                    yield Refusal(line, problem, _use_for(rule, line, name))


def _with_what_follows(
    block: Sequence[ast.stmt], afterwards: Sequence[ast.stmt]
) -> Iterator[tuple[ast.stmt, Iterable[ast.stmt]]]:
    """Each line, and all that might run after it."""
    for at, line in enumerate(block):
        yield line, chain(islice(block, at + 1, None), afterwards)
        if isinstance(line, ast.If | ast.For | ast.While):
            later = [*[line] * (not isinstance(line, ast.If)), *block[at + 1 :], *afterwards]
            yield from _with_what_follows(line.body, later)
            yield from _with_what_follows(line.orelse, later)


def _use_for(rule: ast.FunctionDef, line: ast.stmt, name: str) -> str:
    usuals = (each.lineno for each in ast.walk(rule) if isinstance(each, ast.Name) and each.id == "usual")
    if (usual := max(usuals, default=None)) is None:
        return "Use it on a later line, return it, or take this line out."
    if usual < line.lineno:
        return "To change what the usual rule does, put this before the line with usual(...)."
    parameters = [argument.arg for argument in rule.args.args]
    drawn_on = (each.id for each in ast.walk(line) if isinstance(each, ast.Name) and each.id in parameters)
    meant = next(drawn_on, None) if isinstance(line, ast.Assign) else None
    return f"Give it to usual(...){f', or call it {meant}' if meant and meant != name else ''}."


def _idle_rule(program: Program, draft: Draft, node: ast.FunctionDef, own: list[Rule]) -> Refusal | None:
    rule = next((each for each in own if each.name == node.name and not each.part), None)
    if rule is None or node not in draft.rules:
        return None
    if rule.rewrites and _steps(_original(program, rule)) == _steps(node):
        return Refusal(node, f"So far, this {node.name} is the same as the book's.", "Change any line of it.")
    is_for_players = rule.prose and not rule.prose.startswith("(")
    if rule.rewrites and is_for_players and rule.prose == program.rules[rule.rewrites].prose:
        problem = "You have changed this rule, but players will still read the book's words for it."
        return Refusal(node.body[0], problem, "Change the text in three quotes to say what it does now.")
    if rule.replaces and changes_nothing(program, rule):
        fix = "Give usual(...) something different, set a field, or return another result."
        return Refusal(
            node, f"This {node.name} does just what the usual one does, so it changes nothing.", fix
        )
    below = next((each for each in program.books if f"{each.name}_{node.name}" in program.in_force), None)
    calls = (step for each in program.rules.values() for step in walk(each.body) if isinstance(step, Call))
    theirs = program.in_force[f"{below.name}_{node.name}"].parameters if below else ()
    is_alike = [each.type for each in rule.parameters] == [
        each.type for each in theirs[: len(rule.parameters)]
    ]
    if below and is_alike and not node.decorator_list and not any(call.rule == rule.key for call in calls):
        problem = f'"{below.name}" has its own {node.name}, and will not call this one.'
        fix = "To take it over, put @replaces on the line above."
        return Refusal(node, problem, fix, mends.line_above(node, "@replaces"))
    return None


def _original(program: Program, rewritten: Rule) -> ast.FunctionDef | ast.ClassDef:
    rule = program.rules[rewritten.rewrites or ""]
    return declared_at(next(book.path for book in program.books if book.name == rule.book), rule.place)[1]


def _steps(rule: ast.FunctionDef | ast.ClassDef) -> list[str]:
    return [ast.dump(line) for line in rule.body[ast.get_docstring(rule) is not None :]]


def _unread_rulings(program: Program, draft: Draft) -> Iterator[Fault]:
    parts = (part for rule in program.rules.values() for part in expressions_in(rule.body))
    read = {part.name for part in parts if isinstance(part, RulingValue)} if draft.rulings else set()
    for name, node, _ in draft.rulings:
        if name not in read:
            fix = "Use it in a rule, in place of a fixed value."
            yield Fault(
                draft.source.place(node),
                f'No rule reads the ruling "{name}", so setting it does nothing.',
                fix,
            )


def _idle_field(
    program: Program, draft: Draft, field: Setting, is_read: bool, is_set: bool, of_class: str
) -> Iterator[Fault]:
    name, feature = field.name, program.feature_of.get(field.name)
    if is_set and not is_read and name not in (program.game.dead, program.game.lost, program.game.risen):
        fix = "Test it in the rule that it should affect. To count how often it happens, use tally(...)."
        yield Fault(field.place, f'"{name}" is set, but no rule reads it, so it changes no odds.', fix)
    is_a_flag = feature.name == name if feature else field.type == BOOL and not field.default
    if (
        is_set
        or not is_read
        or not is_a_flag
        or draft.is_shipped
        or not draft.builds_on
        or _is_given(draft, name)
    ):
        return
    if of_class == "Scene" or (feature and feature.kind == "condition"):
        yield Fault(
            field.place,
            f'No rule sets "{name}", so it never applies.',
            "Set it in the rule that brings it about.",
        )
    elif not (feature and feature.words):
        who = program.game.yardstick or of_class.lower()
        line = f'Try: {program.game.fight} "{who} ({name})" "{who}"'
        fix = f'Give it to someone in a question, as in "{who} ({name})". A "Try:" line keeps the question.'
        is_fought = program.game.fight in program.in_force
        yield Fault(
            field.place,
            f'Nobody has "{name}" yet.',
            fix,
            _with_a_question(draft, line) if is_fought else None,
        )


def _is_given(draft: Draft, flag: str) -> bool:
    """By a suggested question, by a stock creature, or to one that is mustered."""
    stock = draft.path.with_suffix(".csv")
    said = [
        *re.findall(r"(?m)^\s*Try:.*|muster\(.*", draft.text),
        read_text(stock) if stock.is_file() else "",
    ]
    return bool(re.search(rf"(?i)\b{re.escape(flag).replace('_', '[_ ]')}\b", "\n".join(said)))


def _with_a_question(draft: Draft, line: str) -> Mend | None:
    return redescribed(draft, f"{draft.prose or as_heading(draft.name.replace('-', '_'))}\n\n{line}")

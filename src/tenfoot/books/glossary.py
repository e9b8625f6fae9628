"""Every name that a rule may use, with what it means, for whoever is writing one."""

import tomllib
from collections.abc import Mapping
from dataclasses import field
from functools import cache

from tenfoot.books.contents import plain_prose
from tenfoot.errors import listed
from tenfoot.files import LIBRARY, read_text
from tenfoot.frozen import frozen
from tenfoot.language.joining import can_be_added_to
from tenfoot.language.written_tables import column_name
from tenfoot.program.rulebook import Program, Rule, Setting
from tenfoot.program.types import NOTHING
from tenfoot.program.values import KeyedTable, Value, WrittenTable, spell


@frozen
class Name:
    name: str
    kind: str
    """A "word" of the language, a "rule", "field", "scene field", "ruling" or "constant"."""
    usage: str
    about: str
    title: str = ""
    takes: dict[str, str] = field(default_factory=dict)
    """What each parameter of a rule is."""
    steps: dict[str, str] = field(default_factory=dict)
    """For each mark that can stand on a rule of another book, a first step that changes nothing."""


@cache
def words_of_the_language() -> tuple[Name, ...]:
    words = tomllib.loads(read_text(LIBRARY / "language.toml"))
    return tuple(Name(name, "word", *meaning) for name, meaning in words.items())


def names_in_reach(program: Program, own: str) -> list[Name]:
    """For the book called `own`, which may or may not be in the program."""
    constants = {name: value for book in program.books for name, value in book.constants.items()}
    known = constants | {name: ruling.default for name, ruling in program.rulings.items()}
    rules = (_rule(program, _beneath(program, rule, own), own, known) for rule in program.in_force.values())
    fields = (
        _setting(each, "scene field" if of_class == "Scene" else "field", known)
        for of_class, settings in program.classes.items()
        for each in settings.values()
        if each.book == own or not each.name.startswith("_")
    )
    return [
        *words_of_the_language(),
        *sorted(rules, key=lambda each: each.name),
        *fields,
        *(_setting(ruling, "ruling", known) for ruling in program.rulings.values()),
        *(
            Name(name, "constant", name, _constant(value))
            for name, value in constants.items()
            if name[0] != "_"
        ),
    ]


def _beneath(program: Program, rule: Rule, own: str) -> Rule:
    """What is being changed tells more than the change."""
    while (rule.part or rule.book == own) and (below := rule.rewrites or rule.replaces):
        rule = program.rules[below]
    return rule


def _rule(program: Program, rule: Rule, own: str, known: Mapping[str, Value]) -> Name:
    names, result = ", ".join(each.name for each in rule.parameters), program.in_force[rule.name].result
    takes = {each.name: str(each.type) for each in rule.parameters}
    gives = "" if result == NOTHING else f" Gives {result}."
    steps = {"replaces": f"{'return ' * bool(gives)}usual({names})"}
    if can_be_added_to(result):
        steps["adds"] = {"int": "return 0", "bool": "return False", "list": "return []"}.get(
            result.kind, "pass"
        )
    about = (plain_prose(rule.prose, known) + gives).strip()
    return Name(
        rule.name,
        "rule",
        f"{rule.name}({names})",
        about,
        rule.title,
        takes,
        steps if rule.book != own else {},
    )


def _setting(setting: Setting, kind: str, known: Mapping[str, Value]) -> Name:
    holds = f"It is {setting.type}, and starts as {spell(setting.default)}."
    usage = {"field": "creature.", "scene field": "scene."}.get(kind, "") + setting.name
    return Name(setting.name, kind, usage, f"{plain_prose(setting.prose, known)} {holds}".strip())


def _constant(value: Value) -> str:
    if isinstance(value, WrittenTable | KeyedTable):
        return f"A table, with the columns {listed(map(column_name, value.as_written[0][1:]))}."
    return spell(value)[:200]

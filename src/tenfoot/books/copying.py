"""The text of a new house rule that starts from one rule of another book."""

import re

from tenfoot.casting.question import find_rule
from tenfoot.language.layering import written_out
from tenfoot.language.loading import load_rules
from tenfoot.program.rulebook import Program, Rule


def house_rule_from(book: str, rule_name: str) -> str:
    """A book that rewrites the rule with a copy of itself, and so changes nothing until it is edited."""
    program = load_rules([book])
    rule = program.as_written(find_rule(program, rule_name, book))
    title = f"My {rule.name.replace('_', ' ')} rule"
    return f'"""{title}"""\n\nbuilds_on("{program.books[-1].name}")\n\n\n{rewritten(program, rule)}\n'


def rewritten(program: Program, rule: Rule) -> str:
    path = next(each.path for each in program.books if each.name == rule.book)
    return "@rewrites\n" + re.sub(r"\A@.*\n", "", written_out(path, rule.place))

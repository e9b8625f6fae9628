"""The text of a new house rule that starts from one rule of another book."""

from tenfoot.language.layering import load_rules, written_out
from tenfoot.language.shelf import UnsavedBook
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.questions.books import check_book
from tenfoot.questions.question import find_rule


def house_rule_from(book: str, rule_name: str) -> str:
    """A book that replaces the rule with a copy of itself, and so changes nothing until it is edited.

    A rule that leans on its book's private names, or is a house rule already, is called and not copied.
    """
    program = load_rules([book])
    rule = program.as_written(find_rule(program, rule_name, book))
    title = f"My {rule.name.replace('_', ' ')} rule"
    opening = f'"""{title}"""\n\nbuilds_on("{program.books[-1].name}")\n\n\n@replaces\n'
    path = next(each.path for each in program.books if each.name == rule.book)
    copied = f"{opening}{written_out(path, rule.place)}\n"
    if rule.replaces or check_book(UnsavedBook(title, copied)):
        return opening + _calling_the_usual(rule)
    return copied


def _calling_the_usual(rule: Rule) -> str:
    names = ", ".join(parameter.name for parameter in rule.parameters)
    return (
        f"def {rule.name}({names}):\n"
        '    """Say here what your players should read."""\n'
        "    # Your own steps go here. The last line carries on by the book.\n"
        f"    {'' if rule.result == NOTHING else 'return '}usual({names})\n"
    )

"""Tells a question about a rule from one about dice, without loading what either needs."""

import re

from tenfoot.language.shelf import SUFFIX, shelved_books


def names_a_rule(subject: str) -> bool:
    """Whether this is BOOK:RULE, or a book that lacks its rule. In dice, a colon is only ever in a label."""
    unlabelled = re.sub(r"\[[^\[\]]*\]|\s#.*", "", subject).strip().casefold()
    return ":" in unlabelled or unlabelled.endswith(SUFFIX) or unlabelled in shelved_books()

"""Variants of several changes, outcomes added together, and what is shown while the solver works."""

from fractions import Fraction

import pytest

import tenfoot
from tenfoot.bench.answering import Asked, answer
from tenfoot.bench.tries import changes_in
from tenfoot.casting.question import Question

DUEL = ("bx:fight", "fighter 1", "orc")


@pytest.mark.parametrize(
    ("typed", "changes"),
    [
        ("shields+morale=no", ("shields", "morale=no")),
        ("extra=d6+1 + shields", ("extra=d6+1", "shields")),
        ("extra=d6+2d4+dismember", ("extra=d6+2d4", "dismember")),
        ("bonus=+1+./mine.rules", ("bonus=+1", "./mine.rules")),
    ],
)
def test_a_plus_joins_changes_unless_it_belongs_to_a_value(typed, changes):
    assert changes_in(typed) == changes


def test_several_changes_are_the_same_as_laying_them_all_on():
    _, tried = tenfoot.compare(*DUEL, tries=["shields+worth_a_shield=2"])
    assert tried.weights == tenfoot.odds(*DUEL, books=["shields"], rulings={"worth_a_shield": 2}).weights


def test_variants_can_be_put_in_order():
    found = tenfoot.compare(*DUEL, tries=["morale=yes", "shields", "unaware=party"], order_by="party falls")
    assert found.names == ("as it stands", "unaware=party", "morale=yes", "shields")
    assert (list(found.idle), list(found.came_into_play)) == ([2], [3])


def test_outcomes_add_up():
    assert tenfoot.odds("bx:attack", "fighter 1", "orc").chance("hit+killed") == Fraction(8, 20)
    assert tenfoot.odds("2d6").chance("2 + 12 + 2") == Fraction(2, 36)


def test_a_compared_playtest_shows_who_dies(cli):
    shown = cli('playtest bx:fight "3 fighter 1" ogre --try shields --runs 2000').stdout
    [row] = [line for line in shown.splitlines() if line.startswith("fighter 1 #1 to #3, each")]
    before, after = (float(cell.rstrip("%")) for cell in row.split()[-2:])
    assert before > after + 10


def test_a_sample_comes_first_only_where_solving_is_slow():
    def answered(*sides):
        samples = []
        [odds] = answer(Asked(Question("bx", "fight", sides), seed=1), meanwhile=samples.append)
        return odds, samples

    assert answered("fighter 1", "orc")[1] == []
    odds, [[sample]] = answered("fighter 4", "ogre")
    assert (sample.method, odds.method) == ("sampled", "exact")
    assert abs(sample.chance("party wins") - odds.chance("party wins")) < 0.02


def test_a_handout_tries_several_changes_as_one(said):
    # The fighter needs 13, and any hit kills a minion.
    question = "bx:attack 'fighter 1' 'orc (minion)' --try minions+shields"
    assert '"killed" from 25.00% to 40.00%' in said(f'handout --odds "{question}"')

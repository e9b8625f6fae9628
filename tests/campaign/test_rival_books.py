"""No step of a campaign makes one book cancel another, yet a campaign in which one does still opens."""

import pytest

from tenfoot.campaign import edits
from tenfoot.campaign.game import open_game
from tenfoot.errors import TenfootError

TOUGH = """
builds_on("bx")
always: bool = {always}
@replaces
def wound(target, damage, source):
    if always:
        target.hp -= 1
    else:
        usual(target, damage, source)
"""
GIFT = 'builds_on("bx")\ngift: int = {}\n'
REFUSED = '"tough" replaces wound .* "shields"'


def use(referee, *books):
    referee.move(lambda campaign: edits.change_books(campaign.state, books))


def rule(referee, **rulings):
    referee.move(lambda campaign: edits.change_rulings(campaign.state, rulings))


def test_it_cannot_begin_so_or_come_to_be_so(begin, write_book):
    write_book("tough", TOUGH.format(always=True))
    with pytest.raises(TenfootError, match=REFUSED):
        begin("bx", "shields", "tough")
    referee = begin("bx", "tough", "shields")
    with pytest.raises(TenfootError, match=REFUSED):
        use(referee, "bx", "shields", "tough")
    rule(referee, always="no")
    use(referee, "bx", "shields", "tough")
    with pytest.raises(TenfootError, match=REFUSED):
        rule(referee, always="yes")
    assert referee.now.state.setup.rulings == {"always": "no"}


def test_one_that_is_so_already_plays_on_and_says_so(begin, write_book):
    write_book("tough", TOUGH.format(always=False))
    referee = begin("bx", "shields", "tough")
    referee.add("fighter 2 (hp=9)")
    write_book("tough", TOUGH.format(always=True))
    rule(referee, morale="no")
    referee.run("wound", target=1, damage=8, source=1)
    assert referee.fields(1)["hp"] == 8
    assert '"shields", which changes wound, can have no effect' in referee.last.notes[0]


def test_a_ruling_does_not_pass_to_a_rival_book(begin, write_book):
    write_book("ale", GIFT.format(1))
    write_book("zeal", GIFT.format(2))
    referee = begin("bx", "ale")
    rule(referee, gift="10")
    for book, gift in (("zeal", 2), ("ale", 10)):
        use(referee, "bx", book)
        assert open_game(referee.now.state.setup).rulings["gift"] == gift
    rule(referee, gift="1")
    assert open_game(referee.now.state.setup).rulings["gift"] == 1

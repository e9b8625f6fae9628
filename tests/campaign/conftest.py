"""A referee who plays a stored campaign without a page."""

import pytest

from tenfoot.campaign import edits, playing, store
from tenfoot.campaign.log import present_log
from tenfoot.campaign.state import Action, Settings, stored_step
from tenfoot.document.formats import rendered


class Referee:
    def __init__(self, books, **settings):
        self.id = store.fresh_id()
        store.create(self.id, Settings("The Caves", **settings), [stored_step(edits.opening(books))])

    @property
    def now(self):
        return store.load(self.id)

    @property
    def last(self):
        return store.log(self.now)[self.now.head]

    def fields(self, id):
        return self.now.state.records[id].fields

    def log(self, format="text"):
        return rendered(present_log("The Caves", store.log(self.now).values()), format)

    def move(self, decide):
        store.change(self.id, self.now.revision, store.fresh_id(), decide)

    def add(self, creatures, side="party", name=""):
        self.move(lambda c: edits.add_creatures(c.state, creatures, side, name))

    def overrule(self, id, **typed):
        self.move(lambda c: edits.overrule(c.state, id, typed))

    def run(self, rule, kind="rule", **arguments):
        action = Action(kind, rule, {name: str(value) for name, value in arguments.items()})
        self.move(lambda c: playing.start(c, action, seed=1))

    def fight(self, kind, seed=1):
        self.move(lambda c: playing.start(c, Action(kind), seed))

    def reply(self, text="", **how):
        self.move(lambda c: playing.resume(c, playing.Reply(text, **how), seed=1))


@pytest.fixture
def begin():
    return lambda *books, **settings: Referee(books, **settings)


@pytest.fixture
def write_book(home):
    def write(name, text):
        (home / "rules").mkdir(parents=True, exist_ok=True)
        (home / "rules" / f"{name}.rules").write_text(text, encoding="utf-8")
        return home / "rules" / f"{name}.rules"

    return write

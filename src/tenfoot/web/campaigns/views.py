"""What each page of a campaign shows. Every one of them can be shown without the campaign's books."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from starlette.datastructures import FormData, QueryParams
from starlette.exceptions import HTTPException

from tenfoot.books.contents import contents_of
from tenfoot.campaign import store
from tenfoot.campaign.deeds import Deed, at_hand, at_the_table, deeds_of, deeds_of_the_party
from tenfoot.campaign.game import Game, kept_blocks, kinds_of_thing, open_for_things, open_game
from tenfoot.campaign.lasting import lasting_in
from tenfoot.campaign.log import present_log
from tenfoot.campaign.rolls import tables_to_roll
from tenfoot.campaign.sheets import Sheet, sheet_of, sheets_of
from tenfoot.campaign.state import SCENE, SIDES, Action, Campaign, Entry, Setup
from tenfoot.campaign.values import as_typed
from tenfoot.casting.plurals import plural
from tenfoot.document.formats import rendered
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.rulebook import Book, Rule, Setting
from tenfoot.program.values import spell
from tenfoot.stories.narration import several
from tenfoot.web.books import games
from tenfoot.web.campaigns.moves import named
from tenfoot.web.pages import address

STEPS_ON_A_PAGE = 50
_RECENT_RULES = 4
_STILL_FRESH = 6
"""What the rules last did stays on the table for this many steps, since overruling often follows it."""

Context = dict[str, Any]


@frozen
class Typed:
    """What a refused form held, so that it comes back as it was typed."""

    form: FormData

    def of(self, do: str, name: str, otherwise: str = "", **same: object) -> str:
        """`same` tells one form from others that do the same thing."""
        sent = self.sent(do, **same) and name in self.form
        return str(self.form[name]) if sent else otherwise

    def sent(self, do: str, **same: object) -> bool:
        return all(self.form.get(name) == str(value) for name, value in {"do": do, **same}.items())

    def changed(self, prefix: str, name: str, now: str) -> str:
        """Only what the user changed comes back, so a stale form cannot bring old values back with it."""
        typed, shown = named(self.form, prefix).get(name), self.form.get(f"shown.{prefix}.{name}")
        return now if typed is None or typed == shown else typed


class Opened(NamedTuple):
    game: Game | None
    trouble: TenfootError | None = None


def _opened(opener: Callable[[Setup], Game], setup: Setup) -> Opened:
    try:
        return Opened(opener(setup))
    except TenfootError as error:
        return Opened(None, error)


@frozen
class Screen:
    """A campaign as one request sees it. Each public method gives the context of the template of its name."""

    campaign: Campaign
    query: QueryParams

    @cached_property
    def opened(self) -> Opened:
        return _opened(open_game, self.campaign.state.setup)

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        return sheets_of(self.campaign.as_shown, self.opened.game)

    @property
    def home(self) -> str:
        return f"/campaigns/{self.campaign.id}"

    @cached_property
    def tabs(self) -> dict[str, str]:
        """For each kind of thing, its class by the last step of its address."""
        kinds = kinds_of_thing(self.campaign.state, self.opened.game)
        return {plural(of_class).lower(): of_class for of_class in kinds}

    @property
    def creatures(self) -> list[Sheet]:
        return [
            s for id, s in self.sheets.items() if id != SCENE and s.kept.of_class not in self.tabs.values()
        ]

    def deeds_of(self, sheet: Sheet) -> list[Deed]:
        return deeds_of(sheet.kept, self.campaign.state, self.opened.game) if self.opened.game else []

    def _latest(self, count: int) -> list[Entry]:
        return list(store.log(self.campaign, self.campaign.head - count + 1).values())

    def run_address(self, rule: str, arguments: Mapping[str, str]) -> str:
        return address(f"{self.home}/run", rule=rule, **{f"argument.{k}": v for k, v in arguments.items()})

    def table(self) -> Context:
        game, latest = self.opened.game, self._latest(STEPS_ON_A_PAGE)
        state, listed = self.campaign.state, self.creatures
        tapped = (
            {
                game.program.game.hurts,
                game.program.game.heals,
                *(deed.rule.name for deed in deeds_of_the_party(state, game)),
            }
            if game
            else ()
        )
        recent: dict[str, Action] = {}
        for action in (entry.action for entry in reversed(latest) if entry.action):
            if game and action.kind == "rule" and action.rule in game.program.in_force.keys() - tapped:
                recent.setdefault(action.rule, action)
        return {
            "last": latest[-1],
            "last_played": next((entry for entry in reversed(latest[-_STILL_FRESH:]) if entry.action), None),
            "sides": {side: [sheet for sheet in listed if sheet.kept.side == side] for side in SIDES},
            "deeds": deeds_of_the_party(state, game) if game else (),
            "lasting": lasting_in(state.setup, game) if game else {},
            "wanted_book": _wanted_book(game) if game else None,
            "tables": list(tables_to_roll(game)),
            "last_table": next(
                (e.action.rule for e in reversed(latest) if e.action and e.action.kind == "table"), ""
            ),
            "newcomers": [id for id in latest[-1].newcomers if id in state.records],
            "examples": _examples(game) if game else {},
            "scene": self.sheets.get(SCENE),
            "recent": {
                a.rule: self.run_address(a.rule, a.arguments) for a in [*recent.values()][:_RECENT_RULES]
            },
            "stock": dict.fromkeys(block.name for block in (*kept_blocks(), *game.stock)) if game else (),
            "classes": [name for name in game.program.classes if name not in ("Scene", *self.tabs.values())]
            if game
            else (),
        }

    def run(self) -> Context:
        game, name = self.opened.game, self.query.get("rule")
        rule = game.program.in_force.get(name or "") if game else None
        if game and name and not rule:
            raise HTTPException(404, f'This campaign has no rule called "{name[:80]}".')
        given = {
            p.name: self.query.get(
                f"argument.{p.name}",
                at_hand(p, self.campaign.state, game) or "" if p.required else as_typed(p.default, {}),
            )
            for p in (rule.parameters if rule and game else ())
            if game
        }
        by_book = _described(game) if game else {}
        prose = {each: text for rules in by_book.values() for each, text in rules.items()}
        rule = game.program.as_written(rule) if game and rule else None
        return {
            "rule": rule,
            "given": given,
            "by_book": by_book,
            "prose": prose,
            "first": at_the_table(game) if game else (),
        }

    def sheet(self, id: int) -> Context:
        if id not in self.campaign.state.records:
            raise HTTPException(404, "That is no longer in the campaign.")
        sheet = sheet_of(self.campaign.state, id)
        tab = next((tab for tab, of_class in self.tabs.items() if of_class == sheet.kept.of_class), "")
        return {"sheet": sheet, "tab": tab, "owners": self._owners()}

    def things(self, tab: str) -> Context:
        if (of_class := self.tabs.get(tab)) is None:
            raise HTTPException(404)
        state = self.campaign.as_shown
        game = _opened(lambda setup: open_for_things(setup, of_class), state.setup).game
        by_owner: dict[int | None, list[Sheet]] = {}
        for sheet in (each for each in sheets_of(state, game).values() if each.kept.of_class == of_class):
            by_owner.setdefault(sheet.kept.owner if sheet.kept.owner in state.records else None, []).append(
                sheet
            )
        kind = game.program.owned.get(of_class) if game else None
        things = [sheet for sheets in by_owner.values() for sheet in sheets]
        return {
            "of_class": of_class,
            "kind": kind,
            "last": self._latest(1)[-1],
            "by_owner": by_owner,
            "owners": self._owners(),
            "badges": {each.kept.id: _badge(kind.badge if kind else "", each) for each in things},
            "deeds": {each.kept.id: deeds_of(each.kept, state, game) if game else () for each in things},
        }

    def _owners(self) -> list[Sheet]:
        return sorted(self.creatures, key=lambda sheet: SIDES.index(sheet.kept.side))

    def _step_asked(self, name: str, otherwise: int) -> int:
        asked = self.query.get(name, "")[:12]
        return max(1, min(int(asked), self.campaign.head)) if asked.isdecimal() else otherwise

    def log(self) -> Context:
        last = self._step_asked("to", self.campaign.head)
        return {"entries": store.log(self.campaign, last - STEPS_ON_A_PAGE + 1, last)}

    def copy(self) -> Context:
        first, name = self._step_asked("from", 1), self.campaign.settings.name
        entries = store.log(self.campaign, first).values()
        bbcode = self.query.get("format") == "bbcode"
        text = rendered(present_log(name, entries), "bbcode" if bbcode else "markdown")
        return {"first": first, "bbcode": bbcode, "text": text}

    def rules(self) -> Context:
        game = self.opened.game
        if game is None:
            return {"rulings": {}, "games": games(), "in_use": self.campaign.state.setup.books}
        by_book: dict[str, list[tuple[Setting, str]]] = {}
        for ruling in game.program.rulings.values():
            by_book.setdefault(ruling.book, []).append((ruling, as_typed(game.rulings[ruling.name], {})))
        return {"rulings": by_book, "games": games(), "in_use": [book.name for book in game.program.books]}


def _examples(game: Game) -> dict[str, str]:
    """What might be typed to add to each side."""
    unit = (game.program.creature_class or "").lower()
    foe = game.stock[-1].name if game.stock else unit
    return {"party": game.program.game.yardstick or unit, "foes": foe and several(3, foe)}


def _described(game: Game) -> dict[str, dict[Rule, str]]:
    """Each rule that can be run, with its prose under the campaign's rulings, by the title of its book."""
    by_book = {}
    for book in reversed(game.program.books):
        rulings = {name: spell(game.rulings[name]) for name in contents_of(book.path).values}
        prose = {
            entry.rule.name: entry.prose.partition("\n\n")[0]
            for entry in contents_of(book.path, rulings).entries[::-1]
            if not entry.rule.part
        }
        rules = {rule: prose[rule.name] for rule in game.rules_to_run if rule.book == book.name}
        by_book[book.title or book.name] = rules
    return by_book


def _badge(pattern: str, sheet: Sheet) -> str:
    values = {slot.name: spell(slot.value) for slot in sheet.slots}
    return re.sub(r"\{(\w+)\}", lambda field: values.get(field[1], "?"), pattern)


def _wanted_book(game: Game) -> Book | None:
    """What its game would have a campaign use, if this one does not."""
    name, in_use = game.program.game.at_the_table, [book.name for book in game.program.books]
    return next(
        (book for book in games().get(in_use[0], ()) if book.name == name and name not in in_use), None
    )

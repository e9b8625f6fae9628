"""What each page of a campaign shows. Every one of them can be shown without the campaign's books."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from starlette.datastructures import FormData, QueryParams
from starlette.exceptions import HTTPException

from tenfoot.campaign import store
from tenfoot.campaign.game import WONDER, Game, kept_blocks, open_game, open_wonders
from tenfoot.campaign.sheets import Sheet, sheet_of, sheets_of
from tenfoot.campaign.state import SCENE, SIDES, Action, Campaign, Entry, Setup
from tenfoot.campaign.values import as_typed
from tenfoot.errors import TenfootError
from tenfoot.program.rulebook import Rule, Setting
from tenfoot.program.types import list_of, record_of
from tenfoot.program.values import spell
from tenfoot.questions.books import contents_of
from tenfoot.report.campaign import log_text
from tenfoot.report.narration import several
from tenfoot.web.books import games
from tenfoot.web.campaigns.moves import named
from tenfoot.web.pages import address

STEPS_ON_A_PAGE = 50
_RECENT_RULES = 4
_STILL_FRESH = 6
"""What the rules last did stays on the table for this many steps, since overruling often follows it."""

Context = dict[str, Any]


@dataclass(frozen=True)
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
    trouble: str = ""


def _opened(opener: Callable[[Setup], Game], setup: Setup) -> Opened:
    try:
        return Opened(opener(setup))
    except TenfootError as error:
        return Opened(None, str(error))


@dataclass(frozen=True)
class Screen:
    """A campaign as one request sees it. Each public method gives the context of the template of its name."""

    campaign: Campaign
    query: QueryParams

    @cached_property
    def opened(self) -> Opened:
        return _opened(open_game, self.campaign.state.setup)

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        return sheets_of(self.campaign.state, self.opened.game)

    @property
    def home(self) -> str:
        return f"/campaigns/{self.campaign.id}"

    def _latest(self, count: int) -> list[Entry]:
        return list(store.log(self.campaign, self.campaign.head - count + 1).values())

    def _run_address(self, rule: str, arguments: Mapping[str, str]) -> str:
        return address(f"{self.home}/run", rule=rule, **{f"argument.{k}": v for k, v in arguments.items()})

    def table(self) -> Context:
        game, latest = self.opened.game, self._latest(STEPS_ON_A_PAGE)
        listed = [sheet for id, sheet in self.sheets.items() if id != SCENE and sheet.kept.of_class != WONDER]
        recent: dict[str, Action] = {}
        for action in (entry.action for entry in reversed(latest) if entry.action):
            if game and action.kind == "rule" and action.rule in game.program.in_force:
                recent.setdefault(action.rule, action)
        return {
            "last": latest[-1],
            "last_played": next((entry for entry in reversed(latest[-_STILL_FRESH:]) if entry.action), None),
            "sides": {side: [sheet for sheet in listed if sheet.kept.side == side] for side in SIDES},
            "examples": _examples(game) if game else {},
            "scene": self.sheets.get(SCENE),
            "recent": {
                a.rule: self._run_address(a.rule, a.arguments) for a in [*recent.values()][:_RECENT_RULES]
            },
            "stock": dict.fromkeys(block.name for block in (*kept_blocks(), *game.stock)) if game else (),
            "classes": [name for name in game.program.classes if name not in ("Scene", WONDER)]
            if game
            else (),
        }

    def run(self) -> Context:
        game, name = self.opened.game, self.query.get("rule")
        rule = game.program.in_force.get(name or "") if game else None
        if game and name and not rule:
            raise HTTPException(404, f'This campaign has no rule called "{name[:80]}".')
        given = {
            p.name: self.query.get(f"argument.{p.name}", "" if p.required else as_typed(p.default, {}))
            for p in (rule.parameters if rule else ())
        }
        return {"rule": rule, "given": given, "by_book": _described(game) if game else {}}

    def sheet(self, id: int) -> Context:
        if id not in self.campaign.state.records:
            raise HTTPException(404, "That is no longer in the campaign.")
        sheet = sheet_of(self.campaign.state, id)
        return {"sheet": sheet, "is_wonder": sheet.kept.of_class == WONDER, "owners": self._owners()}

    def wonders(self) -> Context:
        state = self.campaign.state
        game = _opened(open_wonders, state.setup).game
        by_owner: dict[int | None, list[int]] = {}
        for id, kept in state.records.items():
            if kept.of_class == WONDER:
                by_owner.setdefault(kept.owner if kept.owner in state.records else None, []).append(id)
        sheets = sheets_of(state, game)
        own = self.opened.game
        owner_type = record_of(own.program.creature_class or "" if own else "")
        return {
            "last": self._latest(1)[-1],
            "by_owner": {owner: [sheets[id] for id in ids] for owner, ids in by_owner.items()},
            "owners": self._owners(),
            "deeds": _taking(game, record_of(WONDER)),
            "owner_rules": _taking(own, owner_type, list_of(record_of(WONDER))),
        }

    def _owners(self) -> list[Sheet]:
        able = (s for id, s in self.sheets.items() if id != SCENE and s.kept.of_class != WONDER)
        return sorted(able, key=lambda sheet: SIDES.index(sheet.kept.side))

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
        text = log_text(name, entries, "bbcode" if bbcode else "markdown")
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
        prose = {entry.rule.name: entry.prose for entry in contents_of(book.path, rulings).entries}
        rules = {rule: prose[rule.name] for rule in game.rules_to_run if rule.book == book.name}
        by_book[book.title or book.name] = rules
    return by_book


def _taking(game: Game | None, *types: object) -> dict[str, list[str]]:
    """The rules that need just these arguments, each with their names."""
    needed = (
        {rule.name: [p for p in rule.parameters if p.required] for rule in game.rules_to_run} if game else {}
    )
    return {name: [p.name for p in ps] for name, ps in needed.items() if tuple(p.type for p in ps) == types}

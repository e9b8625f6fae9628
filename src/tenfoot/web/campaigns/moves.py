"""Turns a posted form into a move of the campaign. The form's "do" says which."""

from dataclasses import replace

from starlette.datastructures import FormData

from tenfoot.campaign import edits, playing, store
from tenfoot.campaign.game import game_if_sound, kinds_of_thing, open_game
from tenfoot.campaign.sheets import is_dead
from tenfoot.campaign.state import SIDES, Action, Campaign, Side, checked_name
from tenfoot.campaign.store import GoTo, Move
from tenfoot.casting.typed import read_value
from tenfoot.errors import TenfootError
from tenfoot.program.types import DICE
from tenfoot.web.pages import text_in

_DAMAGED = "That form is damaged. Load the page again."


def move_for(campaign: Campaign, form: FormData) -> Move:
    settings = campaign.settings
    match text_in(form, "do"):
        case "settings":
            return replace(
                settings,
                name=checked_name(text_in(form, "name"), "A campaign") if "name" in form else settings.name,
                real_dice=_yes(form, "real_dice", settings.real_dice),
                asks=_yes(form, "asks", settings.asks or _yes(form, "orders", False)),
                orders=_yes(form, "orders", settings.orders and _yes(form, "asks", True)),
            )
        case "undo" if campaign.waiting:
            return playing.take_back(campaign) or GoTo(campaign.head)
        case "undo":
            return GoTo(campaign.head - 1)
        case "go to":
            return GoTo(number_in(form, "step"))
        case "reply":
            return playing.resume(campaign, playing.Reply(text_in(form, "reply")))
        case "leave the rest":
            return playing.resume(campaign, playing.Reply(leave_the_rest=True))
        case _ if campaign.waiting:
            raise TenfootError("A step is waiting for you at the table. Finish or cancel it first.")
        case "take back":
            before = store.as_it_was(campaign, max(1, campaign.head - 1))
            return GoTo(
                before.head, playing.reopened(before, store.log(campaign, campaign.head)[campaign.head])
            )
        case "hurt" | "heal" | "hurt or heal" as how:
            return playing.start(campaign, _hurt_or_heal(campaign, form, how))
        case "dice" | "table" as rolled:
            return playing.start(campaign, Action(rolled, text_in(form, rolled)))
        case "rule" | "thing rule" as kind:
            action = Action(kind, text_in(form, "rule"), named(form, "argument"))
            return playing.start(campaign, action)
        case "begin fight" | "fight round" | "fight on" as part:
            return playing.start(campaign, Action(part))
    return _edit_for(campaign, form)


def _hurt_or_heal(campaign: Campaign, form: FormData, how: str) -> Action:
    """Where no button says which, a plus sign heals."""
    program, typed = open_game(campaign.state.setup).program, text_in(form, "amount").strip()
    heals = how == "heal" or (how != "hurt" and typed.startswith("+"))
    if (rule := program.in_force.get(program.game.heals if heals else program.game.hurts)) is None:
        raise TenfootError(_DAMAGED)
    amount = typed.lstrip("+-− ") or "1"
    read_value(amount, DICE, "The amount")
    names = (parameter.name for parameter in rule.parameters)
    return Action("rule", rule.name, dict(zip(names, (str(number_in(form, "record")), amount), strict=False)))


def _edit_for(campaign: Campaign, form: FormData) -> Move:
    state, name, note = campaign.state, text_in(form, "name"), text_in(form, "note")
    owner = number_in(form, "owner") if text_in(form, "owner") else None
    match text_in(form, "do"):
        case "add":
            typed, of_class = text_in(form, "creatures"), text_in(form, "class")
            return edits.add_creatures(state, typed, _side(form), name, of_class)
        case "add thing":
            return edits.add_thing(state, text_in(form, "class"), name, note, owner)
        case "set on" | "dismiss" as how:
            ids = [int(id) for id in text_in(form, "records").split() if id.isdecimal() and len(id) < 12]
            return (
                edits.change_sides(state, ids, "foes")
                if how == "set on" and ids
                else edits.remove(state, ids)
            )
        case "overrule lasting":
            return edits.overrule_lasting(state, named(form, "field"))
        case "add book":
            return edits.change_books(state, [*state.setup.books, text_in(form, "book")])
        case "overrule":
            return edits.overrule(state, number_in(form, "record"), named(form, "field"))
        case "lower" | "raise" | "by its sign" as way:
            is_up = way == "raise" or (way != "lower" and text_in(form, "by").strip().startswith("+"))
            id, sign = number_in(form, "record"), 1 if is_up else -1
            return edits.nudge(state, id, text_in(form, "field"), text_in(form, "by"), sign)
        case "revise":
            id, typed_fields = number_in(form, "record"), named(form, "field")
            return edits.revise(state, id, typed_fields, name, note, _side(form), owner)
        case "remove":
            return edits.remove(state, [number_in(form, "record")])
        case "clear" | "clear the dead" as how:
            side = [kept for kept in state.records.values() if kept.side == _side(form)]
            rules = game_if_sound(state.setup)
            side = [
                kept
                for kept in side
                if kept.of_class != "Scene" and kept.of_class not in kinds_of_thing(state, rules)
            ]
            gone = (kept.id for kept in side if how == "clear" or is_dead(kept, rules))
            return edits.remove(state, list(gone))
        case "call off":
            return edits.call_off_fight(state)
        case "jot":
            return edits.jot(state, note)
        case "books":
            # Layers keep the order in which they were laid, and new ones go on top.
            game, *chosen = books_in(form)
            laid = [book for book in state.setup.books if book in chosen and "order" not in form]
            return edits.change_books(state, [game, *laid, *chosen])
        case "rulings":
            return edits.change_rulings(state, named(form, "ruling"))
    raise TenfootError(_DAMAGED)


def books_in(form: FormData) -> list[str]:
    if order := text_in(form, "order"):
        return order.split("/")
    if not (game := text_in(form, "game")):
        raise TenfootError("Choose a game to play.")
    return [game, *map(str, form.getlist(f"with.{game}"))]


def named(form: FormData, prefix: str) -> dict[str, str]:
    """The text of each control called PREFIX.NAME. Several boxes of one name are joined with spaces."""
    texts: dict[str, list[str]] = {}
    for key, text in form.multi_items():
        if key.startswith(f"{prefix}.") and isinstance(text, str):
            texts.setdefault(key.removeprefix(f"{prefix}."), []).append(text)
    # A box that is not ticked sends nothing, so each has a hidden "no" in front of it.
    return {name: "yes" if sent == ["no", "yes"] else " ".join(sent).strip() for name, sent in texts.items()}


def number_in(form: FormData, name: str) -> int:
    text = text_in(form, name)
    if not (text.isdecimal() and len(text) < 12):
        raise TenfootError(_DAMAGED)
    return int(text)


def _side(form: FormData) -> Side:
    for side in SIDES:
        if side == text_in(form, "side"):
            return side
    raise TenfootError(_DAMAGED)


def _yes(form: FormData, name: str, otherwise: bool) -> bool:
    return text_in(form, name) == "yes" if name in form else otherwise

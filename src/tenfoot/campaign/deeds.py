"""What a referee can do with a tap: the game's deeds, with whatever the table itself can fill in."""

from collections.abc import Iterator, Mapping

from tenfoot.campaign.game import Game
from tenfoot.campaign.sheets import is_dead, is_out_for_good
from tenfoot.campaign.state import Kept, State
from tenfoot.frozen import frozen
from tenfoot.program.rulebook import Parameter, Rule


@frozen
class Deed:
    rule: Rule
    arguments: Mapping[str, str]
    is_ready: bool
    """Whether it needs nothing more."""


def deeds_of_the_party(state: State, game: Game) -> list[Deed]:
    rules = (
        rule for rule, _ in _declared(game) if rule.parameters[:1] and rule.parameters[0].name == "party"
    )
    return [deed for rule in rules if (deed := _filled_in(rule, state, game, None))]


def deeds_of(doer: Kept, state: State, game: Game) -> list[Deed]:
    """Of a creature or a thing."""
    rules = (rule for rule, needs in _declared(game) if not needs or doer.fields.get(needs))
    fitting = (
        rule
        for rule in rules
        if rule.parameters[:1]
        and doer.of_class in (rule.parameters[0].type.record, rule.parameters[0].type.item.record)
        and rule.parameters[0].name != "party"
    )
    return (
        []
        if is_dead(doer, game)
        else [deed for rule in fitting if (deed := _filled_in(rule, state, game, doer))]
    )


def _declared(game: Game) -> Iterator[tuple[Rule, str]]:
    program = game.program
    return ((program.as_written(program.in_force[name]), needs) for name, needs in program.game.deeds)


def at_the_table(game: Game) -> list[Rule]:
    return list(dict.fromkeys(rule for rule, _ in _declared(game)))


def _filled_in(rule: Rule, state: State, game: Game, doer: Kept | None) -> Deed | None:
    """None if it is about a side that has nobody in it."""
    arguments = {
        each.name: ids for each in rule.parameters if (ids := at_hand(each, state, game, doer)) is not None
    }
    arguments |= {rule.parameters[0].name: str(doer.id)} if doer else {}
    if any(
        not arguments.get(each.name, "given") and each.type.item.record not in game.program.owned
        for each in rule.parameters
    ):
        return None
    return Deed(rule, arguments, all(each.name in arguments for each in rule.parameters if each.required))


def at_hand(parameter: Parameter, state: State, game: Game, doer: Kept | None = None) -> str | None:
    """The ids for a list that is named for a side, or that holds what the doer owns."""
    of_class = parameter.type.item.record
    records = [kept for kept in state.records.values() if kept.of_class == of_class]
    if doer and of_class in game.program.owned:
        return " ".join(str(kept.id) for kept in records if kept.owner == doer.id)
    side = {"party": "party", "foes": "foes", "monsters": "foes", "fallen": "foes"}.get(parameter.name)
    if side is None or of_class != game.program.creature_class:
        return None
    wants_the_dead = parameter.name == "fallen"
    return " ".join(
        str(k.id) for k in records if k.side == side and is_out_for_good(k, game) == wants_the_dead
    )

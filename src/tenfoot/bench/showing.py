"""Which presenter each kind of answer has, and which figures it gives to other programs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tenfoot.bench.answering import Found
from tenfoot.bench.comparing import Comparison
from tenfoot.bench.comparison_data import comparison_csv, comparison_json
from tenfoot.bench.present_comparison import present_comparison
from tenfoot.bench.present_sweep import present_sweep
from tenfoot.bench.present_tuning import present_tuning
from tenfoot.bench.sweep_data import sweep_csv, sweep_json, tuning_json
from tenfoot.bench.sweeping import Sweep, tried_line
from tenfoot.bench.tuning import Tuning
from tenfoot.chances.measures import Measure, chosen_measures
from tenfoot.chances.odds import Odds
from tenfoot.chances.odds_data import odds_csv, odds_json
from tenfoot.chances.playtest_data import playtest_csv, playtest_json
from tenfoot.chances.playtesting import Playtest
from tenfoot.chances.present_odds import odds_for_players, present_odds
from tenfoot.chances.present_playtest import fates_of, present_playtest
from tenfoot.document.blocks import Document
from tenfoot.frozen import frozen
from tenfoot.stories.playing import Play
from tenfoot.stories.present_play import play_json, present_play


@frozen
class Showing:
    """An answer, and what its asker chose to see of it."""

    found: Found
    outcomes: Sequence[str] = ()
    tallies: Sequence[str] = ()
    fractions: bool = False

    @property
    def answers(self) -> Sequence[Odds]:
        match self.found:
            case Sweep() as sweep:
                return sweep.answers
            case Playtest() as playtest:
                return [playtest]
            case Play():
                return []
        return self.found

    @cached_property
    def measures(self) -> list[Measure]:
        return (
            chosen_measures(self.answers, self.outcomes, self.tallies)
            if self.outcomes or self.tallies
            else []
        )

    def document(self, for_players: bool = False) -> Document:
        match self.found:
            case Tuning() as tuning:
                return present_tuning(tuning)
            case Sweep() as sweep:
                return present_sweep(sweep, self.measures, self.fractions, for_players)
            case Comparison() as comparison:
                if line := tried_line(comparison):
                    return present_sweep(line, self.measures, self.fractions, for_players)
                return present_comparison(comparison, self.measures, self.fractions, for_players)
            case Play() as played:
                return present_play(played)
            case _ if for_players:
                return odds_for_players(self.answers[0])
            case Playtest() as playtest:
                return present_playtest(playtest, [str(each.name) for each in self.measures])
            case [Playtest() as sampled] if sampled.risen:
                odds = present_odds(self.answers, self.fractions)
                return replace(odds, body=[*odds.body, *fates_of(sampled)])
        return present_odds(self.answers, self.fractions)

    def json(self) -> Any:
        match self.found:
            case Tuning() as tuning:
                return tuning_json(tuning)
            case Sweep() as sweep:
                return sweep_json(sweep)
            case Comparison() as comparison:
                return comparison_json(comparison)
            case Play() as played:
                return play_json(played)
            case Playtest() as playtest:
                return [playtest_json(playtest)]
            case [Playtest() as sampled] if sampled.risen:
                return [playtest_json(sampled)]
        return list(map(odds_json, self.answers))

    def csv(self) -> str:
        match self.found:
            case Tuning() as tuning:
                return sweep_csv(tuning, [tuning.aim.measure])
            case Sweep() as sweep:
                return sweep_csv(sweep, self.measures)
            case Comparison() as comparison:
                return comparison_csv(comparison, self.measures)
            case Playtest() as playtest:
                return playtest_csv(playtest, [str(each.name) for each in self.measures])
        return odds_csv(self.answers)

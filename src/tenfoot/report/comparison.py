"""A comparison as text and as JSON."""

from typing import Any

from tenfoot.questions.comparing import Comparison
from tenfoot.report.figures import odds_json
from tenfoot.report.odds import odds_text


def comparison_text(comparison: Comparison, fractions: bool = False) -> str:
    return odds_text(comparison.answers, fractions)


def comparison_json(comparison: Comparison) -> list[dict[str, Any]]:
    found = [odds_json(odds) for odds in comparison.answers]
    for variant, answer in enumerate(found[1:], 1):
        for outcome, figures in zip(comparison.answers[variant].weights, answer["outcomes"], strict=True):
            figures["change"] = float(comparison.change(variant, outcome).value)
    return found

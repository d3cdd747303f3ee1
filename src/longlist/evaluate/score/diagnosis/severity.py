"""How much an error matters to someone who would act on the list."""

import re
from difflib import SequenceMatcher

from longlist.evaluate.mistakes import Severity
from longlist.evaluate.score.rules.verdicts import Disagreement
from longlist.evaluate.shapes import Shape

_PROSE_WORDS = 5
_SLIP = 0.95


def grade(difference: Disagreement, shape: Shape | None) -> Severity:
    """A wrong number is critical, a slip of punctuation or spelling minor, and anything else major."""
    gold, predicted = difference.gold, difference.predicted
    if shape is None:
        return "minor"
    if shape.kind in ("number", "money"):
        # Zero for blank, or blank for zero, changes no sum.
        return "critical" if {gold, predicted} - {None, 0, "0"} else "major"
    if shape.kind == "text" and difference.verdict == "misread" and _is_slip(str(gold), str(predicted)):
        return "minor"
    return "major"


def _is_slip(gold: str, predicted: str) -> bool:
    figures = r"-?\d+(?:[.,]\d+)*"
    if len(predicted) > 2 * len(gold) + 10 or re.findall(figures, gold) != re.findall(figures, predicted):
        return False
    if re.sub(r"\W", "", gold) == re.sub(r"\W", "", predicted):
        return True
    return len(gold.split()) >= _PROSE_WORDS and SequenceMatcher(None, gold, predicted).ratio() >= _SLIP

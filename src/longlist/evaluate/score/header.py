"""Marking the header of a whole answer, each field of which is right or wrong by itself."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from longlist.corpus.parts import HEADER
from longlist.evaluate.mistakes import Difference, Mistake
from longlist.evaluate.results import USABLE, PartScore, Prediction
from longlist.evaluate.score.diagnosis.clues import Clues, KnownAnswer
from longlist.evaluate.score.diagnosis.mistakes import wrong
from longlist.evaluate.score.marking import Marks, count_carried, tallies
from longlist.evaluate.score.rules.tolerance import snapped
from longlist.evaluate.score.rules.trees import PairedLists, Tree, tokens
from longlist.evaluate.score.rules.typed import tree_of
from longlist.evaluate.score.rules.verdicts import Disagreement, disagreements

# A header is spread over the document by design, so distance explains nothing in it.
_BY_DISTANCE = ("page_break", "not_joined")


def mark_header(truth: KnownAnswer, prediction: Prediction) -> tuple[Marks, PartScore]:
    """The header is the one record of each. Decoys resemble rows, and so explain nothing here."""
    ignored: Counter[str] = Counter()
    trees = [tree_of(truth.records[0], truth.shape)], [tree_of(prediction.records[0], truth.shape, ignored)]
    if trees[0] != trees[1]:
        trees[1][0] = snapped(trees[0][0], trees[1][0], truth.tolerances.get(0, {}))
    comparison = PairedLists(*trees, exact={}, inexact={0: 0}, undeclared=ignored)
    clues = Clues(replace(truth, decoys=tuple), prediction, comparison)
    differing = list(disagreements(comparison.gold[0], comparison.predicted[0]))
    true, given = field_names(comparison.gold[0]), field_names(comparison.predicted[0])
    errors = tuple(_errors(clues, differing, true, given))
    fields, verdicts = tallies(comparison, {0: differing}, clues.truth.shape)
    marks = Marks(comparison, errors, fields, verdicts, count_carried(clues, {0: differing}, (), fields))
    exact = true - {error.path for error in errors}
    return marks, PartScore(HEADER, len(true), predicted=len(given), exact=len(exact))


def field_names(tree: Tree) -> set[str]:
    return {name for name, _ in tokens(tree)}


def _errors(
    clues: Clues, differing: list[Disagreement], true: set[str], given: set[str]
) -> Iterator[Mistake]:
    if not differing:
        return
    columns = {one.field: one.column for one in differing}
    groups: defaultdict[str, list[Difference]] = defaultdict(list)
    for one in wrong(clues, 0, 0, differing).differences:
        unexplained = replace(one, cause="unknown", explanation="")
        groups[columns[one.field]].append(unexplained if one.cause in _BY_DISTANCE else one)
    for name, differences in groups.items():
        worst = differences[0]
        yield Mistake(
            "extra" if name not in true else "wrong" if name in given else "missing",
            None,
            None,
            {one.field: one.expected for one in differences},
            {one.field: one.predicted for one in differences},
            worst.severity,
            worst.cause if clues.prediction.status in USABLE else "no_prediction",
            worst.explanation,
            worst.places,
            tuple(differences),
            HEADER,
            name,
        )

"""Marking a whole answer: its header, and each list under the parents that its rows belong to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from longlist.corpus.document import Evidence, leaves
from longlist.corpus.parts import HEADER, Names, Row, evidence_of, part_name, split
from longlist.evaluate.results import VERDICTS, Difference, Mistake, Part, Prediction, Tally
from longlist.evaluate.score.diagnosis.clues import Clues, Truth
from longlist.evaluate.score.diagnosis.mistakes import wrong
from longlist.evaluate.score.marking import Marks, mark, tallies
from longlist.evaluate.score.rules import nesting
from longlist.evaluate.score.rules.nesting import Node
from longlist.evaluate.score.rules.trees import Comparison, Tree, tokens
from longlist.evaluate.score.rules.typed import tree_of
from longlist.evaluate.score.rules.verdicts import Disagreement, disagreements
from longlist.evaluate.shapes import Shape
from longlist.support.display import printable, show

# A header is spread over the document by design, so distance explains nothing in it.
_BY_DISTANCE = ("page_break", "not_joined")


def mark_all(truth: Truth, prediction: Prediction) -> tuple[Marks, Marks, tuple[Part, ...]]:
    """The marks of the main list, those of the whole answer, and its parts."""
    main, root = truth.shape.path, truth.shape.whole
    assert root
    gold, given = (split(side, truth.shape.lists()) for side in (truth.answer(), prediction.answer or {}))
    evidence = cache(lambda: evidence_of(gold, truth.other_evidence()))
    rows = {row.path: row for part in gold.values() for row in part}
    given_rows = {row.path: row for part in given.values() for row in part}
    partners: dict[str, str] = {"": ""}
    undeclared: Counter[str] = Counter()
    marks: dict[Names, Marks] = {}
    parts = []

    def evidence_in(names: Names) -> Sequence[Evidence]:
        return evidence()[names]

    for names, expected in gold.items():
        own = truth
        if names != main:
            values = [row.values for row in expected]
            shape = root.row(names) or root
            own = replace(truth, records=values, shape=shape, evidence=partial(evidence_in, names), audit={})
        items = replace(prediction, records=[row.values for row in given[names]])
        ignored: Counter[str] = Counter()
        true = [_node(row, own.shape, row.parent) for row in expected]
        found = [_node(row, own.shape, partners.get(row.parent), ignored) for row in given[names]]
        prefix = "" if names == main else "".join(f"{name}." for name in names)
        undeclared.update({prefix + key: count for key, count in ignored.items()})
        if not names:
            comparison = Comparison([true[0].own], [found[0].own], {}, {0: 0}, ignored)
            marks[names], header = _header(Clues(replace(own, decoys=tuple), items, comparison))
            parts += [header] if header.expected or header.predicted else []
            continue
        comparison = replace(nesting.compare(true, found), undeclared=ignored)
        for p, g in nesting.stand_ins(true, found, comparison).items():
            partners[given[names][p].path] = expected[g].path
        moves = {
            g: f"it belongs under {printable(expected[g].parent)} {_label(rows[expected[g].parent])}, "
            f"and was given under {_label(given_rows[given[names][p].parent])}"
            for g, p in comparison.misplaced.items()
        }
        marks[names] = mark(Clues(own, items, comparison), moves)
        parts.append(_part(names, marks[names], main))
    return marks[main], _together(marks, main, gold, undeclared), tuple(parts)


def beside(truth: Truth, marks: Marks) -> tuple[Part, ...]:
    """The parts of an answer of which only the main list was marked."""
    main, root = truth.shape.path, truth.shape.whole
    assert root
    gold = split(truth.answer(), truth.shape.lists())
    fields = len(_by_field(tree_of(gold.pop(())[0].values, root)))
    header = [Part(HEADER, fields, scored=False)] if fields else []
    lists = (
        _part(names, marks, main) if names == main else Part(part_name(names), len(rows), scored=False)
        for names, rows in gold.items()
    )
    return (*header, *lists)


def _node(row: Row, shape: Shape, parent: str | None, ignored: Counter[str] | None = None) -> Node:
    own = tree_of(row.values, shape, ignored)
    # The header is paired already, whatever is beneath it.
    return Node(own, own if row.values is row.item or not row.path else tree_of(row.item, shape), parent)


def _label(row: Row) -> str:
    """A row by its first values, which usually name it."""
    return (
        show([value for _, value in leaves(row.values)][:2], 60).replace("[", "(", 1).removesuffix("]") + ")"
    )


def _part(names: Names, marks: Marks, main: Names) -> Part:
    comparison = marks.comparison
    return Part(
        part_name(names),
        len(comparison.gold),
        main=names == main,
        predicted=len(comparison.predicted),
        exact=len(comparison.exact),
        misplaced=len(comparison.misplaced),
    )


def _header(clues: Clues) -> tuple[Marks, Part]:
    """Each field of a header is right or wrong by itself."""
    comparison = clues.comparison
    differing = list(disagreements(comparison.gold[0], comparison.predicted[0]))
    true, given = _by_field(comparison.gold[0]), _by_field(comparison.predicted[0])
    errors = tuple(_header_errors(clues, differing, true, given))
    marks = Marks(comparison, errors, *tallies(comparison, {0: differing}, clues.truth.shape))
    exact = true - {error.path for error in errors}
    return marks, Part(HEADER, len(true), predicted=len(given), exact=len(exact))


def _by_field(tree: Tree) -> set[str]:
    return {name for name, _ in tokens(tree)}


def _header_errors(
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
            worst.cause if clues.prediction.status in ("ok", "truncated") else "no_prediction",
            worst.explanation,
            worst.places,
            tuple(differences),
            HEADER,
            name,
        )


def _together(
    marks: Mapping[Names, Marks], main: Names, gold: Mapping[Names, list[Row]], undeclared: Mapping[str, int]
) -> Marks:
    """The main list's marks, with the errors and the values of every other part added after its own."""
    errors, fields = list(marks[main].errors), dict(marks[main].fields)
    for names, one in marks.items():
        if names == main:
            continue
        part = part_name(names)
        for error in one.errors:
            path = error.path if error.record is None else gold[names][error.record].path
            errors.append(replace(error, record=None, part=part, path=path))
        for name, tally in one.fields.items():
            key = f"{part}.{name}" if name else ""
            fields[key] = Tally(*map(sum, zip(fields.get(key, (0, 0, 0)), tally, strict=True)))
    verdicts: dict[Any, int] = {name: sum(one.verdicts[name] for one in marks.values()) for name in VERDICTS}
    warnings = tuple(dict.fromkeys(warning for one in marks.values() for warning in one.comparison.warnings))
    comparison = replace(marks[main].comparison, undeclared=undeclared, warnings=warnings)
    return Marks(comparison, tuple(errors), fields, verdicts)

"""Pairing inexact rows so that as many values as possible agree.

A small problem is solved exactly as one assignment. A large one is solved on the pairs that share a rare
value, which takes near-linear time, and a bound then usually proves that nothing better exists.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csr_array, eye_array, hstack
from scipy.sparse.csgraph import (
    connected_components,
    maximum_bipartite_matching,
    min_weight_full_bipartite_matching,
)

from longlist.evaluate.score.rules.trees import Token, numbered

_SMALL = 500**2
_DENSE_LIMIT = 4000**2
_CANDIDATES_PER_ROW = 8
_ROUNDS = 4
_CHUNK = 100_000
_BATCH = 2000
_SOLVER_LIMIT = 10_000

Rows = Sequence[Sequence[Token]]
Matrix = Any
Indices = Any


def pair(gold: Rows, predicted: Rows) -> tuple[dict[int, int], bool]:
    """Gold index to predicted index, and whether that is proven optimal. A pair shares some value."""
    if not gold or not predicted:
        return {}, True
    values = _incidence(gold, predicted)
    size = len(gold) * len(predicted)
    if size > _SMALL:
        pairs, proven = _large(*values)
        if proven or size > _DENSE_LIMIT:
            return pairs, proven
    names = _incidence(*([[name for name, _ in row] for row in side] for side in (gold, predicted)))
    rows, columns = _dense(values[0], values[1], ties=(names[0].toarray() @ names[1].toarray().T))
    return dict(zip(rows.tolist(), columns.tolist(), strict=True)), True


def _incidence(*sides: Sequence[Sequence[Hashable]]) -> list[Matrix]:
    """For each side, a matrix with a one where a row holds a value."""
    ids: dict[Hashable, int] = {}
    columns = [[ids.setdefault(item, len(ids)) for row in side for item in numbered(row)] for side in sides]
    return [
        csr_array(
            (np.ones(len(found), np.float32), np.array(found, np.int64), np.cumsum([0, *map(len, side)])),
            shape=(len(side), len(ids) + 1),
        )
        for side, found in zip(sides, columns, strict=True)
    ]


def _dense(gold: Matrix, predicted: Matrix, ties: Matrix = None) -> tuple[Indices, Indices]:
    shared = (gold @ predicted.T).toarray()
    weights = shared.astype(np.float64)
    if ties is not None:
        # Among equal pairings, prefer rows with the same fields. All ties together weigh under one value.
        weights += ties * (shared > 0) / (float(ties.max()) * min(shared.shape) + 1)
    rows, columns = linear_sum_assignment(weights, maximize=True)
    keep = shared[rows, columns] > 0
    return rows[keep], columns[keep]


def _large(gold: Matrix, predicted: Matrix) -> tuple[dict[int, int], bool]:
    partner = np.full(gold.shape[0], -1)
    bound = None
    for attempt in range(_ROUNDS + 1):
        free_gold = np.flatnonzero(partner < 0)
        free_predicted = np.setdiff1d(np.arange(predicted.shape[0]), partner)
        left, right = gold[free_gold], predicted[free_predicted]
        if not len(free_gold) or not len(free_predicted):
            break
        if attempt and len(free_gold) * len(free_predicted) <= _SMALL:
            rows, columns = _dense(left, right)
        elif attempt == _ROUNDS:
            rows, columns = _by_common_values(left, right)
        else:
            # Values become rarer as rows are paired, so each round sees candidates that the last could not.
            rows, columns, best = _by_rare_values(left, right)
            bound = best if bound is None else bound
        partner[free_gold[rows]] = free_predicted[columns]
    rows = np.flatnonzero(partner >= 0)
    total = int(_shared(gold, predicted, rows, partner[rows]).sum(dtype=np.int64))
    return dict(zip(rows.tolist(), partner[rows].tolist(), strict=True)), total == bound


def _by_rare_values(gold: Matrix, predicted: Matrix) -> tuple[Indices, Indices, int]:
    """The best pairing among rows that share a rare value, and a bound on what any pairing can reach."""
    holders = [side.sum(axis=0).astype(np.int64) for side in (gold, predicted)]
    cost = holders[0] * holders[1]
    order = np.argsort(cost, kind="stable")
    affordable = np.cumsum(cost[order]) <= _CANDIDATES_PER_ROW * (gold.shape[0] + predicted.shape[0])
    rare, common = order[affordable], order[~affordable]
    graph = (gold[:, rare] @ predicted[:, rare].T).tocoo()
    weights = _shared(gold, predicted, graph.row, graph.col)

    # Rows that are not candidates share only common values, so no row can do better than this.
    limits = []
    for side, ends in ((gold, graph.row), (predicted, graph.col)):
        best = side[:, common].sum(axis=1).astype(np.int64)
        np.maximum.at(best, ends, weights.astype(np.int64))
        limits.append(np.sort(best)[-min(graph.shape) :].sum())
    bound = int(min(*limits, np.minimum(*holders).sum()))

    rows, columns = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for part in _batches(graph):
        row_ids, row = np.unique(graph.row[part], return_inverse=True)
        column_ids, column = np.unique(graph.col[part], return_inverse=True)
        edges = coo_array((weights[part].astype(np.float64), (row, column)))
        row, column = _mutual_best(edges) if len(row_ids) > _SOLVER_LIMIT else _sparse(edges)
        rows.append(row_ids[row])
        columns.append(column_ids[column])
    return np.concatenate(rows), np.concatenate(columns), bound


def _sparse(edges: Matrix) -> tuple[Indices, Indices]:
    # A spare column for each row lets it stay unpaired; adding one keeps every weight above zero.
    raised = coo_array((edges.data + 1, edges.coords))
    block = hstack([raised, eye_array(edges.shape[0])], format="csr")
    rows, columns = min_weight_full_bipartite_matching(block, maximize=True)
    real = columns < edges.shape[1]
    return rows[real], columns[real]


def _mutual_best(edges: Matrix) -> tuple[Indices, Indices]:
    """As many pairs as possible in which neither row has a better candidate."""
    keep = np.ones(edges.nnz, bool)
    for ends, count in zip(edges.coords, edges.shape, strict=True):
        best = np.zeros(count)
        np.maximum.at(best, ends, edges.data)
        keep &= edges.data == best[ends]
    tight = csr_array((edges.data[keep], (edges.row[keep], edges.col[keep])), shape=edges.shape)
    partners = maximum_bipartite_matching(tight, perm_type="column")
    return np.flatnonzero(partners >= 0), partners[partners >= 0]


def _batches(graph: Matrix) -> list[Indices]:
    """The edges in small independent batches, as the solver's time grows with the square of the rows."""
    if not graph.nnz:
        return []
    count = graph.shape[0]
    both = csr_array((graph.data, (graph.row, graph.col + count)), shape=(sum(graph.shape),) * 2)
    _, component = connected_components(both, directed=False)
    batch = (np.cumsum(np.bincount(component)) // _BATCH)[component[graph.row]]
    order = np.argsort(batch, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(batch[order])) + 1)


def _by_common_values(gold: Matrix, predicted: Matrix) -> tuple[Indices, Indices]:
    """Pair whatever still shares a value, rarest value first, so that no credit vanishes at a threshold."""
    cost = gold.sum(axis=0).astype(np.int64) * predicted.sum(axis=0).astype(np.int64)
    sides = [(side.tocsc(), np.ones(side.shape[0], bool)) for side in (gold, predicted)]
    chosen: list[list[int]] = [[], []]
    for value in np.argsort(cost, kind="stable")[np.count_nonzero(cost == 0) :]:
        holders = [side.indices[side.indptr[value] : side.indptr[value + 1]] for side, _ in sides]
        holders = [rows[free[rows]] for rows, (_, free) in zip(holders, sides, strict=True)]
        count = min(map(len, holders))
        for rows, (_, free), result in zip(holders, sides, chosen, strict=True):
            free[rows[:count]] = False
            result += rows[:count].tolist()
    return np.array(chosen[0], np.int64), np.array(chosen[1], np.int64)


def _shared(gold: Matrix, predicted: Matrix, rows: Indices, columns: Indices) -> Indices:
    """How many values each of these pairs has in common."""
    parts = [
        (gold[rows[start : start + _CHUNK]] * predicted[columns[start : start + _CHUNK]]).sum(axis=1)
        for start in range(0, len(rows), _CHUNK)
    ]
    return np.concatenate([np.empty(0, np.float32), *parts])

"""Each shortcut that the engine takes, beside the long way."""

import cv2
import numpy as np
import pytest
from helpers.sheets import sheet, words
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from longlist.ocr.engines.local import Local, arrays, ink, upright


@pytest.mark.parametrize("links", [0, 150, 300, 900])
def test_linked_items_are_the_components_of_their_graph(links):
    first, second = np.random.default_rng(links).integers(300, size=(2, links))
    graph = coo_array((np.ones(links), (first, second)), shape=(300, 300))
    assert arrays.linked(300, first, second).tolist() == connected_components(graph, False)[1].tolist()


def test_the_nearest_points_are_found_exactly_even_among_equal_ones():
    points, places = np.random.default_rng(0).integers(30, size=(2, 500, 2)).astype(float)
    points[:50] = points[0]
    distances = np.square(places[:, None] - points).sum(axis=2)
    found = np.take_along_axis(distances, arrays.nearest(points, places, 7), axis=1)
    assert np.array_equal(found, np.sort(distances)[:, :7])


def test_quantiles_are_those_of_each_group():
    random = np.random.default_rng(0)
    values, group = random.normal(size=200), random.integers(9, size=200)
    expected = [np.quantile(values[group == number], 0.3, method="nearest") for number in range(9)]
    assert arrays.quantiles(values, group, 0.3, 10) == pytest.approx([*expected, np.nan], nan_ok=True)


def test_passing_over_blank_rows_joins_no_areas_and_parts_none():
    random = np.random.default_rng(0)
    strokes = np.uint8(255) * (random.random((201, 60)) < 0.4) * (random.random((201, 1)) < 0.5)
    at, area = ink.connected(strokes)
    assert at.tolist() == np.flatnonzero(strokes).tolist()
    pairs = set(zip(area, cv2.connectedComponents(strokes)[1].ravel()[at], strict=True))
    assert len(pairs) == len({ours for ours, _ in pairs}) == len({theirs for _, theirs in pairs})


@pytest.mark.parametrize("is_upright", [False, True])
def test_sampling_finds_a_rule_of_the_least_length_wherever_it_starts(is_upright):
    page = np.zeros((40, 200), np.uint8)
    for row in range(20):
        page[2 * row, 9 + row :][: ink.LONGEST_STROKE - (row >= 10)] = 200
    turn = np.transpose if is_upright else np.asarray
    found = turn(ink._runs(turn(page), ink.LONGEST_STROKE, upright=is_upright))
    assert np.array_equal(found[:20], page[:20])
    assert not found[20:].any()


def test_a_page_of_known_glyphs_is_upright_without_asking_and_a_turned_one_is_still_turned(monkeypatch):
    rows = [("Freight", "Harbor", "4172"), ("Garage", "Market", "3547")]
    page, asked, legibility = sheet(rows), [], upright._legibility
    monkeypatch.setattr(upright, "_legibility", lambda *given: asked.append(1) or legibility(*given))
    texts = Local().read_pages([page[::-1, ::-1], page, page, page[::-1, ::-1]])
    assert list(map(words, texts)) == [words(rows)] * 4
    assert len(asked) == 4  # each turned page, both ways up

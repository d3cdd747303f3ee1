from random import Random

import pytest
from scipy import stats

from longlist.evaluate.compare.intervals import Change, paired, points, unpaired


def one_document(*found):
    return [[(count, 100) for count in found]]


def test_one_document_gives_welchs_interval():
    before, after = [90, 94, 91, 97], [85, 80, 88]
    expected = stats.ttest_ind(after, before, equal_var=False).confidence_interval()
    change = unpaired(one_document(*before), one_document(*after))
    assert (change.low, change.high) == pytest.approx((expected.low / 100, expected.high / 100))


def test_pairs_give_students_interval():
    before, after = [0.9, 0.5, 0.7, 1.0], [0.8, 0.45, 0.55, 0.9]
    expected = stats.ttest_rel(after, before).confidence_interval()
    change = paired(before, after)
    assert (change.low, change.high) == pytest.approx(tuple(expected))


def test_differences_between_documents_are_not_noise():
    before = [[(100, 100)] * 3, [(10, 100)] * 3]
    after = [[(99, 100)] * 3, [(10, 100)] * 3]
    assert unpaired(before, after) == Change(-0.005, -0.005, -0.005)


def test_single_measurements_have_no_interval():
    assert unpaired(one_document(90), one_document(80)) == Change(-0.1)
    assert paired([1.0], [0.5]) == Change(-0.5)


def test_a_side_with_one_repeat_borrows_the_others_noise():
    change = unpaired(one_document(88, 90, 92), one_document(89))
    assert change.high == pytest.approx(-0.01 + stats.t.ppf(0.975, 2) * 0.02 * (1 + 1 / 3) ** 0.5)


@pytest.mark.parametrize(("loss", "least", "most"), [(0.0, 0.005, 0.04), (0.03, 0.95, 1.0)])
def test_noise_rarely_reads_as_a_drop_and_a_real_drop_nearly_always_does(loss, least, most):
    random = Random(1)

    def run(mean):
        return [[(round(random.gauss(mean, 0.02) * 200), 200) for _ in range(3)] for _ in range(6)]

    alarms = sum(unpaired(run(0.9), run(0.9 - loss)).high < 0 for _ in range(400))
    assert least <= alarms / 400 <= most


def test_one_wrong_record_in_many_is_not_rounded_away():
    assert [points(change) for change in (0, 0.25, -1 / 100_000)] == ["0", "+25.00", "-0.0010"]

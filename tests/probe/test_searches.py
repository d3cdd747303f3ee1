"""The probes' reasoning, against a lab whose extractor is a rule and whose documents are not rendered."""

from dataclasses import replace
from types import SimpleNamespace

from helpers.estate import answer, estate
from helpers.runs import SCHEMA, records

from longlist.corpus.document import Document
from longlist.evaluate.compare.intervals import Change
from longlist.evaluate.results import Prediction
from longlist.evaluate.score.scoring import score
from longlist.probe.ablation import Ablation, Effect, ablate, as_text
from longlist.probe.lab import Case, Trial
from longlist.probe.shrinking import shrink
from longlist.probe.sweeping import sweep

START = Case(0, 300, "form", ("duplicates", "multi_row", "tight_columns", "watermark"), "fax")


class RuleLab:
    """`rule(case, repeat)` is true to lose a record, or a prediction to return."""

    max_calls = 200

    def __init__(self, rule, sizes=range(1001)):
        self.rule, self.family, self.unprintable, self.calls = rule, SimpleNamespace(sizes=sizes), {}, 0

    def say(self, line):
        pass

    def document(self, case):
        return case

    document_if_possible = document

    def attempt(self, case, repeat):
        self.calls += 1
        rows, outcome = records("a", case.records), self.rule(case, repeat)
        document = Document("a", "trips", 1, (), b"", rows, (), (), SCHEMA, "", "")
        return Trial(score(document, outcome if isinstance(outcome, Prediction) else rows[outcome:]), 1.0)

    def survey(self, cases):
        return {case: self.attempt(case, 1) for case in cases}


def test_shrink_keeps_two_switches_that_fail_only_together():
    lab = RuleLab(lambda case, _: case.records >= 37 and {"duplicates", "watermark"} <= set(case.stressors))
    assert shrink(lab, START, 3).failure.case == Case(0, 37, "form", ("duplicates", "watermark"))
    assert lab.calls < 80


def test_shrink_keeps_a_scan_that_matters_and_the_familys_sizes():
    lab = RuleLab(lambda case, _: case.scan is not None, sizes=range(20, 1001, 4))
    assert shrink(lab, START, 1).failure.case == Case(0, 20, "form", (), "fax")


def test_one_odd_call_in_three_misleads_nothing():
    def rule(case, repeat):
        return (case.records > 150) != (repeat % 3 == 1)

    result = shrink(RuleLab(rule), START, 3)
    assert (result.failure.case, result.flaky) == (Case(0, 151, "form"), True)


def test_a_lucky_failure_is_dropped_when_it_does_not_recur():
    lab = RuleLab(lambda case, repeat: case.records > 150 or (case.records == 4 and repeat < 3))
    assert shrink(lab, START, 3).failure.case.records > 150


def test_a_failure_that_does_not_recur_is_called_flaky():
    result = shrink(RuleLab(lambda _, repeat: repeat == 1), START, 3)
    assert (result.failure, result.flaky) == (None, True)


def test_shrink_does_not_slip_to_another_kind_of_failure():
    lab = RuleLab(lambda case, _: Prediction(status="crashed") if case.records < 2 else case.records > 150)
    assert shrink(lab, START, 1).failure.case.records == 151


def test_effective_length_ends_at_the_first_incomplete_document():
    lab = RuleLab(lambda case, _: (case.records, case.seed) == (30, 1))
    assert sweep(lab, START, range(3), [40, 10, 20, 30]).effective_length == 20


def test_only_an_interval_that_leaves_out_zero_is_a_verdict():
    effect = Effect("watermark", "switch", 3, 0, {}, "")
    changes = [
        Change(-0.2, -0.3, -0.1),
        Change(-0.2, -0.5, 0.1),
        Change(-0.2),
        Change(0.2, 0.1, 0.3),
        Change(0, 0, 0),
    ]
    verdicts = [replace(effect, changes={"recall": change}).verdict for change in changes]
    assert verdicts == ["hurts", "unclear", "unclear", "helps", "none"]


def test_an_unclear_loss_is_still_named_in_the_headline():
    changes = dict.fromkeys(("exact_record_recall", "exact_record_precision"), Change(-0.2, -0.5, 0.1))
    plain = RuleLab(lambda *_: False).attempt(START, 1).score
    result = Ablation(START, (plain,), (Effect("watermark", "switch", 3, 0, changes, ""),), {})
    assert as_text(result).startswith(
        "Inconclusive: too few seeds to rule out a large fall. Scores were lower with: watermark"
    )


class SwitchLab(RuleLab):
    def __init__(self, rule):
        super().__init__(rule)
        self.family = SimpleNamespace(
            name="trips", fixture=records, stressors=("watermark",), layouts=("form",)
        )

    def survey(self, cases, optional=()):
        return super().survey([*cases, *optional])


def test_a_switch_that_crashes_on_some_seeds_hurts():
    lab = SwitchLab(lambda case, _: Prediction(status="crashed") if case.stressors and case.seed else False)
    assert ablate(lab, Case(0, 5, "form"), range(3), ["watermark"]).blamed == ["watermark"]


def test_nothing_is_cleared_when_the_plain_documents_score_zero():
    result = ablate(SwitchLab(lambda *_: Prediction([])), Case(0, 5, "form"), range(3), ["watermark"])
    assert as_text(result).startswith("Inconclusive: no record of the plain documents is right")


def test_shrink_tells_an_extractor_that_never_works_from_one_that_a_document_breaks():
    crash = Prediction(status="crashed")
    assert not shrink(RuleLab(lambda *_: crash), START, 1).ever_answered
    assert shrink(RuleLab(lambda case, _: crash if case.records > 9 else False), START, 1).ever_answered


class EstateLab(SwitchLab):
    """`rule(case)` gives the answer to a document with a header and several lists."""

    def attempt(self, case, repeat):
        return Trial(score(estate(), self.rule(case)), 1.0)


def test_a_switch_that_costs_only_the_header_hurts():
    def ablated(marked):
        lab = EstateLab(lambda case: marked if case.stressors else answer())
        result = ablate(lab, Case(0, 9, "form"), range(3), ["watermark"])
        assert result.blamed == ["watermark"]
        return as_text(result)

    assert "hurts: wrong total in header" in ablated(answer() | {"total": 1})
    assert "hurts: header went missing" in ablated(estate().records)


def test_probes_say_what_was_not_scored():
    lab, case = EstateLab(lambda _: estate().records), Case(0, 9, "form")
    assert as_text(ablate(lab, case, range(2), ["watermark"])).endswith("came back: header, buildings, fees")
    assert sweep(lab, case, range(2), [9]).unscored == ("header", "buildings", "fees")


def test_shrink_keeps_the_one_mark_that_matters():
    lab = RuleLab(lambda case, _: "stet" in case.marks)
    start = replace(START, marks=("struck_rows", "stet", "stamps", "ticks"))
    assert shrink(lab, start, 1).failure.case == Case(0, 1, "form", marks=("stet",))

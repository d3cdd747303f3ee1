"""The false alarms and the power of `longlist compare`, by seeded simulation: python benchmarks/gate.py

Each trial draws a baseline and a run, and hands their scores to the code that `compare` itself uses. Only
reading and pairing are skipped: a score is made from the records that its call lost.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from longlist import Document, score
from longlist.evaluate.compare.comparison import judge
from longlist.evaluate.results import Prediction
from longlist.evaluate.run.store import Run

DOCUMENTS, RECORDS = 8, 100
ROWS = [{"number": number} for number in range(RECORDS)]
ROW = {"type": "object", "properties": {"number": {"type": "integer"}}}
SCHEMA = {"type": "object", "properties": {"records": {"type": "array", "items": ROW}}}
DOCUMENT = Document("list", "numbers", 1, (), b"", ROWS, (), (), SCHEMA, "", "")
PERFECT, NOTHING = score(DOCUMENT, ROWS), score(DOCUMENT, [])
CRASH = score(DOCUMENT, Prediction(status="crashed", reason="exit status 1"))


@dataclass(frozen=True)
class Extractor:
    """The chances that a record is lost, that a call crashes, and that it silently stops halfway."""

    loss: float = 0.05
    crash: float = 0.0
    halt: float = 0.0

    def call(self, random):
        if random.random() < self.crash:
            return CRASH
        end = RECORDS // 2 if random.random() < self.halt else RECORDS
        lost = [index >= end or random.random() < self.loss for index in range(RECORDS)]
        return replace(
            PERFECT,
            predicted_count=RECORDS - sum(lost),
            outcomes=tuple("missing" if gone else "exact" for gone in lost),
            errors=tuple(error for error in NOTHING.errors if lost[error.record]),
        )


STEADY = Extractor()
SCENARIOS = {
    "Unchanged": (STEADY, STEADY),
    "Unchanged; both stop halfway in 10% of calls": (Extractor(halt=0.1), Extractor(halt=0.1)),
    "Unchanged; both crash in 2% of calls": (Extractor(crash=0.02), Extractor(crash=0.02)),
    "Loses 1 point more": (STEADY, Extractor(loss=0.06)),
    "Loses 2 points more": (STEADY, Extractor(loss=0.07)),
    "Loses 5 points more": (STEADY, Extractor(loss=0.10)),
    "Loses 5 points more; both crash in 10% of calls": (Extractor(crash=0.1), Extractor(0.10, crash=0.1)),
    "Starts to stop halfway in 20% of calls": (STEADY, Extractor(halt=0.2)),
    "Starts to crash in 10% of calls": (STEADY, Extractor(crash=0.1)),
    "Starts to crash in 67% of calls": (STEADY, Extractor(crash=2 / 3)),
}


def verdicts(scenario, repeats, trials):
    """The share of trials that end in each verdict."""
    random, counts = Random(f"gate/{scenario}/{repeats}"), Counter()
    run = Run(Path("simulated"), "", "", "", "", None, repeats)
    for _ in range(trials):
        before, after = (
            [[extractor.call(random) for _ in range(repeats)] for _ in range(DOCUMENTS)]
            for extractor in SCENARIOS[scenario]
        )
        counts[judge(run, run, before, after, rules="longlist").verdict] += 1
    return {verdict: counts[verdict] / trials for verdict in ("regression", "inconclusive", "pass")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    trials = parser.parse_args().trials
    print("| The run, against its baseline | 3 repeats: regression | inconclusive | pass ", end="")
    print("| 5 repeats: regression | inconclusive | pass |\n|---" + "|--:" * 6 + "|")
    for scenario in SCENARIOS:
        shares = [share for repeats in (3, 5) for share in verdicts(scenario, repeats, trials).values()]
        print(f"| {scenario} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()

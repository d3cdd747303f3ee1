"""How often each cause is right, against planted faults: python benchmarks/causes.py [--seeds 200 201 ...]

A trial plants one fault in a document's true answer and scores it. A cause is *found* if every error of the trial
has it, and *right* if a trial in which it is named had that fault. Four faults have no cause, so naming any is wrong.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from _faults import FAULTS, Misread, Subject

import longlist
from longlist.corpus.transcript import join
from longlist.evaluate.mistakes import CAUSES

TRIALS = 4  # Of each fault on each document.
NESTED = Path(__file__).parents[1] / "examples" / "schemas" / "portfolio.schema.json"
DOCUMENTS = [
    ("ifta_mileage_by_vehicle", 90, {"stressors": "merged_cells,carried_forward,superseded_rows"}),
    ("ifta_mileage_by_vehicle", 40, {"stressors": "none", "marks": "all"}),
    ("ifta_return_schedule_details", 60, {}),
    ("driver_mvr_request_and_roster", 40, {}),
    ("vehicle_schedule_spreadsheet_export", 60, {"traits": {"dittos": "quotes"}}),
    ("financial_statements", 40, {}),
    ("bank_statement", 80, {}),
    ("invoice_line_items", 50, {"stressors": "multi_row,row_split_across_pages"}),
    ("loss_run_external", 30, {}),
    ("loss_run_submission", 60, {}),
    ("policy_multihop_bop", 40, {}),
    ("fleet_review_charts", 24, {}),
    ("vehicle_inspection_forms", 6, {}),
    (NESTED, 40, {}),
]


def subjects(seed):
    for family, records, options in DOCUMENTS:
        document = longlist.generate(family, seed=seed, records=records, renderer="plutoprint", **options)
        text = join(dict(enumerate(longlist.transcribe(document.pdf, ocr="text_layer"), 1)))
        yield Subject(replace(document, transcripts={"text_layer": text}), Random(f"{seed}/{document.id}"))


def trials(subject, count=TRIALS):
    """Each trial's fault and its cause, with the causes that were named."""
    for fault, cause in FAULTS:
        ways = list(fault(subject))
        for way in subject.random.sample(ways, min(count, len(ways))):
            planted = way()
            arguments = planted if isinstance(planted, Misread) else (subject.document, planted)
            if errors := longlist.score(*arguments).errors:
                yield fault.__name__, cause, {error.cause for error in errors}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(200, 205))
    results = [
        one for seed in parser.parse_args().seeds for subject in subjects(seed) for one in trials(subject)
    ]
    planted = Counter(cause for _, cause, _ in results)
    found = Counter(cause for _, cause, named in results if named == {cause})
    claimed = Counter(name for _, _, named in results for name in named)
    right = Counter(cause for _, cause, named in results if cause in named)
    print("| Cause | Right | Found |\n|---|--:|--:|")
    for name in CAUSES:
        print(f"| `{name}` | {right[name]} of {claimed[name]} | {found[name]} of {planted[name]} |")
    sums = [sum(counts.values()) - counts["unknown"] for counts in (right, claimed, found, planted)]
    print("| All but `unknown` | {:,} of {:,} | {:,} of {:,} |\n".format(*sums))
    confusions = Counter((fault, name) for fault, cause, named in results for name in sorted(named - {cause}))
    for (fault, name), count in confusions.most_common():
        print(f"{count:4} {fault.replace('_', ' ')}: called {name}")


if __name__ == "__main__":
    main()

"""How scoring scales, and how it compares with omni-extract-bench: python benchmarks/scoring.py

Each case runs in its own process, to measure its peak memory. Times are CPU seconds for one call,
imports excluded. Ours covers reading, pairing, verdicts, causes and severities.
"""

import json
import random
import resource
import subprocess
import sys
import time

from _measuring import peak_megabytes

from longlist import Document, score

FIELDS = {"vehicle": "string", "state": "string", "loaded": "number", "empty": "number", "total": "number"}
ROW = {"type": "object", "properties": {name: {"type": kind} for name, kind in FIELDS.items()}}
SCHEMA = {"type": "object", "properties": {"records": {"type": "array", "items": ROW}}}


def rows(count, rng):
    """Mileage rows: a vehicle serves about twenty, a state thousands, and a third of one column is zero."""
    result = []
    for index in range(count):
        loaded, empty = (
            rng.randrange(50_000) / 10,
            rng.choice([0, rng.randrange(500), rng.randrange(500)]) / 10,
        )
        values = (f"U{index // 20}", f"S{rng.randrange(50)}", loaded, empty, round(loaded + empty, 1))
        result.append(dict(zip(FIELDS, values, strict=True)))
    return result


def damaged(gold, rng, share=0.05):
    result = [{**row, rng.choice(list(FIELDS)): -1} if rng.random() < share else row for row in gold]
    return rng.sample(result, len(result))


CASES = {
    "5% damaged": damaged,
    "every row damaged": lambda gold, rng: damaged(gold, rng, 1),
    "unrelated rows": lambda gold, rng: rows(len(gold), rng),
    "one row repeated": lambda gold, rng: [gold[0]] * len(gold),
}


def measure(scorer, case, count):
    import longlist.evaluate.score.rules.pairing  # noqa: F401

    rng = random.Random(0)
    gold = rows(int(count), rng)
    prediction = {"records": CASES[case](gold, rng)}
    if scorer == "longlist":
        document = Document("rows", "rows", 1, (), b"", gold, (), (), SCHEMA, "", "")
        start = time.process_time()
        result = score(document, prediction)
        f1, optimal = result.f1, not result.warnings
    else:
        import omni_extract_bench

        start = time.process_time()
        result = omni_extract_bench.score(prediction, {"records": gold}, SCHEMA)
        f1, optimal = result["f1"], result["matching_exact"]
    seconds = time.process_time() - start
    peak = peak_megabytes(resource.getrusage(resource.RUSAGE_SELF))
    print(json.dumps([seconds, peak, f1, optimal]))


def run(scorer, case, count):
    output = subprocess.check_output([sys.executable, __file__, scorer, case, str(count)])
    seconds, peak, f1, optimal = json.loads(output)
    pairing = "optimal" if optimal else "unproven"
    print(f"{scorer:<18} {case:<18} {count:>7,} rows {seconds:6.2f} s {peak:5.0f} MB  F1 {f1:.4f}  {pairing}")
    return seconds


def main():
    theirs, ours = (run(scorer, "5% damaged", 2_500) for scorer in ("omni-extract-bench", "longlist"))
    print(f"  {theirs / ours:.0f} times as fast\n")
    for case in CASES:
        small, large = (run("longlist", case, count) for count in (10_000, 100_000))
        print(f"  10 times the rows take {large / small:.1f} times as long\n")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()

"""Varied designs: that they all generate, what they cost beside the presets, and that one parser cannot read them.

    python benchmarks/designs.py [NUMBER ...] [--count N] [--keep FOLDER] [--only sweep|parser]

Each number stands for one random request, so a failure can be run again alone.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from _invoice_parser import parse
from _measuring import cpu

import longlist
from longlist import families
from longlist.generator import pipeline
from longlist.release.contents import contradictions

SCHEMAS = sorted((Path(__file__).parent.parent / "examples/schemas").glob("*.schema.json"))
RECORDS = range(4, 25)
WEASYPRINT = 0.25  # the share of requests
DEAREST = 1.2  # times the presets' CPU a page
REPORT_EVERY = 10  # requests
OTHER_SEEDS = range(1, 31)
FITTED = 0.2  # the share of other seeds that one seed's parser must stay under


def request(number, choices):
    """A family, one of its presets, and the options that both of its documents get."""
    random, family = Random(f"designs/{number}"), choices[number % len(choices)]
    share = random.random()
    options = {
        "seed": random.randrange(10**6),
        "records": random.choice([count for count in RECORDS if count in family.sizes] or family.sizes[:1]),
        "stressors": [switch for switch in family.stressors if random.random() < share],
        "renderer": "weasyprint" if random.random() < WEASYPRINT else "plutoprint",
    }
    return family, random.choice(family.layouts), options


def made(family, layout, options):
    """A document that has passed the checks of `verify`, and the CPU seconds that generating it took."""
    start = cpu()
    document = pipeline.produce(family, pipeline.plan(family, layout=layout, **options))
    seconds = cpu() - start
    for kind, problem, _ in contradictions(document, family.target, None):
        raise ValueError(f"verify: {kind}: {problem}")
    return document, seconds


def sweep(numbers, keep):
    built_in = [one for one in map(families.resolve, families.BUILT_IN) if one.config != "paperwork"]
    choices = [*built_in, *map(families.resolve, SCHEMAS)]
    passed, seconds, pages = Counter(), Counter(), Counter()
    for done, number in enumerate(numbers, 1):
        family, preset, options = request(number, choices)
        sides, costs = [("varied", "varied"), ("presets", preset)], {}
        # Whichever goes first pays for loading the family's template, so they take turns.
        for side, layout in sides if number % 2 else reversed(sides):
            try:
                document, used = made(family, layout, options)
            except Exception as error:  # noqa: BLE001 - a crash is counted too, and the sweep goes on
                print(f"FAILED {number} {family.name} {layout} {options}: {error!r}", flush=True)
                continue
            passed[side] += 1
            costs[side] = used, document.pages
            if keep:
                (keep / side).mkdir(parents=True, exist_ok=True)
                (keep / side / f"{number:03}.pdf").write_bytes(document.pdf)
        if len(costs) == len(sides):
            for side, (used, count) in costs.items():
                seconds[side] += used
                pages[side] += count
        if done % REPORT_EVERY == 0 or done == len(numbers):
            for side in ("varied", "presets"):
                print(
                    f"{side:8} {passed[side]} of {done} pass; {pages[side]} pages in {seconds[side]:.1f} CPU s",
                    flush=True,
                )
    if not pages:
        return False
    ratio = (seconds["varied"] / pages["varied"]) / (seconds["presets"] / pages["presets"])
    print(f"CPU a page, varied over presets: {ratio:.2f} (target: at most {DEAREST})")
    return passed.total() == 2 * len(numbers) and ratio <= DEAREST


def parsed(seed):
    document = longlist.generate(
        "invoice_line_items", seed=seed, records=20, layout="varied", renderer="plutoprint"
    )
    try:
        records = parse(document.pdf)
    except (ValueError, TypeError):  # A cell was not what its column should hold.
        records = []
    return longlist.score(document, records)


def fitted_parser():
    if not parsed(0).complete:
        print("FAILED: the parser no longer completes seed 0; write it again for that seed's pages")
        return False
    scores = [parsed(seed) for seed in OTHER_SEEDS]
    complete, some = sum(one.complete for one in scores), sum(one.exact_record_matches > 0 for one in scores)
    print(f"seed 0's parser completes {complete} of {len(scores)} other seeds (target: under {FITTED:.0%})")
    print(f"and gets at least one record of {some}")
    return complete < FITTED * len(scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, help="only these requests")
    parser.add_argument("--count", type=int, default=300, help="how many requests")
    parser.add_argument("--keep", type=Path, help="a folder for the PDFs")
    parser.add_argument("--only", choices=["sweep", "parser"], help="one of the two measurements")
    arguments = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_CACHE_HOME"] = empty
        if arguments.only != "parser":
            met.append(sweep(arguments.numbers or range(arguments.count), arguments.keep))
        if arguments.only != "sweep" and not arguments.numbers:
            met.append(fitted_parser())
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

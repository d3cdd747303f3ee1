import pickle
import subprocess
import sys

import pytest
from helpers.toy import make

from longlist import families
from longlist.generator import pipeline

PRINT_IN_TURN = """
import pickle, sys
from longlist.generator.pipeline import print_part
pickle.dump([print_part(part) for part in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""


def printed_by_a_new_process(parts):
    return pickle.loads(
        subprocess.check_output([sys.executable, "-c", PRINT_IN_TURN], input=pickle.dumps(parts))
    )


def test_plutoprint_gives_the_same_bytes_whatever_its_process_printed_before():
    # It keeps fonts between documents, and a worker gets parts in no set order.
    family = families.resolve("ifta_mileage_by_vehicle")
    specs = [
        pipeline.plan(family, seed=seed, records=5, layout=layout, renderer="plutoprint")
        for seed, layout in enumerate(("mainframe", "form", "portal", "mainframe"))
    ]
    parts = [pipeline.compose(family, spec).parts[0] for spec in specs]
    forwards = printed_by_a_new_process(parts)
    assert len({one.pdf for one in forwards}) == len(parts)
    assert printed_by_a_new_process(parts[::-1]) == forwards[::-1]


def test_weasyprint_locates_the_cells_of_a_table_that_css_has_moved(tmp_path):
    table = '{{ table(records, ["bin", "code", "name", "price"]) }}'
    still, moved = (
        make(tmp_path, style + table, renderer="weasyprint").evidence
        for style in ("", "<style>.grid { transform: translateY(60pt) }</style>")
    )
    assert [line.box[1] for line in moved] == pytest.approx([line.box[1] + 60 for line in still], abs=0.11)

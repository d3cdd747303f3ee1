"""The stage from end to end, and cutting its sheets into parts that can be printed apart."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from longlist.generator.design.definition import Design
from longlist.generator.design.request import DesignRequest
from longlist.generator.design.slots import ANCHOR
from longlist.generator.family.definition import Family
from longlist.generator.family.files import template_file
from longlist.generator.family.source import Source
from longlist.generator.family.truth import Truth
from longlist.generator.markup.marks import SCHEME, Ledger
from longlist.generator.markup.tables.appendices import notice
from longlist.generator.markup.template import Manuscript, blaming_template, run_template
from longlist.generator.paginate.sections import Page, break_pages
from longlist.generator.paginate.sheets import for_renderer, framed, released
from longlist.generator.paginate.tables.turned import marks_as_read
from longlist.generator.render import renderers
from longlist.generator.render.parts import Part

# A part holds at most this much: enough to spread the renderer's start-up, little enough to keep memory flat.
PART_PAGES = 16
PART_MARKS = 2000
_OVERHANG = 15  # points of the bottom margin that a body may take before it counts as overflowing


class Pages(NamedTuple):
    parts: tuple[Part, ...]
    html: str
    ledger: Ledger
    order: list[int]
    applied: frozenset[str]
    design: Design


def make_pages(
    family: Family,
    truth: Truth,
    source: Source,
    request: DesignRequest,
    switches: Sequence[str],
    renderer: str,
) -> Pages:
    with blaming_template(family):
        manuscript = run_template(family, truth, source, request, switches)
        composition = manuscript.composition
        manuscript.tables.check_design()

        def trial(body: str, width: float, height: float) -> renderers.Rendered:
            return renderers.render(renderer, for_renderer(manuscript, body, width, height))

        pages = break_pages(composition, manuscript.html, trial)
        if manuscript.tables.corrections:  # known only now that the tables' rows are built
            pages += break_pages(composition, notice(manuscript.tables), trial, is_start=False)
        sheets = framed(manuscript, pages)
        label = f"{family.name} ({template_file(family).name})"
        parts = tuple(_parts(manuscript, pages, sheets, label, renderer))
    order = [number for page in pages for number in marks_as_read(page.body)]
    return Pages(
        parts,
        released(manuscript, sheets),
        composition.ledger,
        order,
        frozenset(composition.applied),
        composition.design,
    )


def _parts(
    manuscript: Manuscript, pages: list[Page], sheets: list[str], label: str, renderer: str
) -> Iterator[Part]:
    composition = manuscript.composition
    design = composition.design.as_toml()
    seed = composition.source.stream("file").randbytes(8).hex()
    for landscape, run in groupby(range(len(pages)), key=lambda index: pages[index].landscape):
        indices = list(run)
        marks = sum(sheets[index].count(SCHEME) for index in indices)
        count = min(len(indices), math.ceil(max(len(indices) / PART_PAGES, marks / PART_MARKS)))
        width, height = composition.design.sheet(landscape)
        for n in range(count):
            first, last = (indices[0] + len(indices) * edge // count for edge in (n, n + 1))
            body = "".join(sheets[first:last])
            yield Part(
                label=label,
                html=for_renderer(manuscript, body, width, height),
                pages=range(first + 1, last + 1),
                floor=height - composition.design.below_body + _OVERHANG,
                renderer=renderer,
                rotated=composition.wants("rotated_pages"),
                broken_text=composition.wants("broken_text_layer"),
                design=design,
                seed=seed,
                slots={key: composition.ledger.usage.slots[key] for key in map(int, ANCHOR.findall(body))},
            )

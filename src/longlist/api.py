"""`generate`: one document, from a family and a seed."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from longlist import families
from longlist.corpus.document import Document
from longlist.generator import pipeline
from longlist.values.tabular.files import data_file


def generate(
    family: families.Reference,
    *,
    seed: int = 0,
    records: int | None = None,
    layout: str | os.PathLike[str] | None = None,
    traits: Mapping[str, Any] | None = None,
    stressors: str | Iterable[str] | None = None,
    marks: str | Iterable[str] | None = None,
    scan: str | None = None,
    locale: str | None = None,
    issuers: int | None = None,
    renderer: str = "weasyprint",
    id: str | None = None,
    data: families.Location | None = None,
    sheet: str | None = None,
    dates: str | None = None,
) -> Document:
    """Make a document, and prove that every value of its answer is on the page.

    `family` is a name, the path of a `.py` or JSON Schema file, or a `Family`. `stressors` is a list of switches,
    "none", "all" that the family lists, or "every" one; the default is its usual ones.
    The records depend on `seed`, `records`, `id` and `locale` alone, which is a country and its language, such as
    "de_DE".
    `layout` is a preset, "varied" or a design file, and `traits` pins some of its traits.
    `marks` is a list of pen marks, or "all". `issuers` prints the main list as that many reports, bound together.
    Documents are cached on disk, under all that decides their bytes.

    With a JSON Schema, `data` is a file of your own records, `sheet` names its worksheet, and `dates` says how it
    writes dates, as in "DD/MM/YY". What is left out of it is logged as a warning.
    """
    found = families.resolve(family, data=data_file(data, sheet, dates))
    spec = pipeline.plan(
        found,
        id=id,
        seed=seed,
        records=records,
        layout=layout,
        traits=traits,
        stressors=stressors,
        marks=marks,
        scan=scan,
        locale=locale,
        issuers=issuers,
        renderer=renderer,
    )
    is_built_in = found.name in families.BUILT_IN and found is families.resolve(found.name)
    return pipeline.produce(found, spec, built_in=is_built_in)

"""A tiny family under pinned traits."""

import io

import pdfplumber
from helpers import toy

from longlist.generator import pipeline

SETUP = '{{ setup(title="Parts List", issuer="Oak Supply", reference="PL-7") }}'
HEAD = '{{ letterhead("Oak Supply", ["12 Mill Lane"], title="Parts List", details=["Spring count"]) }}'
TABLE = '{{ table(records, ["bin", "code", "name", column("price", "Price", "money")], key="code") }}'
PLAIN = SETUP + HEAD + TABLE


def _planned(folder, template, records, layout, switches, renderer, traits):
    family = toy.family(folder, template)
    options = {"records": records, "layout": layout, "stressors": switches, "renderer": renderer}
    return family, pipeline.plan(family, traits=traits, **options)


def composed(folder, template=PLAIN, *, records=4, layout="form", **traits):
    """The HTML of each page."""
    draft = pipeline.compose(*_planned(folder, template, records, layout, "none", "plutoprint", traits))
    return draft.html.split('<div class="page ')[1:]


def produced(
    folder, template=PLAIN, *, records=4, layout="form", switches="none", renderer="plutoprint", **traits
):
    return pipeline.produce(*_planned(folder, template, records, layout, switches, renderer, traits))


def pages(document):
    return pdfplumber.open(io.BytesIO(document.pdf)).pages

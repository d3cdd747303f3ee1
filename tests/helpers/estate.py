"""A small whole answer with known evidence: a header, tenants under buildings, and a list beside them."""

import copy

from helpers.ledger import array, box, closed

from longlist.corpus.document import Document, Evidence, Fragment, leaves, other_leaves, rows

MAIN = ("buildings", "tenants")
SCHEMA = closed(
    owner=closed(name="string", phones=array({"type": "string"})),
    total="number",
    note={"type": ["string", "null"]},
    buildings=array(
        closed(
            name="string",
            floors="integer",
            tenants=array(closed(name="string", suite="string", rent="number")),
        )
    ),
    fees=array(closed(label="string", amount="number")),
)
ANSWER = {
    "owner": {"name": "Harbour Estates", "phones": ["555 0101", "555 0102"]},
    "total": 9150.5,
    "note": None,
    "buildings": [
        {
            "name": name,
            "floors": 3 + b,
            "tenants": [
                {"name": f"Tenant {name[0]}{t}", "suite": f"S{b}{t}", "rent": 1000.5 + 100 * b + t}
                for t in range(3)
            ],
        }
        for b, name in enumerate(("Alder House", "Birch Court", "Cedar Mill"))
    ],
    "fees": [{"label": "Cleaning", "amount": 80.25}, {"label": "Parking", "amount": 45.75}],
}


def answer():
    return copy.deepcopy(ANSWER)


def estate(truth=ANSWER, schema=SCHEMA, main=MAIN, *, id="estate", pdf=b""):
    """The records are on page 1, and every other value on a line of page 2."""
    records = [row for _, row in rows(truth, main)]
    evidence = tuple(
        Evidence(index, name, 1, box(index, column), str(value))
        for index, record in enumerate(records)
        for column, (name, value) in enumerate(leaves(record))
    )
    others = tuple(
        Fragment(name, 2, box(line, 0), str(value))
        for line, (name, value) in enumerate(other_leaves(truth, main))
    )
    whole = {"answer": truth, "main_list": main, "other_evidence": others}
    return Document(id, "estate", 2, (), pdf, records, evidence, (), schema, "", "", **whole)

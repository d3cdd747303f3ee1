"""Putting a schema, and perhaps a file of records, together as a family."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from longlist.corpus.document import Record, leaves
from longlist.fixtures.domain import parties
from longlist.generator.family.contract import quoted
from longlist.generator.family.definition import MOST_RECORDS, Family, Fixture
from longlist.generator.family.source import Source
from longlist.schemas import arranging, nodes
from longlist.schemas.arranging import Arrangement
from longlist.schemas.data import Given, read
from longlist.schemas.fields import Field, Lines, columns_of, fields_of
from longlist.schemas.inventing import drawing, numbers
from longlist.schemas.loading import Answer, about, load
from longlist.support.errors import Error
from longlist.values.tabular.files import DataFile
from longlist.values.text import printable

SAMPLE = 120


@dataclass(frozen=True)
class _Plan:
    answer: Answer
    title: str
    owner: str
    arrangement: Arrangement
    given: Given | None


def family_from_schema(schema: Path, data: DataFile | None = None) -> Family:
    """Its records are invented, or are those of `data`."""
    stem = re.sub(r"(?i)([._-]schema)?\.json$", "", schema.name)
    with about(schema):
        answer = load(schema)
        title = nodes.label(" ".join(printable(answer.title or stem).split()) or "records")
        nodes.check_printable(title, "the title")
        target = answer.path[-1]
        owner = f"{answer.record.get('title', '')} {title if answer.is_bare else target}"
        least = answer.listing.get("minItems", 0)
        most = min(answer.listing.get("maxItems", MOST_RECORDS), MOST_RECORDS)
        if least > most:
            raise Error(f'its "minItems" is above the limit of {MOST_RECORDS:,} records; lower it')
    given = None
    if data is not None:
        with about(data.path):
            given = read(data, answer)
            answer = given.asked
            if not least <= len(given.records) <= most:
                raise Error(f"it holds {len(given.records):,} records; {schema} allows {least} to {most:,}")
        least = most = len(given.records)
    with about(schema):
        if given:
            sample, roles = given.records, arranging.roles_in(answer.record, given.records)
        else:
            roles = drawing.roles_of(answer.record, owner)
            sample = drawing.draw(answer.record, owner, roles, Source("sample"), SAMPLE, unique=False)
        arrangement = arranging.arrange(answer.record, sample, roles, most=most)
        plan = _Plan(answer, title, owner, arrangement, given)
        _header(plan, Source("sample"), [])  # so that a fault in it is reported now, with the file's name
    return Family(
        name=_name(stem),
        record=nodes.published(answer.record),
        fixture=partial(_fixture, plan),
        rules=_rules(plan),
        template="schema/schema.html",
        stressors=arrangement.switches,
        sizes=range(least, most + 1),
        size=max(least, min(most, arrangement.size)),
        target=target,
    )


def _name(stem: str) -> str:
    ascii_only = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Za-z0-9]+", ascii_only))[:80]
    return name if name[:1].isalpha() else f"schema_{name}".rstrip("_")


def _rules(plan: _Plan) -> str:
    rules = ["One record for each entry of the main table."]
    if plan.arrangement.beneath:
        rules.append(
            "The labelled lines beneath a row belong to it. The items of a list are numbered, or parted by "
            "semicolons or bullets; keep them in order. A list that is not printed is empty."
        )
    if plan.answer.header.get("properties"):
        rules.append("The details above the table describe the whole document and are not scored.")
    if description := plan.answer.listing.get("description"):
        rules.append(quoted("the list", description))
    return " ".join(rules)


def _fixture(plan: _Plan, source: Source, count: int) -> Fixture:
    answer, arrangement = plan.answer, plan.arrangement
    if plan.given:
        records = plan.given.records
    else:
        unique = answer.listing.get("uniqueItems", False)
        records = drawing.draw(answer.record, plan.owner, arrangement.roles, source, count, unique=unique)
    fields = columns_of(answer.record, records)
    across = [
        replace(one, total=path in arrangement.totals and bool(one.name) and one.is_numeric)
        for path in arrangement.across
        for one in [fields[path]]
    ]
    group = arrangement.roles.group
    beneath = [fields[path] for path in arrangement.beneath]
    header = _header(plan, source, [_sum(one, records) for one in across if one.total])
    return Fixture(
        records,
        context={
            "title": plan.title,
            "issuer": parties.business(source.stream("issuer")),
            "printed": _printed(records),
            "landscape": arrangement.landscape,
            "key": list(arrangement.roles.key),
            "group": fields[group,] if group else None,
            "across": across,
            "beneath": beneath,
            # Numbers show where a deep row begins, but must not be taken for a field of the same name.
            "numbered": bool(beneath)
            and not any(re.match(r"(line|item|no)\b", nodes.words(path[-1])) for path in fields),
            "header": fields_of(plan.answer.header, [header]) if header else [],
            "header_values": header,
            "lines": Lines((arranging.LANDSCAPE if arrangement.landscape else arranging.PORTRAIT) - 24),
        },
    )


def _sum(field: Field, records: list[Record]) -> float | None:
    if not numbers.quantity(field.path[-1]).is_money:
        return None
    return round(float(sum(dict(leaves(record)).get(field.name, 0) for record in records)), field.places)


def _header(plan: _Plan, source: Source, sums: list[float | None]) -> Record:
    """The wrapper's other fields. A total is that of the last column of money, where the schema allows."""
    if plan.given:
        return plan.given.header
    header: dict[str, Any] = drawing.draw_header(plan.answer.header, source)
    total = next((one for one in reversed(sums) if one is not None), None)
    for name, field in plan.answer.header.get("properties", {}).items():
        is_total = re.fullmatch(r"(grand |invoice |sub ?)?total( amount| due)?", nodes.words(name))
        if is_total and total is not None and nodes.validator(field).is_valid(total):
            header[name] = total
    return header


def _printed(records: list[Record]) -> date | None:
    """A few days after the latest date in the records, if they have any."""
    days = (str(value)[:10] for record in records for _, value in leaves(record))
    latest = max((day for day in days if re.fullmatch(r"20\d\d-(0[1-9]|1[0-2])-[0-3]\d", day)), default=None)
    return date.fromisoformat(f"{latest[:8]}01") + timedelta(33) if latest else None

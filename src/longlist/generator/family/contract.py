"""What an extractor is told. It depends on the family alone, so it can give away no value and no count."""

import inspect
import json
from collections.abc import Iterator

from longlist.generator.family.definition import Family
from longlist.generator.family.schema import Schema, record_schema
from longlist.values.dates import US_DATE

GENERAL_RULES = """\
- Give every listed field and no other. A value that the document does not give is `null`, never empty text.
- Copy text as printed. Letter case and line wrapping do not matter.
- Give numbers as JSON numbers, without separators or currency signs. A minus sign on either side, parentheses,
  square brackets or `CR` make a number negative.
- Give dates in the format listed for the field, however they are printed. Dates in figures put the month
  before the day, unless the document or the rules above say otherwise.
- A value in a heading or a merged cell belongs to every row beneath it, also after a page break.
- A record may run over several lines or pages, or be printed in parts that share a key. Join the parts by
  that key, never by position.
- Totals, subtotals and carried- or brought-forward lines are not records, unless the rules above say so.
- Struck-out or void rows are not records. Nor are entries that the document says are repeated from elsewhere
  in it. Otherwise, identical rows each count.
- Where a notice corrects a value, give the corrected one.
- The order of the records does not matter."""


def contract(family: Family) -> str:
    schema = record_schema(family)
    sections = [
        f"# {family.name}",
        f'Return one JSON object, `{{"{family.target}": [...]}}`, holding every record in the document.',
        "## Which rows count",
        inspect.cleandoc(family.rules),
    ]
    for branch in schema.get("anyOf", [schema]):
        kind = branch.get("properties", {}).get("record_type", {}).get("const")
        sections.append(f"## Fields of `{kind}`" if kind else "## Fields")
        if "description" in branch:
            sections.append(branch["description"])
        sections.append("\n".join(["| Field | Type | Meaning |", "|---|---|---|", *_rows(branch, "")]))
    return "\n\n".join([*sections, "## General rules", GENERAL_RULES]) + "\n"


def _rows(schema: Schema, prefix: str) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        cells = (f"`{prefix}{name}`", _type(field), field.get("description", ""))
        yield "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in cells) + " |"
        yield from _rows(field, f"{prefix}{name}.")
        yield from _rows(field.get("items", {}), f"{prefix}{name}[].")


def _type(field: Schema) -> str:
    if "anyOf" in field:
        return " or ".join(map(_type, field["anyOf"]))
    if options := [field["const"]] if "const" in field else field.get("enum"):
        return " or ".join(f"`{json.dumps(option, ensure_ascii=False)}`" for option in options)
    names = {"string": "text"}
    if field.get("format") == "date":
        names["string"] = "date as YYYY-MM-DD"
    elif field.get("pattern") == US_DATE:
        names["string"] = "date as MM/DD/YYYY"
    if "items" in field:
        names["array"] = f"list of {_type(field['items'])}"
    types = field.get("type", "any value")
    return " or ".join(names.get(name, name) for name in ([types] if isinstance(types, str) else types))

"""Oversized input is refused by a process that is allowed little processor time and memory."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from helpers.json_schemas import TEXT, listing, record
from helpers.workbooks import workbook

import longlist
from longlist.release.contents import contradictions
from longlist.support import limits, patterns

# One process reads every case, with a fresh allowance of time for each.
CAPPED = """
import json, resource, sys, time
from longlist import Error, families
from longlist.values.tabular.files import data_file
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for schema, data in json.load(sys.stdin):
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 15, resource.RLIM_INFINITY))
    try:
        print(families.resolve(schema, data=data_file(data, None, None)).name, flush=True)
    except Error as error:
        print(error, flush=True)
"""
BACKTRACKS = "^(a|aa|aaa)+$"
PLAIN = record(code=TEXT)


def nest(wrap, levels, node=TEXT):
    for _ in range(levels):
        node = wrap(node)
    return record(code=node)


def doubling_references():
    levels = {f"d{n}": record({name: {"$ref": f"#/$defs/d{n + 1}"} for name in "ab"}) for n in range(40)}
    return {"$ref": "#/$defs/d0", "$defs": {**levels, "d40": TEXT}}


def with_rows(rows):
    """A workbook with this XML after its row of headings."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook({"One": [["code"]]}))) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return stream.getvalue()


def cases():
    yield record(code={**TEXT, "minLength": 10**9}), None, '"minLength" of "records.code" is above'
    yield nest(lambda one: {**listing(one), "minItems": 30}, 6), None, "more than 5,000 values"
    yield nest(listing, 30), None, "more than 5,000 values"
    yield record(code={**listing({**TEXT, "minLength": 9000}), "minItems": 900}), None, "100,000 characters"
    yield doubling_references(), None, "more than 5,000 parts"
    yield nest(lambda one: {**record(a=one), "anyOf": [{}, {}, {}]}, 25), None, "unions and choices"
    yield record(code={"enum": list(range(50_000))}), None, "more than 2,000 choices"
    yield record(**{f"f{n}": TEXT for n in range(1100)}), None, "more than 1,000 fields"
    yield record(code={**TEXT, "description": "x" * limits.SCHEMA_BYTES}), None, "larger than 4 MiB"
    yield record(code={**TEXT, "pattern": "((x{900}){900}){900}"}), None, "expands to more than"
    yield record(code={**TEXT, "pattern": "(" * 20 + "x" + ")+" * 20}), None, "expands to more than"
    yield record(code={**TEXT, "pattern": BACKTRACKS}), b"code\n" + b"a" * 90 + b"!\n", "takes over 1 s"
    yield PLAIN, b"code\n" + b"7\n" * 120_000, "above the limit of 100,000"
    yield PLAIN, b"code\n" + b"7\n" * 600_000, "more than 500,000 rows"
    yield PLAIN, b"[" + b"{}," * 3_000_000 + b"{}]", "more than 5,000,000 cells"
    yield PLAIN, b"[" + b'{"code": "a"},' * 100_000 + b"{}]", "above the limit of 100,000"
    yield PLAIN, with_rows(b"<row/>" * 2_000_000), "more than 200 times its size"
    yield (
        PLAIN,
        with_rows(b"".join(b"<row><c><v>%d</v></c></row>" % n for n in range(120_000))),
        "110,000 rows",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_oversized_input_is_refused_under_a_cap_on_time_and_memory(tmp_path):
    files, messages = [], []
    for number, (schema, data, message) in enumerate(cases()):
        file, rows = tmp_path / f"{number}.json", tmp_path / f"{number}.data"
        file.write_text(json.dumps(schema))
        rows.write_bytes(data or b"")
        files.append((str(file), data and str(rows)))
        messages.append(message)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED], input=json.dumps(files), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for message, line in zip(messages, done.stdout.splitlines(), strict=True):
        assert message in line


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"additionalProperties": False, "patternProperties": {BACKTRACKS: {}}}, {"a" * 90 + "!": 1}),
        (
            {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "items": {"$ref": "#"},
                "pattern": BACKTRACKS,
            },
            ["a" * 90 + "!"],
        ),
    ],
)
def test_no_keyword_escapes_the_limit_on_matching(monkeypatch, schema, value):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.01)
    with pytest.raises(limits.TooLarge, match="to match"):
        patterns.validator(schema).is_valid(value)


def test_fields_by_pattern_are_validated():
    check = patterns.validator({"patternProperties": {"^x": TEXT}, "additionalProperties": False})
    assert [check.is_valid(one) for one in ({"x1": "a"}, {"x1": 1}, {"y": "a"})] == [True, False, False]


def test_verify_reports_a_pattern_that_backtracks(monkeypatch, family_of):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.01)
    document = longlist.generate(family_of(PLAIN, [{"code": "a" * 60 + "!"}]), renderer="plutoprint")
    document.schema["properties"]["records"]["items"]["properties"]["code"]["pattern"] = BACKTRACKS
    ((kind, problem, _),) = contradictions(document, "records", None, set())
    assert kind == "schema"
    assert "takes over" in problem

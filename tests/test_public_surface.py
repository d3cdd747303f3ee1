"""Everything here is a promise to users. Add to public_surface.txt; never change or remove a line."""

import dataclasses
import inspect
import subprocess
import sys
from pathlib import Path

import typer

import longlist
from longlist import cli, families
from longlist.generator.design.look import choose_look
from longlist.generator.family.definition import LAYOUTS
from longlist.generator.family.stressors import TAGS
from longlist.generator.markup import vocabulary
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.marks import Ledger
from longlist.generator.markup.tables.table import Tables

SNAPSHOT = Path(__file__).with_name("public_surface.txt")


def arguments(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [
        one.replace(annotation=one.empty, default=... if one.default is not one.empty else one.empty)
        for one in parameters
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def surface():
    for name in longlist.__all__:
        found = getattr(longlist, name)
        if inspect.isfunction(found):
            yield f"longlist.{name}{arguments(found)}"
            continue
        fields = [one.name for one in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else []
        members = {*fields, *vars(found), *vars(found).get("__annotations__", ())}
        yield f"longlist.{name}: {' '.join(sorted(one for one in members if not one.startswith('_')))}"
    for name, command in typer.main.get_command(cli.application()).commands.items():
        yield f"longlist {name} {' '.join(one.opts[0] for one in command.params)}".strip()
    source = longlist.Source("")
    composition = Composition(
        Ledger([], []), source, choose_look(source, "form", odd_negatives=False), frozenset(), {}
    )
    for kind, words in (
        ("function", vocabulary.functions(Tables(composition))),
        ("filter", vocabulary.filters(composition)),
    ):
        yield from (
            f"template {kind} {name}{arguments(word) if callable(word) else ''}"
            for name, word in words.items()
        )
    yield from (f"family {name}" for name in families.BUILT_IN)
    yield from (f"layout {name}" for name in LAYOUTS)
    yield from (f"stressor {name}" for name in TAGS)


def test_the_public_surface_is_the_promised_one():
    assert list(surface()) == SNAPSHOT.read_text().splitlines()


def imported_by(code):
    result = subprocess.run(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"],
        capture_output=True,
        text=True,
        check=True,
    )
    return set(result.stdout.split())


def test_the_command_line_starts_without_heavy_libraries():
    heavy = {"weasyprint", "numpy", "faker", "pyarrow", "pypdf", "pypdfium2", "jinja2", "onnxruntime"}
    assert imported_by("import longlist.cli; longlist.cli.application()") & heavy == set()


def test_scoring_needs_no_pdf_library():
    assert imported_by("from longlist import load, score") & {"weasyprint", "pypdf", "pypdfium2"} == set()

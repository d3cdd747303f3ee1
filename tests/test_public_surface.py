"""Everything here is a promise to users. Add to public_surface.txt; never change or remove a line."""

import dataclasses
import inspect
import re
import subprocess
import sys
from pathlib import Path

import typer

import longlist
from longlist import cli, families
from longlist.generator.design.definition import Design
from longlist.generator.design.request import DesignRequest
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
        if isinstance(found, tuple):
            yield f"longlist.{name}: {' '.join(found)}"
            continue
        fields = [one.name for one in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else []
        members = {*fields, *vars(found), *vars(found).get("__annotations__", ())}
        yield f"longlist.{name}: {' '.join(sorted(one for one in members if not one.startswith('_')))}"
    for name, command in typer.main.get_command(cli.application()).commands.items():
        yield f"longlist {name} {' '.join(one.opts[0] for one in command.params)}".strip()
    source = longlist.Source("")
    composition = Composition(Ledger([], []), source, DesignRequest("form"), Design(), frozenset(), {})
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


def promises(lines):
    """Each thing that the lines name, with each of its members. A later line may add members to an earlier one."""
    found = set()
    for line in lines:
        if signature := re.fullmatch(r"(.*?)\((.*)\)", line):
            subject, listed = signature.groups()
            positional, _, named = f", {listed}".partition(", *,")
            members = [*enumerate(re.findall(r"[^, ]+", positional)), *re.findall(r"[^, ]+", named)]
        else:
            subject, listed = re.fullmatch(r"(\S+:|longlist \S+|.*)(.*)", line).groups()
            members = listed.split()
        found |= {(subject, member) for member in (None, *members)}
    return found


def test_the_public_surface_is_the_promised_one():
    assert promises(surface()) == promises(SNAPSHOT.read_text().splitlines())


def test_a_later_line_can_add_to_a_promise_but_not_reorder_it():
    assert promises(["f(a, *, b=)", "f(*, c=)"]) == promises(["f(a, *, c=, b=)"])
    assert promises(["f(a, b)"]) != promises(["f(b, a)"])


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

"""Running a family's template."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from longlist.corpus.document import CHART
from longlist.generator.design import fonts, lengths
from longlist.generator.design.request import DesignRequest
from longlist.generator.family.definition import Family, main_list
from longlist.generator.family.files import TEMPLATES, inline_assets, template_file
from longlist.generator.family.shares import TooManyIssuers
from longlist.generator.family.source import Source
from longlist.generator.family.stressors import PAGE_SWITCHES
from longlist.generator.family.truth import Truth, blame
from longlist.generator.markup import vocabulary
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.letterheads import letterhead, with_opening_as_letterhead
from longlist.generator.markup.marks import Ledger
from longlist.generator.markup.own.rebuilding import rebuilt
from longlist.generator.markup.plotted import LOCATORS
from longlist.generator.markup.printing import number_conventions
from longlist.generator.markup.reports import with_conventions
from longlist.generator.markup.tables import appendices
from longlist.generator.markup.tables.table import Tables
from longlist.generator.markup.views import View
from longlist.support.errors import Error

_STYLE = re.compile(r"<style\b[^>]*>(.*?)</style>", re.DOTALL)
_SLIPS = (jinja2.TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Manuscript(NamedTuple):
    """What a template gives. `html` holds placeholders for its blocks; `sheet` is the macro that frames a page."""

    composition: Composition
    tables: Tables
    html: str
    css: str
    sheet: Callable[..., str]
    variables: dict[str, Any]


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # A view has only fields, whatever they are called.
        return obj[attribute] if isinstance(obj, View) else super().getattr(obj, attribute)


class _Compiled(jinja2.BytecodeCache):
    """Each document has an environment of its own, and compiling takes longer than a short document's pages."""

    def __init__(self) -> None:
        self._code = jinja2.utils.LRUCache(200)

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()


def _unfolded(function: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja applies a plain filter to a constant as it compiles, which would tie the code to one document."""
    return jinja2.pass_context(lambda _, /, *arguments, **options: function(*arguments, **options))


def run_template(
    family: Family, truth: Truth, source: Source, request: DesignRequest, switches: Sequence[str]
) -> Manuscript:
    composition, variables = opened(family, truth, source, request, switches)
    return run_file(family, composition, template_file(family).name, variables)


def opened(
    family: Family, truth: Truth, source: Source, request: DesignRequest, switches: Sequence[str]
) -> tuple[Composition, dict[str, Any]]:
    """A document with nothing on it yet, and what its template gets."""
    ledger = Ledger(truth.records, list(truth.rows), truth.items, main_list(family))
    decoys = {
        kind: View(ledger, tuple(ledger.add_decoy(kind, row) for row in rows))
        for kind, rows in truth.decoys.items()
    }
    variables = {
        "records": View(ledger, tuple(range(len(truth.records)))),
        "decoys": decoys,
        "context": truth.context,
    }
    if truth.items:
        variables["answer"] = View(ledger, (ledger.row_at[""],))
    folder, design = template_file(family).parent, request.design(source.stream("look"), family.layouts)
    return Composition(ledger, source, request, design, frozenset(switches), {}, folder), variables


def run_file(
    family: Family, composition: Composition, template: str, variables: dict[str, Any]
) -> Manuscript:
    ledger, folder, running = composition.ledger, composition.folder, composition.running
    for name in ("issuer", "subject", "reference", "printed"):
        running.setdefault(name, Markup())
    running["title"] = Markup(family.name.replace("_", " ").title())
    composition.applied.update(composition.switches.intersection(PAGE_SWITCHES))
    ledger.usage.numbers = number_conventions(composition)
    tables = Tables(composition)

    environment = _Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES], encoding="utf-8-sig"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        extensions=["jinja2.ext.do"],
        bytecode_cache=_COMPILED,
        optimized=False,  # Folding constants takes longer than it saves.
    )
    del environment.filters["random"], environment.globals["lipsum"]  # not seeded
    environment.filters.update(
        {name: _unfolded(one) for name, one in vocabulary.filters(composition).items()}
    )
    environment.globals.update(vocabulary.functions(tables))
    macros = vars(environment.get_template("base/macros.html").module)
    head = partial(letterhead, composition, macros["letterhead"])
    # Globals, so that imported macros see them too.
    environment.globals.update(variables, letterhead=head)

    html = inline_assets(environment.get_template(template).render(), folder)
    styles, html = _STYLE.findall(html), with_opening_as_letterhead(composition, _STYLE.sub("", html))
    if composition.binder:
        html = with_conventions(composition, html)
    if sender := composition.other_sender:
        running["issuer"] = escape(sender.name)
    if composition.design.letterhead_on == "all":
        head(
            running["issuer"], title=running["title"]
        )  # for the pages that no letterhead of the template's suits
    base = environment.get_template("base/base.css").render(
        design=composition.design, lengths=lengths, stack=fonts.stack, type=fonts.Type
    )
    ledger.usage.numbers, ledger.usage.dates = (
        number_conventions(composition),
        composition.design.dates,
    )
    ledger.usage.printed = str(composition.running["printed"])
    if CHART in ledger.usage.notations:
        base += environment.get_template("base/charts.css").render(lengths=lengths, locators=LOCATORS)
    if 'class="slot' in html:
        base += environment.get_template("base/forms.css").render(design=composition.design)
    html, css = rebuilt(tables, html, "\n".join([base, *styles]))
    html += str(appendices.fallbacks(tables))
    return Manuscript(composition, tables, html, css, macros["sheet"], variables)


@contextmanager
def blaming_template(family: Family) -> Iterator[None]:
    """Turn a failure into an error that names the template's line. Its macros also run during pagination."""
    file = template_file(family)
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise Error(f"{error.filename}:{error.lineno}: {error.message}") from error
    except jinja2.TemplateNotFound as error:
        raise Error(f'{file}: includes "{error.name}", which does not exist') from error
    except TooManyIssuers as error:  # The template is not at fault.
        raise TooManyIssuers(f"{family.name}: {error}") from None
    except (Error, *_SLIPS) as error:
        blamed = blame(family, error, _is_authors, "the template failed")
        raise type(blamed)(str(blamed).replace(f"{family.name}: ", f"{file}: ", 1)) from error


def _is_authors(path: Path) -> bool:
    return path.suffix != ".py" and path.parent != TEMPLATES / "base"

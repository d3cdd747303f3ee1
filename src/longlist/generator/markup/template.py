"""Running a family's template, and cutting the pages that result into parts."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from longlist.generator.design import fonts, look
from longlist.generator.family.definition import Family
from longlist.generator.family.files import TEMPLATES, inline_assets, template_file
from longlist.generator.family.source import Source
from longlist.generator.family.stressors import PAGE_SWITCHES
from longlist.generator.family.truth import Truth, blame
from longlist.generator.markup import appendices, vocabulary
from longlist.generator.markup.composition import Composition, Deferred, Section
from longlist.generator.markup.marks import SCHEME, Ledger, marks_in, unmarked
from longlist.generator.markup.views import View
from longlist.generator.paginate import free
from longlist.generator.paginate.flow import Block, paginate
from longlist.generator.paginate.text import plain_text
from longlist.generator.render import renderers
from longlist.generator.render.parts import END, Part
from longlist.support.errors import Error

# A part holds at most this much: enough to spread the renderer's start-up, little enough to keep memory flat.
PART_PAGES = 16
PART_MARKS = 2000

_STYLE = re.compile(r"<style\b[^>]*>(.*?)</style>", re.DOTALL)
_END = f'<a class="probe" href="{END}"></a>'
_PRIVATE_CSS = (
    "a[href]{color:inherit;text-decoration:inherit}.probe{display:block;clear:both;height:.75pt;margin-bottom:-.75pt;"
    "break-after:avoid}.breaking tr,.breaking li,.breaking p{break-inside:avoid}"
)


class Pages(NamedTuple):
    parts: tuple[Part, ...]
    html: str
    ledger: Ledger
    order: list[int]
    applied: frozenset[str]


class _Page(NamedTuple):
    body: str
    landscape: bool
    section: Section


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # A view has only fields, whatever they are called.
        return obj[attribute] if isinstance(obj, View) else super().getattr(obj, attribute)


def lay_out(
    family: Family, truth: Truth, source: Source, layout: str, switches: Sequence[str], renderer: str
) -> Pages:
    ledger = Ledger(truth.records, list(truth.rows))
    style = look.choose_look(source.stream("look"), layout, odd_negatives="negative_styles" in switches)
    title = Markup(family.name.replace("_", " ").title())
    running = {"title": title, **dict.fromkeys(("issuer", "subject", "reference", "printed"), Markup())}
    page = Composition(ledger, source, style, frozenset(switches), dict(running))
    page.applied.update(page.switches.intersection(PAGE_SWITCHES))
    file = template_file(family)
    try:
        return _Typesetter(page, f"{family.name} ({file.name})", renderer, file).run(truth)
    except jinja2.TemplateSyntaxError as error:
        raise Error(f"{error.filename}:{error.lineno}: {error.message}") from error
    except jinja2.TemplateNotFound as error:
        raise Error(f'{file}: includes "{error.name}", which does not exist') from error
    except (
        Error,
        jinja2.TemplateError,
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        blamed = blame(
            family,
            error,
            lambda path: path.suffix != ".py" and path.parent != TEMPLATES / "base",
            "the template failed",
        )
        raise type(blamed)(str(blamed).replace(f"{family.name}: ", f"{file}: ", 1)) from error


class _Typesetter:
    def __init__(self, page: Composition, label: str, renderer: str, file: Path) -> None:
        self._page, self._label, self._renderer, self._file = page, label, renderer, file
        self._css = ""
        self._environment = _Environment(
            loader=jinja2.FileSystemLoader([file.parent, TEMPLATES], encoding="utf-8-sig"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: "" if value is None else value,
            extensions=["jinja2.ext.do"],
        )
        self._environment.filters.update(vocabulary.filters(page))
        del self._environment.filters["random"], self._environment.globals["lipsum"]  # not seeded
        self._environment.globals.update(vocabulary.functions(page))
        self._macros = vars(self._environment.get_template("base/macros.html").module)
        self._environment.globals["letterhead"] = self._macros["letterhead"]

    def run(self, truth: Truth) -> Pages:
        page, ledger = self._page, self._page.ledger
        decoys = {
            kind: View(ledger, tuple(ledger.add_decoy(kind, row) for row in rows))
            for kind, rows in truth.decoys.items()
        }
        data = {
            "records": View(ledger, tuple(range(len(truth.records)))),
            "decoys": decoys,
            "context": truth.context,
        }
        self._environment.globals.update(data)  # globals, so that imported macros see them too
        html = inline_assets(self._environment.get_template(self._file.name).render(), self._file.parent)
        base = self._environment.get_template("base/base.css")
        self._css = "\n".join(
            [base.render(look=page.look, geometry=look, stack=fonts.stack), *_STYLE.findall(html)]
        )
        pages = self._paginate(_STYLE.sub("", html) + str(appendices.fallbacks(page)))
        if page.corrections:
            pages += self._paginate(appendices.notice(page))

        order = [number for one in pages for number in marks_in(one.body)]
        sheets = [self._sheet(one, number, len(pages)) for number, one in enumerate(pages, 1)]
        sizes = "".join(
            "@page {0}{{size:{1}pt {2}pt}}.{0}{{page:{0}}}".format(name, *page.look.page(name == "landscape"))
            for name in ("portrait", "landscape")
        )
        released = self._document(sizes, "".join(unmarked(sheet).replace(_END, "") for sheet in sheets))
        return Pages(tuple(self._parts(pages, sheets)), released, ledger, order, frozenset(page.applied))

    def _paginate(self, html: str) -> list[_Page]:
        style = self._page.look
        sections = [
            (style.landscape if section.landscape is None else section.landscape, section, items)
            for section, items in self._sections(html)
        ]
        heights = {}
        for landscape in (False, True):
            blocks = [
                item
                for turned, _, items in sections
                if turned == landscape
                for item in items
                if isinstance(item, str)
            ]
            heights[landscape] = free.heights(blocks, style.body(landscape)[0], self._trial)

        def block(item: Block | str, landscape: bool) -> Block:
            if isinstance(item, Block):
                return item
            height = heights[landscape][item]
            return Block(
                lambda _: free.FreeFlow(item, height, style.body(landscape), self._trial), keep=height < 100
            )

        return [
            _Page(body, landscape, section)
            for landscape, section, items in sections
            for body in paginate([block(item, landscape) for item in items], *style.body(landscape))
        ]

    def _sections(self, html: str) -> list[tuple[Section, list[Block | str]]]:
        sections: list[tuple[Section, list[Block | str]]] = [(Section(), [])]
        waiting: dict[bool, list[Block]] = {False: [], True: []}

        def flush(to_end: bool) -> None:
            if waiting[to_end]:
                title = self._page.pick("Supplemental Schedule", "Attachment: Remaining Columns")
                start = sections[-1][0]._replace(header=None) if to_end else sections[-1][0]
                sections.append((start, [f"<h1>{title}</h1>", *waiting[to_end]]))
            waiting[to_end].clear()

        for item in self._page.unpack(html):
            if isinstance(item, Deferred):
                waiting[item.to_end].append(item.block)
            elif isinstance(item, Section):
                flush(False)
                sections.append((item, []))
            else:
                sections[-1][1].append(item)
        flush(False)
        flush(True)
        return [one for one in sections if one[1]] or sections[:1]

    def _sheet(self, one: _Page, number: int, count: int) -> str:
        page = self._page
        return str(
            self._macros["sheet"](
                Markup(one.body + _END),
                look=page.look,
                running=page.running,
                section=one.section,
                landscape=one.landscape,
                number=number,
                count=count,
                applied=page.applied,
            )
        )

    def _parts(self, pages: list[_Page], sheets: list[str]) -> Iterator[Part]:
        page = self._page
        for landscape, run in groupby(range(len(pages)), key=lambda index: pages[index].landscape):
            indices = list(run)
            marks = sum(sheets[index].count(SCHEME) for index in indices)
            count = min(len(indices), math.ceil(max(len(indices) / PART_PAGES, marks / PART_MARKS)))
            width, height = page.look.page(landscape)
            for n in range(count):
                first, last = (indices[0] + len(indices) * edge // count for edge in (n, n + 1))
                yield Part(
                    label=self._label,
                    html=self._printable("".join(sheets[first:last]), width, height),
                    pages=range(first + 1, last + 1),
                    floor=height - look.BOTTOM + 15,
                    renderer=self._renderer,
                    rotated=page.wants("rotated_pages"),
                    broken_text=page.wants("broken_text_layer"),
                )

    def _trial(self, body: str, width: float, height: float) -> renderers.Rendered:
        return renderers.render(self._renderer, self._printable(body, width, height))

    def _printable(self, body: str, width: float, height: float) -> str:
        style = self._page.look
        faces = fonts.font_faces(fonts.needed([style.font, style.prose_font], plain_text(body)))
        return self._document(f"{faces}{_PRIVATE_CSS}@page{{size:{width:g}pt {height:g}pt}}", body)

    def _document(self, css: str, body: str) -> str:
        title, layout = self._page.running["title"], self._page.look.layout
        return (
            f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>\n'
            f'<style>{css}\n{self._css}</style></head>\n<body class="{layout}">\n{body}</body></html>\n'
        )

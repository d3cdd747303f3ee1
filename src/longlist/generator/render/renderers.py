"""HTML to PDF. A renderer is one function, and may load nothing but our fonts and `data:` addresses."""

import contextlib
import io
import logging
import re
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from longlist.corpus.document import Box
from longlist.generator.design import fonts
from longlist.generator.render import boxes
from longlist.support import homebrew
from longlist.support.errors import Error, Unavailable, unknown

PT = 0.75  # points in a CSS pixel
_OVERHEARING = threading.Lock()
# As base.css has it, and the same as part of a font face.
_UNKERNED = (
    'font-kerning: none; font-variant-ligatures: none; font-feature-settings: "kern" 0, "liga" 0, "calt" 0;'
)
_UNKERNED_FACE = 'font-feature-settings: "kern" 0, "liga" 0, "clig" 0, "calt" 0;'
_FEATURE = re.compile("font-(?:kerning|variant-ligatures|feature-settings)")
_FIXES = {
    "weasyprint": (
        "install Pango: `apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian, "
        "`dnf install pango` on Fedora, or `brew install pango` on macOS"
    ),
    "plutoprint": (
        'install the extra: `pip install ".[plutoprint]"` in a clone of longlist. It has wheels for Linux on x86, '
        "and for macOS 15 on Arm"
    ),
}


class Rendered(NamedTuple):
    """A PDF and, for each page, the address and box of each line of each link."""

    pdf: bytes
    links: list[list[tuple[str, Box]]]


def check(renderer: str) -> None:
    """Fail now if the renderer cannot run."""
    if renderer not in RENDERERS:
        raise unknown("renderer", renderer, RENDERERS)
    homebrew.add_libraries()
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # WeasyPrint prints advice when Pango is missing
            import_module(renderer)
    except (ImportError, OSError) as error:
        raise Unavailable(f"the {renderer} renderer cannot be loaded; {_FIXES[renderer]}") from error


def render(renderer: str, html: str, *, is_drawn: bool = True) -> Rendered:
    """Whatever the renderer would skip with a warning is an error, since it might be a stressor.

    Unless the document `is_drawn`, only its links are of use.
    """
    check(renderer)
    problems: list[str] = []
    rendered = RENDERERS[renderer](html, problems, is_drawn)
    if problems:
        raise Error(f"{renderer} cannot render the page as written: {problems[0]}")
    return rendered


def _refusal(url: str) -> str:
    return f"{url[:80]} is not a file in the family's folder"


@contextlib.contextmanager
def _overheard(logger: logging.Logger, problems: list[str]) -> Iterator[None]:
    """Collect this thread's warnings, however logging is set up, and log no more than was asked for.

    A handler would not do: a level, a filter, `disabled` and `logging.disable` each stop a record before it.
    """
    thread = threading.get_ident()
    with _OVERHEARING:
        is_enabled, handle = logger.isEnabledFor, logger.handle

        def overhear(record: logging.LogRecord) -> None:
            if record.levelno >= logging.WARNING and threading.get_ident() == thread:
                problems.append(record.getMessage())
            if is_enabled(record.levelno):
                handle(record)

        vars(logger).update(
            handle=overhear, isEnabledFor=lambda level: level >= logging.WARNING or is_enabled(level)
        )
        try:
            yield
        finally:
            del vars(logger)["handle"], vars(logger)["isEnabledFor"]


def _features_on_faces(html: str) -> str:
    """Turn kerning and ligatures off once for each font. In a style, WeasyPrint does so for every line of text."""
    head, end, rest = html.partition("</head>")
    if head.count(_UNKERNED) != 1 or _FEATURE.search(html.replace(_UNKERNED, "", 1)):
        return html
    return head.replace(_UNKERNED, "").replace("@font-face{", "@font-face{" + _UNKERNED_FACE) + end + rest


def _weasyprint(html: str, problems: list[str], is_drawn: bool) -> Rendered:
    from weasyprint import HTML
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("data:"):
                return super().fetch(url, headers)
            if font := fonts.file_at(url):
                return URLFetcherResponse(url, font.read_bytes())
            raise ValueError(_refusal(url))

    with _overheard(logging.getLogger("weasyprint"), problems):
        html = _features_on_faces(boxes.with_fewer_links(html))
        source = HTML(string=html, url_fetcher=Fetcher(allowed_protocols=["data"]))
        document = source.render(font_config=FontConfiguration())
        links = []
        for page in document.pages:
            found = boxes.links_on(page)
            links.append(
                [(address, (x1 * PT, y1 * PT, x2 * PT, y2 * PT)) for address, (x1, y1, x2, y2) in found]
            )
            page.links, page.anchors = [], {}
        return Rendered(document.write_pdf(uncompressed_pdf=True) if is_drawn else b"", links)


def _plutoprint(html: str, problems: list[str], _: bool) -> Rendered:
    import plutoprint

    from longlist.generator.render.links import unlinked

    class Fetcher(plutoprint.ResourceFetcher):
        def fetch_url(self, url: str) -> Any:
            if url.startswith("data:"):
                return plutoprint.default_resource_fetcher.fetch_url(url)
            if font := fonts.file_at(url):
                # Its font cache outlives the interpreter, and would crash at exit on memory that Python owned.
                return plutoprint.default_resource_fetcher.fetch_url(font.as_uri())
            problems.append(_refusal(url))
            return plutoprint.ResourceData(b"")

    book = plutoprint.Book()
    book.custom_resource_fetcher = Fetcher()
    book.load_html(html)
    stream = io.BytesIO()
    book.write_to_pdf_stream(stream)
    return Rendered(*unlinked(stream.getvalue()))


RENDERERS: dict[str, Callable[[str, list[str], bool], Rendered]] = {
    "weasyprint": _weasyprint,
    "plutoprint": _plutoprint,
}

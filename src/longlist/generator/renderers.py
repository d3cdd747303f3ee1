"""HTML to PDF. A renderer is one function, and may load nothing but our fonts and `data:` addresses."""

import contextlib
import io
import logging
from collections.abc import Callable
from importlib import import_module
from typing import Any

from longlist.errors import Error, Unavailable, unknown
from longlist.generator import fonts

_FIXES = {
    "weasyprint": (
        "install Pango: `apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian, "
        "`dnf install pango` on Fedora, or `brew install pango` on macOS"
    ),
    "plutoprint": 'install the extra: `pip install ".[plutoprint]"` in a clone of longlist',
}


def check(renderer: str) -> None:
    """Fail now if the renderer cannot run."""
    if renderer not in RENDERERS:
        raise unknown("renderer", renderer, RENDERERS)
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # WeasyPrint prints advice when Pango is missing
            import_module(renderer)
    except (ImportError, OSError) as error:
        raise Unavailable(f"the {renderer} renderer cannot be loaded; {_FIXES[renderer]}") from error


def render(renderer: str, html: str) -> bytes:
    """Whatever the renderer would skip with a warning is an error, since it might be a stressor."""
    check(renderer)
    problems: list[str] = []
    pdf = RENDERERS[renderer](html, problems)
    if problems:
        raise Error(f"{renderer} cannot render the page as written: {problems[0]}")
    return pdf


def _refusal(url: str) -> str:
    return f"{url[:80]} is not a file in the family's folder"


def _weasyprint(html: str, problems: list[str]) -> bytes:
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

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            problems.append(record.getMessage())

    logger, collector = logging.getLogger("weasyprint"), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        document = HTML(string=html, url_fetcher=Fetcher(allowed_protocols=["data"]))
        return bytes(document.write_pdf(font_config=FontConfiguration(), uncompressed_pdf=True))
    finally:
        logger.removeHandler(collector)


def _plutoprint(html: str, problems: list[str]) -> bytes:
    import plutoprint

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
    return stream.getvalue()


RENDERERS: dict[str, Callable[[str, list[str]], bytes]] = {
    "weasyprint": _weasyprint,
    "plutoprint": _plutoprint,
}

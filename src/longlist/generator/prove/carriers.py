"""The check of each carrier but type, which is read from the text layer (see `reading`).

`generate` runs them on the finished document, after any scan, and `check` and `verify` through `recheck`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from longlist.corpus.document import PEN, TYPE, Document, Evidence, Fragment
from longlist.generator.prove.handwriting import check_writing
from longlist.generator.prove.sheet import Check, Sheet
from longlist.support.errors import CheckFailed
from longlist.support.pdf import opened

CHECKS: dict[str, Check] = {
    PEN: check_writing,
}


def unproven(pdf: bytes, evidence: Iterable[Evidence | Fragment]) -> Iterator[str]:
    """Each way in which the PDF does not bear out the lines that are not type."""
    pages: defaultdict[int, dict[object, Evidence | Fragment]] = defaultdict(dict)
    for line in evidence:
        if line.carrier != TYPE:
            pages[line.page].setdefault((line.carrier, line.box, line.text, line.drawn), line)
    if not pages:
        return
    with opened(pdf) as document:
        for number, lines in sorted(pages.items()):
            if not 1 <= number <= len(document):
                yield f"evidence names page {number}, but the PDF has {len(document)} pages"
                continue
            with document.page(number) as page:
                sheet = Sheet(page)
                faults = [(line, _fault(sheet, line)) for line in lines.values()]
            yield from (f"{place(line)}: {line.text!r} is {fault}" for line, fault in faults if fault)


def require_proven(document: Document) -> None:
    if problems := list(unproven(document.pdf, [*document.evidence, *document.other_evidence])):
        more = f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else ""
        raise CheckFailed(f"{document.family}: {problems[0]}{more}")


def place(line: Evidence | Fragment) -> str:
    owner = f"record {line.record}, " if isinstance(line, Evidence) else ""
    return f'{owner}"{line.field}", page {line.page}'


def _fault(sheet: Sheet, line: Evidence | Fragment) -> str | None:
    if line.carrier not in CHECKS:
        return f'on the unknown carrier "{line.carrier}"'
    return CHECKS[line.carrier](sheet, line)

"""The answer in text that is not one JSON value: it has prose, fences, several values, faults or no end."""

import json
import re
from itertools import pairwise

from longlist.evaluate.read import answers, candidates, dialects, json_text, layouts
from longlist.evaluate.read.json_text import Found
from longlist.evaluate.read.lists import Finder
from longlist.evaluate.read.outcomes import CUT_OFF, ELIDED, Unusable, is_usable, repaired, truncated
from longlist.evaluate.results import Prediction

_PAGE_LABEL = re.compile(r"\bpages?\W{0,3}\d", re.IGNORECASE)
_FENCE_ENDS = re.compile(r"```\w*\s*\Z")
_LANGUAGES = ("", "json", "jsonl", "jsonc", "json5", "python")
_MAX_QUOTATIONS = 50

Piece = tuple[Found, Prediction]


def read(text: str, finder: Finder, error: ValueError) -> Prediction | None:
    lists: list[Piece] = []
    loose, damaged = [], []
    for one in json_text.search(text, finder.wanted.list_names):
        if found := finder.find(one.value):
            lists.append((one, found))
        elif finder.wanted.is_record(one.value) or (one.cut and text[one.start] == "{"):
            loose.append(one)
        elif one.damaged and re.search(r"""["']\s*+:""", text[one.start : one.end]):
            damaged.append(one)
        elif found := layouts.read(one.value, finder.wanted):
            lists.append((one, found))

    lists = _answers(text, lists, finder)
    if lists and _length([one for one, _ in lists]) >= _length(loose) + _length(damaged):
        loose[:_MAX_QUOTATIONS] = [one for one in loose[:_MAX_QUOTATIONS] if _adds_to(text, one, lists)]
        damaged = [one for one in damaged if _is_a_line(text, one) and one.start > lists[0][0].start]
    elif loose and all(_is_a_line(text, one) for one in damaged) and _is_flat(text, loose + damaged):
        lists = [(one, found) for one, found in lists if found.records]
    elif damaged or loose or text.lstrip().startswith(("[", "{")):
        where = f"{error.msg}: line {error.lineno}" if isinstance(error, json.JSONDecodeError) else str(error)
        raise Unusable("unreadable", _fault(text, damaged) or f"it is not valid JSON ({where})")
    else:
        return None
    return _assembled(text, lists, sorted(loose + damaged, key=lambda one: one.start), finder)


def _answers(text: str, lists: list[Piece], finder: Finder) -> list[Piece]:
    """The lists that count. Each copy of a list does, unless the others are drafts of one in a code fence."""
    best = set(map(id, candidates.likeliest([found for _, found in lists], finder.wanted)))
    likely = [piece for piece in lists if id(piece[1]) in best]
    if _are_pages(text, [one for one, _ in lists]):
        return lists
    if not _are_pages(text, [one for one, _ in likely]):
        candidates.only([found for _, found in likely], finder.wanted, "it holds two different lists")
        fenced = [
            piece
            for piece in likely
            if _FENCE_ENDS.search(text[max(0, piece[0].start - 20) : piece[0].start])
        ]
        if len(fenced) == 1 and len(likely) == 2:
            return fenced
    return likely


def _are_pages(text: str, stretches: list[Found]) -> bool:
    gaps = (text[one.end : other.start] for one, other in pairwise(stretches))
    return all(not _is_prose(gap) or _PAGE_LABEL.search(gap) for gap in gaps)


def _adds_to(text: str, one: Found, lists: list[Piece]) -> bool:
    """Whether a record outside the list is one more, and not an example or a quotation within a sentence."""
    before = text[max(0, one.start - 80) : one.start].rpartition("\n")[2]
    if one.start < lists[0][0].start:
        return not before.strip() and not _is_prose(text[one.end : lists[0][0].start])
    is_quoted = before.rstrip(", ")[-1:] not in ("", "]", "}")
    return one.cut or not is_quoted or not any(one.value in found.records for _, found in lists)


def _assembled(text: str, lists: list[Piece], strays: list[Found], finder: Finder) -> Prediction:
    records = [
        text[one.start : one.end].strip() if one.damaged else one.value for one in strays if not one.cut
    ]
    parts = [found for _, found in lists]
    found = answers.joined(
        [*parts, finder.listed(records)] if records or not parts else parts, finder.wanted.path
    )
    if not is_usable(found):
        return found
    used = sorted([*(one for one, _ in lists), *strays], key=lambda one: one.start)
    gaps = zip([0, *(one.end for one in used)], [*(one.start for one in used), len(text)], strict=True)
    around = [text[start:end] for start, end in gaps]
    lines = "\n".join(around).split("\n")
    if used[-1].cut:
        found = truncated(found, CUT_OFF)
    elif any(one.elided for one in used) or any(dialects.is_placeholder(gap) for gap in around[1:]):
        found = truncated(found, ELIDED)
    repairs = {
        "removed a code fence": any(line.strip().startswith("```") or line.endswith("```") for line in lines),
        "ignored text around the JSON": any(map(_is_prose, around)),
        "counted the records that stand outside the list": bool(lists and records),
    }
    inside = (repair for one in used if not one.elided for repair in one.repairs)
    return repaired(found, *(name for name, made in repairs.items() if made), *inside)


def _is_prose(gap: str) -> bool:
    return any(line.strip(", \t`").lower() not in _LANGUAGES for line in gap.split("\n"))


def _length(stretches: list[Found]) -> int:
    return sum(one.end - one.start for one in stretches)


def _is_a_line(text: str, one: Found) -> bool:
    """Whether damaged JSON is one line of JSON Lines, and so one wrong record."""
    alone = one.start == 0 or text[one.start - 1] == "\n"
    return alone and text[one.start] == "{" and "\n" not in text[one.start : one.end].strip()


def _is_flat(text: str, stretches: list[Found]) -> bool:
    """False for the remains of a damaged list, which would otherwise pass for a sequence of objects."""
    return not text[max(one.end for one in stretches) :].lstrip(", \n\t").startswith("]")


def _fault(text: str, damaged: list[Found]) -> str:
    for one in damaged[:1]:
        try:
            json_text.loads(text[one.start :])
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, one.start) + error.lineno
            return f"it is not valid JSON ({error.msg}: line {line})"
    return ""

"""A whole answer: the main list inside it, and one answer from the results for each page."""

from collections.abc import Sequence
from typing import Any

from longlist.evaluate.read.outcomes import is_usable, repaired, truncated
from longlist.evaluate.results import Prediction
from longlist.evaluate.shapes import Shape
from longlist.support.display import show

Path = tuple[str, ...]


def main_list(value: Any, path: Path) -> list[Any] | None:
    """The items at the end of `path`, through any lists on the way, or None if it leads nowhere."""
    if not path:
        return value if isinstance(value, list) else None
    if isinstance(value, dict):
        return main_list(value.get(path[0]), path[1:])
    if not isinstance(value, list):
        return None
    lists = [items for parent in value if (items := main_list(parent, path)) is not None]
    return [item for items in lists for item in items] if lists or not value else None


def placed(records: list[Any], path: Path) -> Any:
    return {path[0]: placed(records, path[1:])} if path else records


def holding(value: Any, records: list[Any], shape: Shape, path: Path) -> Any:
    """An answer whose main list is just `records`. Those found outside it go under a parent with no values."""
    if main_list(value, path) == records:
        return value
    if not path:
        return records
    if not shape.item:
        owner = value if isinstance(value, dict) else {}
        return owner | {path[0]: holding(owner.get(path[0]), records, shape.fields[path[0]], path[1:])}
    strays, parents = {id(record): record for record in records}, []
    for parent in value if isinstance(value, list) else []:
        own = [strays.pop(id(item)) for item in main_list(parent, path) or [] if id(item) in strays]
        parents.append(holding(parent, own, shape.item, path) if isinstance(parent, dict) else parent)
    return [*parents, holding({}, list(strays.values()), shape.item, path)] if strays else parents


def joined(parts: Sequence[Prediction], path: Path) -> Prediction:
    """The parts' records in order, none dropped as a repeat. A part that failed leaves the whole `truncated`."""
    usable = [part for part in parts if is_usable(part)]
    if len(parts) == 1 or not usable:
        return parts[0]
    records = [record for part in usable for record in part.records]
    disputed: list[str] = []
    answer = (
        _merged([part.answer for part in usable], path, disputed) if any(p.answer for p in usable) else None
    )
    whole = repaired(
        Prediction(records, answer=answer),
        f"joined {len(usable):,} results, as of pages",
        *(repair for part in usable for repair in part.repairs),
        *(
            [f"kept the first value where results disagree: {show(sorted(set(disputed)))}"]
            if disputed
            else []
        ),
    )
    for number, part in enumerate(parts, 1):
        if part.status != "ok":
            return truncated(whole, f"result {number} of {len(parts)}: {part.reason}")
    return whole


def _merged(values: list[Any], path: Path | None, disputed: list[str], name: str = "") -> Any:
    """One value from each page's. `path` is what remains of the way to the main list, or None off that way."""
    given = [value for value in values if not _is_blank(value)]
    if len(given) < 2:
        return (given or values)[0]
    if all(isinstance(value, dict) for value in given):
        return {
            key: _merged([one[key] for one in given if key in one], _after(path, key), disputed, key)
            for key in dict.fromkeys(key for one in given for key in one)
        }
    is_repeated = all(value == given[0] for value in given)
    if not all(isinstance(value, list) for value in given):
        if not is_repeated:
            disputed.append(name)
        return given[0]
    if path:
        return [_merged(pieces, path, disputed) for pieces in _parents(given, path[0])]
    # A short list in the letterhead comes again with every page.
    return given[0] if is_repeated and path is None else [item for items in given for item in items]


def _after(path: Path | None, key: str) -> Path | None:
    return path[1:] if path and path[0] == key else None


def _parents(pages: list[list[Any]], child: str) -> list[list[Any]]:
    """The pieces of each parent. A page's first parent goes on from the last, unless a value tells them apart."""
    parents: list[list[Any]] = []
    for first, *others in pages:
        if parents and all(_agree(piece, first, child) for piece in parents[-1]):
            parents[-1].append(first)
        else:
            parents.append([first])
        parents += [[other] for other in others]
    return parents


def _agree(one: Any, other: Any, child: str) -> bool:
    if not isinstance(one, dict) or not isinstance(other, dict):
        return False
    pairs = ((one[key], other[key]) for key in one.keys() & other.keys() - {child})
    return all(a == b or _is_blank(a) or _is_blank(b) for a, b in pairs)


def _is_blank(value: Any) -> bool:
    return value in (None, "", [], {})

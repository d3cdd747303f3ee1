"""Values that are not printed themselves, but follow from other figures of their row: sums and differences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from longlist.corpus.derived import DIFFERENCE, SUM, in_full
from longlist.generator.markup.composition import Composition, Reckoning
from longlist.generator.markup.marks import Mark
from longlist.generator.markup.printing import number_conventions
from longlist.generator.markup.usage import Derivation
from longlist.generator.markup.views import has, lookup
from longlist.support.errors import Error, unknown
from longlist.values.numbers import as_number


def sum_of(composition: Composition, field: str, *parts: str) -> str:
    """Say that a field is printed only as these others, which add up to it."""
    return _declare(composition, Reckoning(SUM, field, parts))


def difference_of(composition: Composition, field: str, whole: str, *parts: str) -> str:
    """Say that a field is printed only within `whole`, from which these others must be taken."""
    return _declare(composition, Reckoning(DIFFERENCE, field, (whole, *parts)))


def _declare(composition: Composition, reckoning: Reckoning) -> str:
    rule, field, operands = reckoning
    names, ledger = (field, *operands), composition.ledger
    if not all(isinstance(name, str) for name in names) or len(set(names)) < max(3, len(names)):
        raise Error(f"{rule}_of() takes the name of a field, and then those of two or more others")
    for name in names:
        if ledger.records and not any(has(row, name) for row in ledger.rows):
            raise unknown("field", name, ledger.rows[0])
    if reckoning not in composition.reckonings:
        composition.reckonings.append(reckoning)
    ledger.usage.operands.update(operands)
    return ""


def reckoned(composition: Composition, order: Sequence[int]) -> Iterator[int]:
    """The marks that were printed, with a new one after the first figure of each sum and difference."""
    ledger = composition.ledger
    printed: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for mark in order if composition.reckonings else ():
        for field, rows in ledger.marks[mark].claims:
            if len(rows) == 1 and rows[0] not in ledger.kinds:
                printed[rows[0]].setdefault(field, mark)
    following: defaultdict[int, list[int]] = defaultdict(list)
    for row, marks in printed.items():
        for reckoning in composition.reckonings:
            if _applies(composition, reckoning, row, marks):
                following[marks[reckoning.operands[0]]].append(_marked(composition, reckoning, row, marks))
    for mark in order:
        yield mark
        yield from following.pop(mark, ())


def _applies(composition: Composition, reckoning: Reckoning, row: int, marks: dict[str, int]) -> bool:
    ledger, (rule, field, operands) = composition.ledger, reckoning
    if field in marks or marks.keys().isdisjoint(operands) or not ledger.is_target(row, field):
        return False
    if lookup(ledger.rows[row], field) is None:
        return False
    if missing := [name for name in operands if name not in marks]:
        raise Error(
            f'"{field}" of {ledger.name(row)} is a {rule} that needs "{missing[0]}", which its row does not print; '
            "print it there, as 0 if it is nothing"
        )
    return True


def _marked(composition: Composition, reckoning: Reckoning, row: int, marks: dict[str, int]) -> int:
    ledger, (rule, field, operands) = composition.ledger, reckoning
    derived, figures = ledger.usage.derived, []
    for mark in (marks[name] for name in operands):
        figures += [mark, *(derived[mark].parts if mark in derived else ())]  # with the words of its scale
    first, *parts = figures
    text = in_full(as_number(lookup(ledger.rows[row], field)), number_conventions(composition))
    derived[len(ledger.marks)] = Derivation(rule, text, tuple(parts), at=first)
    ledger.usage.notations[SUM] = ()
    ledger.marks.append(Mark(ledger.marks[first].text, ((field, (row,)),)))
    return len(ledger.marks) - 1

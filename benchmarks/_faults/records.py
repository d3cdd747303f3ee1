"""Faults in whole records: lost, added, halved or moved."""

import copy
import re
from collections import defaultdict
from functools import partial

from _faults.planting import fault
from longlist.corpus.document import rows


@fault("unknown")
def drops_a_row_in_mid_page(s):
    for page in {one.page for one in s.own}:
        order = sorted((one for one in s.own if one.page == page), key=lambda one: one.box[1])
        edges = {order[0].record, order[-1].record, len(s.records) - 1}
        inner = {one.record for one in order if s.pages[one.record] == {page}} - edges
        yield from (s.without({g}) for g in sorted(inner) if s.records.count(s.records[g]) == 1)


@fault("unknown")
def drops_a_fifth_of_the_rows_at_random(s):
    count = len(s.records)
    return (s.without(set(s.random.sample(range(count), count // 5))) for _ in range(5 * (count >= 10)))


@fault("no_prediction")
def crashes(s):
    yield lambda: None


@fault("empty_list")
def returns_nothing(s):
    return [list] if all(one.carrier == "type" for one in s.lines) else []


@fault("cut_short")
def stops_early(s):
    return (s.without(range(end, len(s.records))) for end in range(1, len(s.records) - 1))


@fault("page_skipped")
def skips_a_page(s):
    for page in range(1, s.document.pages + 1):
        lost = {g for g, pages in s.pages.items() if page in pages}
        if lost and max(lost) < len(s.records) - 1 and all(s.pages[g] == {page} for g in lost):
            yield s.without(lost)


@fault("page_break")
def drops_a_row_at_a_break(s):
    return (s.without({g}) for g in s.at_breaks)


@fault("page_break")
def drops_what_runs_overleaf(s):
    for g in (g for g in s.at_breaks if len(s.pages[g]) == 2):
        sides = [{one.field for one in s.own if (one.record, one.page) == (g, n)} for n in sorted(s.pages[g])]
        if overleaf := sides[1] - sides[0]:
            yield s.giving(g, {name: value for name, value in s.records[g].items() if name not in overleaf})


@fault("kind_skipped")
def skips_rows_of_one_kind(s):
    kinds = defaultdict(list)
    for g, record in enumerate(s.records):
        for name, value in record.items():
            kinds[name, str(value)].append(g)
    scattered = (kind for kind in kinds.values() if kind[-1] - kind[0] >= len(kind))
    return (s.without(set(kind)) for kind in scattered if 3 <= len(kind) <= len(s.records) / 2)


@fault("deduplicated")
def merges_true_duplicates(s):
    return (s.without({g}) for g, record in enumerate(s.records) if record in s.records[:g])


@fault("unjoined")
def returns_halves(s):
    def halved(record):
        """Both halves keep the first two values, as two tables repeat their key."""
        names = [name for name, value in record.items() if value is not None]
        middle = (len(names) + 2) // 2
        return [
            {name: record[name] for name in half} for half in (names[:middle], names[:2] + names[middle:])
        ]

    if len(s.records[0]) > 3:
        yield from (s.giving(g, *halved(record)) for g, record in enumerate(s.records))


@fault("decoy")
def emits_a_decoy(s):
    kinds = {one.kind for one in s.document.decoys if not re.match("pen_|earlier_val|blank", one.kind)}
    return (s.adding(values) for values in s.decoys(*kinds) if values)


@fault("repeated")
def repeats_a_row(s):
    yield from (s.adding(record) for record in s.records)
    yield from (s.adding({**s.records[one.record], one.field: s.value(one) + 1}) for one in s.amounts())


@fault("page_margin")
def reads_a_footer(s):
    footers = (text.splitlines()[-1] for text in s.texts.values() if text)
    return (s.adding(s.as_item(line)) for line in footers if re.search(r"(?i)page \d", line))


@fault("stray_text")
def reads_another_line(s):
    marked = [*s.document.evidence, *(part for one in s.document.decoys for part in one.fragments)]
    for page, text in s.texts.items():
        values = {one.text for one in marked if one.page == page and len(one.text) > 3}
        for line in [line for line in text.splitlines() if line.strip()][3:-3]:
            if len(s.as_item(line)) > 1 and not any(value in line for value in values):
                yield s.adding(s.as_item(line))


@fault("invented")
def makes_up_a_row(s):
    def made_up(value):
        if type(value) in (int, float):
            return s.random.randrange(10**4, 10**6) / 100
        return "".join(s.random.sample(value, len(value))) if isinstance(value, str) else None

    return (s.adding({name: made_up(value) for name, value in one.items()}) for one in s.records)


@fault("not_a_record")
def adds_a_remark(s):
    yield s.adding("end")


@fault("wrong_parent")
def moves_a_row(s):
    def moved(source, target):
        answer = copy.deepcopy(s.document.answer)
        lists = [parent[last] for _, parent in rows(answer, path)]
        lists[target].append(lists[source].pop())
        return answer

    *path, last = s.document.main_list
    parents = len(list(rows(s.document.answer, path))) if path else 0
    return (partial(moved, source, source - 1) for source in range(1, parents))

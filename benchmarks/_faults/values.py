"""Faults in single values of typed records."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

from _faults.planting import Misread, fault
from longlist.corpus.derived import rule_of


@fault("unknown")
def misreads_a_digit(s):
    return (s.changing(one, round(s.value(one) + s.random.choice([1, 30, 200]), 4)) for one in s.amounts())


@fault("unknown")
def leaves_out_a_value(s):
    return (s.changing(one, None) for one in s.plain if len(s.pages[one.record]) == 1)


@fault("transcript")
def copies_a_slip_of_the_ocr(s):
    def misread(line):
        right = s.value(line)
        wrong = right[:-1] + "#"
        text = re.sub(re.escape(right), wrong, s.document.transcripts["text_layer"], flags=re.IGNORECASE)
        return Misread(replace(s.document, transcripts={"ocr": text}), s.changing(line, wrong)())

    return (partial(misread, one) for one in s.words())


@fault("wrong_sign")
def flips_a_sign(s):
    return (s.changing(one, -s.value(one)) for one in s.amounts())


@fault("earlier_valuation")
def takes_an_earlier_valuation(s):
    return s.in_place(s.decoys("earlier_valuation"))


@fault("other_legend")
def applies_another_legend(s):
    entries = [
        one.text for report in s.document.reports for one in report.statements if one.field == "legend"
    ]
    for line in (one for one in s.lines if rule_of(one) == "legend"):
        for entry in entries:
            found = re.fullmatch(rf"{re.escape(line.text)}\s*[=:-]\s*(.+)", entry)
            if found and found[1].casefold() != str(s.value(line)).casefold():
                yield s.changing(line, found[1])


@fault("scale_ignored")
def ignores_a_scale(s):
    scaled = (one for one in s.lines if rule_of(one) == "scaled" and s.value(one))
    return (s.changing(one, one.text) for one in scaled)


@fault("convention_ignored")
def swaps_day_and_month(s):
    reports = (one for one in s.document.reports if one.conventions.day_first)
    pages = {page for one in reports for page in range(one.first_page, one.last_page + 1)}
    for line in (one for one in s.plain if one.page in pages and re.match(r"\d\d?[/.-]\d\d?[/.-]", one.text)):
        year, month, day = s.value(line).split("-")
        if month != day and int(day) <= 12:
            yield s.changing(line, f"{year}-{day}-{month}")


@fault("not_worked_out")
def copies_a_code_or_a_ditto(s):
    return (s.changing(one, one.text) for one in s.lines if rule_of(one) in ("ditto", "legend"))


@fault("other_row")
def takes_the_value_below(s):
    for line in s.plain:
        below = s.records[(line.record + 1) % len(s.records)].get(line.field)
        if below not in (None, s.value(line)):
            yield s.changing(line, below)


@fault("other_field")
def swaps_two_columns(s):
    amounts = s.amounts()
    for one, other in pairwise(amounts):
        if one.record == other.record and s.value(one) != s.value(other):
            yield s.changing(one, s.value(other), **{other.field: s.value(one)})


@fault("field_skipped")
def never_fills_a_field(s):
    for name in dict.fromkeys(one.field for one in s.plain):
        lines = [one for one in s.lines if one.field == name]
        if set(s.plain).issuperset(lines) and all(len(s.pages[one.record]) == 1 for one in lines):
            yield lambda name=name: [{**record, name: None} for record in s.records]


@fault("not_inherited")
def does_not_fill_down(s):
    shared = (one for one in s.lines if s.users[one.page, one.box] > 1 and not rule_of(one))
    return (s.changing(one, None) for one in shared if s.pages[one.record] == {one.page})


@fault("not_joined")
def does_not_join(s):
    for (g, _), lines in s.printings.items():
        near = Counter(one.page for one in s.own if one.record == g).most_common(1)
        if near and all(abs(one.page - near[0][0]) > 1 and not rule_of(one) for one in lines):
            yield s.changing(lines[0], None)


@fault("extra_text")
def takes_in_a_neighbour(s):
    return (s.changing(one, f"{s.value(one)} (continued)") for one in s.words())


@fault("partial")
def drops_the_last_word(s):
    return (s.changing(one, s.value(one).rpartition(" ")[0]) for one in s.words())

"""Faults in reading a pen, a box or a chart."""

from collections import Counter

from _faults.planting import fault


@fault("correction_missed")
def keeps_the_typed_value(s):
    return s.in_place(s.decoys("pen_corrected"))


@fault("stet_ignored")
def takes_a_withdrawn_correction(s):
    return s.in_place(s.decoys("pen_withdrawn"))


@fault("struck_row_kept")
def keeps_a_struck_row(s):
    return map(s.adding, s.decoys("pen_struck"))


@fault("added_row_missed")
def misses_a_row_in_ink(s):
    penned = Counter(one.record for one in s.own if one.carrier == "pen")
    return (s.without({g}) for g, count in penned.items() if count > 1 and s.document.marks)


@fault("handwriting")
def misreads_handwriting(s):
    penned = (one for one in s.own if one.carrier == "pen" and type(s.value(one)) in (int, float))
    return (s.changing(one, s.value(one) + 30) for one in penned)


@fault("box_misread")
def misreads_a_box(s):
    boxes = (one for one in s.own if one.carrier == "box")
    return (s.changing(one, not s.value(one) if s.value(one) in (True, False) else None) for one in boxes)


@fault("blank_filled")
def fills_a_blank(s):
    blanks = {part.field for one in s.document.decoys if one.kind == "blank" for part in one.fragments}
    for g, record in enumerate(s.records):
        empty = (name for name in record if name in blanks and record[name] is None)
        yield from (s.giving(g, {**record, name: "None noted"}) for name in empty)


@fault("chart_unread")
def skips_a_point(s):
    return (s.changing(one, None) for one in s.own if one.carrier == "chart")


@fault("chart_misread")
def misjudges_a_point(s):
    return (s.changing(one, s.value(one) + 3 * one.tolerance) for one in s.own if one.tolerance)

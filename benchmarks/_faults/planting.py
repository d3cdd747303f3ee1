"""The list of faults, and the document that they are planted in."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from longlist.corpus import transcript
from longlist.corpus.derived import rule_of, with_parts
from longlist.corpus.document import Document

FAULTS = []
"""Pairs of a fault and its cause, which is `unknown` where the document gives no reason for it."""


class Misread(NamedTuple):
    """A prediction, and the document with the faulty transcript that it was copied from."""

    document: Document
    prediction: Any


def fault(cause):
    return lambda function: FAULTS.append((function, cause)) or function


class Subject:
    """A document, and what the faults need to know of it."""

    def __init__(self, document, random):
        self.document, self.records, self.random = document, document.records, random
        self.groups = with_parts(document.evidence)
        self.lines = [group[0] for group in self.groups if group[0].field in self.records[group[0].record]]
        self.users = Counter(
            (page, box) for _, page, box in {(one.record, one.page, one.box) for one in self.lines}
        )
        self.own = [one for one in self.lines if self.users[one.page, one.box] == 1]
        self.printings, self.pages = defaultdict(list), defaultdict(set)
        for one in self.lines:
            self.printings[one.record, one.field].append(one)
        for one in self.own:
            self.pages[one.record].add(one.page)
        self.texts = transcript.split(document.transcripts["text_layer"])

    @cached_property
    def plain(self):
        """The values that are typed in full, once, in their own record."""
        once = (one for one in self.own if len(self.printings[one.record, one.field]) == 1)
        return [one for one in once if one.carrier == "type" and not one.drawn and not rule_of(one)]

    @cached_property
    def at_breaks(self):
        """The lowest record of a page and the highest of the next, where they are consecutive rows."""
        charted = {one.record for one in self.own if one.anchors}
        rows, found = [one for one in self.own if one.record not in charted], []
        for page in {one.page for one in rows}:
            here, there = ([one for one in rows if one.page == n] for n in (page, page + 1))
            if there:
                last, first = max(here, key=lambda one: one.box[3]), min(there, key=lambda one: one.box[1])
                found += [last.record, first.record] if first.record - last.record in (0, 1) else []
        return sorted(set(found))

    def value(self, line):
        return self.records[line.record][line.field]

    def words(self):
        return [one for one in self.plain if re.fullmatch(r"[A-Z]\w+( \w+)+", str(self.value(one)))]

    def amounts(self):
        return [one for one in self.plain if type(self.value(one)) in (int, float) and self.value(one) > 99]

    def decoys(self, *kinds):
        names = self.records[0].keys()
        chosen = (one.values for one in self.document.decoys if one.kind in kinds)
        return [{name: values[name] for name in values if name in names} for values in chosen]

    def without(self, lost):
        return lambda: [one for index, one in enumerate(self.records) if index not in lost]

    def adding(self, item):
        return lambda: [*self.records, item]

    def giving(self, record, *items):
        return lambda: [*self.records[:record], *items, *self.records[record + 1 :]]

    def changing(self, line, value, **others):
        return self.giving(line.record, {**self.records[line.record], line.field: value, **others})

    def in_place(self, versions):
        """Each version of a record, given instead of the one that it is most like."""
        for version in versions:
            alike = [sum(one.get(name) == version[name] for name in version) for one in self.records]
            if max(alike) < len(version):
                yield self.giving(alike.index(max(alike)), version)

    def as_item(self, line):
        """The cells of a line of text, as the first text fields of a record."""
        names = [name for name, value in self.records[0].items() if isinstance(value, str)]
        return dict(zip(names, re.split(r"\s{2,}", line.strip()), strict=False))

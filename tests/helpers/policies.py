"""Policy packets as plain data, for the tests of their fixtures."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import settings
from hypothesis import strategies as st

from longlist import Source

SEEDS = st.integers(0, 10**6)
QUICK = settings(max_examples=8, derandomize=True, deadline=None)


def packet(family, seed, count):
    """The answer's records by type, and the context."""
    fixture = family.fixture(Source(str(seed)), count)
    kinds = defaultdict(list)
    for record in fixture.records:
        kinds[record.record_type].append(record.model_dump())
    return kinds, fixture.context


def number(text):
    return Decimal(text.strip("$%").replace(",", ""))


def whole(amount):
    return amount.quantize(Decimal(1), ROUND_HALF_UP)


def determines(records, key, field):
    """Whether records that agree on the key agree on the field."""
    keys = [tuple(record[name] for name in key) for record in records]
    return len(set(keys)) == len({(one, record[field]) for one, record in zip(keys, records, strict=True)})

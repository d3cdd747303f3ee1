"""Which values of a document may be asked about."""

from longlist.corpus.reader import Instance


def lost(instance: Instance) -> frozenset[tuple[int, str]]:
    """The record and field of each value that the document's first transcript lost; none without one."""
    return frozenset((miss["record"], miss["field"]) for miss in instance.audit().get("misses", ()))

"""Fit the bundled ONNX model to our use as it loads: few characters, and strips of more than one height.

The file is a Protocol Buffers message, edited here field by field, because importing the `onnx` package would take
longer than reading ten pages. The fields' numbers are those of onnx.proto.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from longlist.ocr.engines.local.arrays import Ints

Field = tuple[int, Any]  # its number, and an integer or bytes

GRAPH, METADATA = 7, 14  # of a model
NODE, WEIGHTS, INPUT, OUTPUT, INNER_SHAPES = 1, 5, 11, 12, 13  # of a graph
OPERATION, ATTRIBUTE = 4, 5  # of a node
INTEGERS = 8  # of an attribute
SIZES, DATA = 1, 9  # of weights
NAME, VALUE = 1, 2  # of an entry, an attribute, an input or an output
FLOAT = 1
_INTEGER, _BYTES = 0, 2  # how a field is written


def characters(model: bytes) -> list[str]:
    """The text of each of the model's classes. The first is the blank."""
    entries = (dict(_fields(entry)) for number, entry in _fields(model) if number == METADATA)
    listed = next(entry[VALUE] for entry in entries if entry[NAME] == b"character")
    return ["", *str(listed, "utf-8").splitlines(), " "]


def tailored(model: bytes, classes: Ints) -> bytes:
    """The model with only these classes, for one strip of 32 to 48 rows."""
    count = len(characters(model))
    return _message(
        (number, _message(_graph(value, classes, count)) if number == GRAPH else value)
        for number, value in _fields(model)
    )


def _graph(graph: memoryview, classes: Ints, count: int) -> Iterator[Field]:
    for number, value in _fields(graph):
        if number == NODE:
            yield number, _padded(value) if (OPERATION, b"AveragePool") in _fields(value) else value
        elif number == WEIGHTS:
            yield number, _narrowed(value, classes, count)
        elif number == INPUT:
            yield number, _declared(value, 1, 3, b"height", b"width")
        elif number == OUTPUT:
            yield number, _declared(value, 1, b"frames", len(classes))
        elif number != INNER_SHAPES:
            yield number, value


def _padded(pool: memoryview) -> bytes:
    """The pool averages the three rows that are left of 48. Of 32 there are two, so it may run over by one."""
    fields = []
    for number, value in _fields(pool):
        if number == ATTRIBUTE and (NAME, b"pads") in _fields(value):
            others = [field for field in _fields(value) if field[0] != INTEGERS]
            fields.append((number, _message([*others, *((INTEGERS, pad) for pad in (0, 0, 1, 0))])))
        else:
            fields.append((number, value))
    return _message(fields)


def _narrowed(weights: memoryview, classes: Ints, count: int) -> bytes | memoryview:
    """The last layer's weights have a column for each class."""
    fields = list(_fields(weights))
    sizes = [value for number, value in fields if number == SIZES]
    if sizes[-1:] != [count]:
        return weights
    kept = np.frombuffer(dict(fields)[DATA], "<f4").reshape(sizes)[..., classes]
    others = [field for field in fields if field[0] not in (SIZES, DATA)]
    return _message([*((SIZES, size) for size in kept.shape), *others, (DATA, kept.tobytes())])


def _declared(tensor: memoryview, *sizes: int | bytes) -> bytes:
    """An input or output of floats, with a new shape. A size that varies is given as a name."""
    shape = _message((1, _message([(1 if isinstance(size, int) else 2, size)])) for size in sizes)
    kind = _message([(1, _message([(1, FLOAT), (2, shape)]))])
    return _message([(NAME, dict(_fields(tensor))[NAME]), (VALUE, kind)])


def _fields(message: bytes | memoryview) -> Iterator[Field]:
    data, at = memoryview(message), 0

    def integer() -> int:
        nonlocal at
        value = shift = 0
        while data[at] > 127:
            value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        at += 1
        return value | data[at - 1] << shift

    while at < len(data):
        number, kind = divmod(integer(), 8)
        if kind == _INTEGER:
            yield number, integer()
        elif kind == _BYTES:
            size = integer()
            at += size
            yield number, data[at - size : at]
        else:
            raise ValueError(f"field {number} of the model is neither an integer nor bytes")


def _message(fields: Iterable[Field]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_integer(8 * number + _INTEGER), _integer(value)]
        else:
            parts += [_integer(8 * number + _BYTES), _integer(len(value)), value]
    return b"".join(parts)


def _integer(value: int) -> bytes:
    """Seven bits a byte, the lowest first. The eighth says that more follow."""
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _integer(value >> 7)

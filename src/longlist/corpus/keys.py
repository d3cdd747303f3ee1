"""JSON objects as typed attributes.

Pydantic would do this, but importing it would slow the start of every command that opens a corpus.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, dataclass_transform, get_args, get_origin, get_type_hints

T = TypeVar("T")
Sometimes = Annotated[T, "sometimes"]
"""A key that even a strict reading may find absent. Every key newer than its format is one."""

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Keys:
    """`vars` holds the keys that were given, in their order, declared or not. The class holds the defaults."""

    def __init__(self, /, **given: Any) -> None:
        vars(self).update(given)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __getitem__(self, key: str) -> Any:
        """A key as plain JSON, for programs that read `load(...).manifest` as the file that it is."""
        return json.loads(json.dumps(vars(self)[key], default=vars))

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __repr__(self) -> str:
        return f"{type(self).__name__}(**{vars(self)})"


K = TypeVar("K", bound=Keys)


def changed(old: K, **changes: Any) -> K:
    return type(old)(**vars(old) | changes)


def parse(kind: type[K], value: object, *, strict: bool = False) -> K:
    """Raises ValueError, naming the key. Unless `strict`, a key with a default may be absent or null."""
    parsed: K = _parse(kind, value, (), strict)
    return parsed


def _parse(kind: Any, value: Any, where: tuple[object, ...], strict: bool) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin is Annotated:
        return _parse(arguments[0], value, where, strict)
    if origin is UnionType:
        return None if value is None else _parse(arguments[0], value, where, strict)
    if origin is Sequence:
        _require(isinstance(value, list), where, "must be a list")
        return [_parse(arguments[0], item, (*where, index), strict) for index, item in enumerate(value)]
    if kind in _NAMES:
        _require(type(value) is kind or (kind, type(value)) == (float, int), where, f"must be {_NAMES[kind]}")
        return value
    _require(isinstance(value, dict), where, "must be an object")
    if origin is Mapping:
        return {key: _parse(arguments[1], item, (*where, key), strict) for key, item in value.items()}
    return _object(kind, value, where, strict)


def _object(kind: type, value: dict[str, Any], where: tuple[object, ...], strict: bool) -> Keys:
    parsed: Keys = kind()
    given = vars(parsed)
    given.update(value)
    for key, hint in _declared(kind).items():
        needed = (strict and get_origin(hint) is not Annotated) or not hasattr(kind, key)
        if key not in value:
            _require(not needed, (*where, key), "is missing")
        elif value[key] is None and not strict and not needed and NoneType not in get_args(hint):
            del given[key]
        else:
            given[key] = _parse(hint, value[key], (*where, key), strict)
    return parsed


@cache
def _declared(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _require(holds: bool, where: tuple[object, ...], problem: str) -> None:
    if not holds:
        raise ValueError(f"{'.'.join(map(str, where))}: {problem}")

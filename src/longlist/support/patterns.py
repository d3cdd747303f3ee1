"""Matching a user's regular expressions, and validating against a schema that has some, in bounded time."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any

import regex
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.protocols import Validator

from longlist.support import limits
from longlist.support.errors import Error

_PARSER = import_module("re._parser")  # No public module shows a pattern's parts.
_USUAL_REPEATS = 6


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> regex.Pattern[str]:
    """Its size is checked first, since compiling writes out every repeat."""
    try:
        if _length(_PARSER.parse(pattern)) > limits.TEXT_LENGTH:
            raise limits.TooLarge(
                f'the pattern "{pattern:.60}" expands to more than {limits.TEXT_LENGTH:,} characters; '
                "lower its counts, or nest fewer repeats"
            )
        re.compile(pattern)  # Other validators must be able to read it too.
        return regex.compile(pattern)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise Error(f'the pattern "{pattern:.60}" cannot be read ({error}); simplify it') from None


def matches(pattern: str, text: str) -> bool:
    """Whether the pattern is found anywhere in the text, as JSON Schema has it."""
    try:
        return compiled(pattern).search(text, timeout=limits.PATTERN_SECONDS) is not None
    except (TimeoutError, MemoryError):
        raise limits.TooLarge(
            f'the pattern "{pattern:.60}" takes over {limits.PATTERN_SECONDS} s to match "{text:.40}"; '
            "rewrite it so that it can match a text in only one way, without a repeat inside a repeat"
        ) from None


def validator(schema: Any, keywords: Mapping[str, Any] | None = None, **options: Any) -> Validator:
    """A JSON Schema validator that matches through `matches`. `keywords` replace more of jsonschema's checks."""
    return _validator_class(tuple((keywords or {}).items()))(_without_dialect(schema), **options)


def _length(parts: Any) -> int:
    """The characters in a parsed pattern when its repeats are written out, an open one a few times."""
    if isinstance(parts, _PARSER.SubPattern):
        return sum(_part_length(str(operation), argument) for operation, argument in parts)
    return sum(map(_length, parts)) if isinstance(parts, list | tuple) else 0


def _part_length(operation: str, argument: Any) -> int:
    if operation.endswith("_REPEAT"):
        least, most, body = argument
        return int(max(least, min(most, _USUAL_REPEATS))) * max(1, _length(body))
    return 0 if operation == "AT" else max(1, _length(argument))


@lru_cache
def _validator_class(keywords: tuple[tuple[str, Any], ...]) -> type[Validator]:
    ours = {"pattern": _pattern, "patternProperties": _by_pattern, "additionalProperties": _additional}
    return validators.extend(Draft202012Validator, ours | dict(keywords))  # type: ignore[no-untyped-call, no-any-return]


def _without_dialect(node: Any) -> Any:
    """On entering a part that names its `$schema`, jsonschema goes back to its own checks."""
    if isinstance(node, list):
        return [_without_dialect(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {k: _without_dialect(one) for k, one in node.items() if k != "$schema" or not isinstance(one, str)}


def _pattern(checker: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _by_pattern(checker: Any, fields: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
    for name in value if isinstance(value, dict) else ():
        for pattern, field in fields.items():
            if matches(pattern, name):
                yield from checker.descend(value[name], field, path=name, schema_path=pattern)


def _additional(checker: Any, allowed: Any, value: Any, schema: Any) -> Any:
    if isinstance(value, dict) and "patternProperties" in schema:
        matched = [name for name in value if any(matches(one, name) for one in schema["patternProperties"])]
        schema = {"properties": [*schema.get("properties", ()), *matched]}
    return Draft202012Validator.VALIDATORS["additionalProperties"](checker, allowed, value, schema)

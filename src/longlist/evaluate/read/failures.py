"""Recognising a service's report of an error, which must never pass for an answer with no records."""

import re
from collections.abc import Collection
from typing import Any

from longlist.support.display import show

_ERRORS = {
    "error",
    "errors",
    "error_message",
    "errormessage",
    "error_code",
    "errorcode",
    "exception",
    "__type",
}
_STATES = {"status", "state", "type", "object", "jobstatus", "job_status"}
_BAD_STATES = {"error", "errored", "failed", "failure", "expired", "canceled", "cancelled", "timeout"}
_CODES = {"status_code", "statuscode", "httpstatuscode", "status", "code"}
_HTTP_ERRORS = range(400, 600)
_MESSAGES = ("error", "errors", "body", "message", "Message", "detail")
_ITEMS_TRIED = 20
_ERROR_LINE = re.compile(r"^[\w.]*(?:error|exception)(?: code)?:.*", re.IGNORECASE | re.MULTILINE)


def reported(value: Any, fields: Collection[str], layers: int = 4) -> str:
    """Why a value is no answer, if it reports an error. The schema's own `fields` are data."""
    if isinstance(value, dict):
        if signs := _signs(value, fields):
            return f"it reports an error: {show(_message(value) or signs, 200)}"
        value = [item for key, item in value.items() if key not in fields]
    if not isinstance(value, list) or not layers:
        return ""
    return next(filter(None, (reported(item, fields, layers - 1) for item in value[:_ITEMS_TRIED])), "")


def in_prose(text: str) -> str:
    """The same for a line such as a traceback ends in."""
    line = _ERROR_LINE.search(text)
    return f"it reports an error: {show(line[0], 200)}" if line else ""


def _signs(value: dict[str, Any], fields: Collection[str]) -> dict[str, Any]:
    signs = {key: item for key, item in value.items() if _is_sign(key, item)}
    # A payment's status may be "failed", but then no message comes with it.
    if not signs or any(name in value and name not in fields for name in _MESSAGES):
        return signs
    own = set(map(str.lower, fields))
    return {key: item for key, item in signs.items() if key.lower() not in own}


def _is_sign(key: str, value: Any) -> bool:
    name = key.lower()
    if name in _ERRORS:
        return bool(value)
    if isinstance(value, bool):
        return name in ("success", "ok") and not value
    if isinstance(value, int):
        return name in _CODES and value in _HTTP_ERRORS
    return name in _STATES and isinstance(value, str) and value.lower() in _BAD_STATES


def _message(value: Any) -> str:
    """The sentence in an error, however deep the service puts it."""
    if isinstance(value, list):
        return _message(value[0]) if value else ""
    if isinstance(value, dict):
        return next(filter(None, (_message(value.get(name)) for name in _MESSAGES)), "")
    return value if isinstance(value, str) else ""

"""The built-in extractors. Each is a module whose `extract` is called like a user's function."""

import argparse
import os
from collections.abc import Sequence
from typing import Any, NoReturn
from urllib.parse import urlsplit

from longlist.support.errors import Error, Unavailable

BUILT_IN = ("baseline", "gemini", "openai")
_OPENAI = "https://api.openai.com/v1"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        usage = " ".join(self.format_usage().split())
        raise Error(f"the {self.prog} extractor: {message}; {usage}")


def configure(name: str, arguments: Sequence[str]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The keyword arguments for `extract` and the inputs that it reads. Fails now if every call would."""
    parser = _Parser(prog=name, add_help=False, allow_abbrev=False)
    if name == "baseline":
        parser.parse_args(arguments)
        return {}, ("pdf", "schema")
    parser.add_argument("--model", required=name == "openai")
    parser.add_argument("--input", choices=("pdf", "images", "transcript"), default="pdf", dest="send")
    parser.add_argument("--window", type=_count, metavar="PAGES")
    parser.add_argument("--max-tokens", type=_count, metavar="N")
    if name == "openai":
        parser.add_argument("--base-url", metavar="URL", default=os.environ.get("OPENAI_BASE_URL") or _OPENAI)
    options = vars(parser.parse_args(arguments))
    if name == "openai":
        _check_openai(options["base_url"])
    else:
        from longlist.support.gemini import DEFAULT_MODEL, Client

        options["model"] = Client(options["model"] or DEFAULT_MODEL).model
    return options, ("transcript" if options["send"] == "transcript" else "pdf", "schema", "contract")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number from 1')
    return int(text)


def _check_openai(url: str) -> None:
    if not url.startswith(("http://", "https://")) or not urlsplit(url).hostname:
        raise Error(
            f'the openai extractor: "{url}" is not an address; write one like http://localhost:8000/v1'
        )
    if url.rstrip("/") == _OPENAI and not os.environ.get("OPENAI_API_KEY"):
        raise Unavailable("the openai extractor has no key; set OPENAI_API_KEY, or give another --base-url")

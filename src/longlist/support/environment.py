"""What, beside a suite and a seed, decides the bytes of a corpus."""

import ctypes
import ctypes.util
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from longlist.support import homebrew
from longlist.support.cache import key

_ROOT = Path(__file__).parents[1]
_LIBRARIES = """
    babel cssselect2 faker fonttools holidays jinja2 jsonschema markupsafe numpy onnxruntime opencv-python-headless
    pillow python-stdnum pyarrow pydantic pydyf pypdf pypdfium2 pyphen rapidocr rstr scipy tinycss2 tinyhtml5 zopfli
""".split()  # noqa: SIM905


@cache
def versions(renderer: str) -> dict[str, str]:
    """The versions of Python and of the libraries that shape the output."""
    found = {"python": "{}.{}".format(*sys.version_info), "longlist": version("longlist")}
    found |= {name: version(name) for name in sorted([*_LIBRARIES, *_font_packages(), renderer])}
    if renderer == "weasyprint":  # PlutoPrint's wheel brings its own.
        found["pango"] = _system_version("pango-1.0", "pango_version_string")
        found["harfbuzz"] = _system_version("harfbuzz", "hb_version_string")
    return found


@cache
def source(*packages: str) -> str:
    """A hash of these parts of longlist itself, which a version number does not pin in a checkout."""
    return key(*map(_hashed, sorted(name for package in packages for name in _files(package))))


def _files(package: str) -> Iterator[str]:
    """Every process asks, and `rglob` would take twice as long."""
    if (_ROOT / package).is_file():
        yield package
    for folder, _, names in os.walk(_ROOT / package):
        prefix = Path(folder).relative_to(_ROOT).as_posix()
        yield from (f"{prefix}/{name}" for name in names if name[0] != "." and not name.endswith(".pyc"))


@cache
def _hashed(name: str) -> str:
    return key(name, (_ROOT / name).read_bytes())


def _system_version(library: str, function: str) -> str:
    homebrew.add_libraries()
    name = ctypes.util.find_library(library) if sys.platform == "darwin" else f"lib{library}.so.0"
    with suppress(OSError, AttributeError):
        return str(ctypes.CFUNCTYPE(ctypes.c_char_p)((function, ctypes.CDLL(name)))().decode())
    return "not found"


def _font_packages() -> list[str]:
    return re.findall(r"^font(?:pkg)?-[\w-]+", "\n".join(metadata.requires("longlist") or ()), re.MULTILINE)


@cache
def version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"

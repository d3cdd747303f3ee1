"""A small family that works, to start from."""

import keyword
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from longlist import families
from longlist.generator.family.files import TEMPLATES
from longlist.support.errors import Error


def write_scaffold(name: str) -> list[Path]:
    """Write NAME.py and NAME.html. `name` may begin with a folder. Nothing is overwritten."""
    stem = checked_stem(name.removesuffix(".py"))
    if stem.name in (*families.BUILT_IN, *sys.stdlib_module_names, "longlist"):
        raise Error(f'"{stem.name}" is the name of a built-in family or module; choose another')
    files = [stem.with_name(stem.name + suffix) for suffix in (".py", ".html")]
    if taken := [file for file in files if file.exists()]:
        raise Error(f"{taken[0]} already exists; choose another name")
    with writing():
        stem.parent.mkdir(parents=True, exist_ok=True)
        for file in files:
            text = (TEMPLATES / "scaffold" / f"family{file.suffix}.txt").read_text(encoding="utf-8")
            file.write_text(text.replace("NAME", stem.name), encoding="utf-8")
    return files


def checked_stem(name: str) -> Path:
    stem = Path(name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", stem.name) or keyword.iskeyword(stem.name):
        raise Error(
            f'"{stem.name}" cannot name a family; use letters, digits and underscores, as in parts_orders'
        )
    return stem


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Error(
            f"{error.filename}: cannot be written ({error.strerror}); choose another folder"
        ) from error

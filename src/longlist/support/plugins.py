"""Loading users' code: families, OCR engines and extractors."""

import hashlib
import sys
import traceback
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from longlist.support.errors import Error, unknown


def load(reference: str, home: Path) -> tuple[Any, ModuleType]:
    """What `module:name` or `file.py:name` names, and its module. Both are looked for in `home` first.

    What the user's code raises is left to the caller, who knows what it was for.
    """
    where, _, name = reference.rpartition(":")
    path = (home / where).absolute()
    folder = str(path.parent if where.endswith(".py") else home.absolute())
    sys.path.insert(0, folder)
    try:
        module = _import_file(path) if where.endswith(".py") else _import_module(where)
    finally:
        sys.path.remove(folder)
    if folder not in sys.path:
        sys.path.append(folder)  # For neighbours that it imports later; last, so that it hides no library.
    try:
        return reduce(getattr, name.split("."), module), module
    except AttributeError:
        known = [key for key in vars(module) if not key.startswith("_")]
        raise unknown(f"name in {where}:", name, known) from None


def run_file(file: Path) -> ModuleType:
    """Run a file afresh, so that edits always count. Whatever it raises becomes an `Error` with its line."""
    sys.path.append(str(file.parent))
    try:
        return _execute(file, _private_name(file))
    except SyntaxError as error:
        raise Error(f"{error.filename}:{error.lineno}: {error.msg}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(file)), 1)
        kind = "" if isinstance(error, Error) else f"{type(error).__name__}: "
        raise Error(f"{file}:{line}: {kind}{' '.join(str(error).split())}") from error
    finally:
        sys.path.remove(str(file.parent))


def neighbours(file: Path) -> list[Path]:
    """The imported modules that live beside a file, alone or in packages."""
    found = []
    for name, module in list(sys.modules.items()):
        path, home = _file_of(module), file.parent / name.partition(".")[0]
        if path.suffix == ".py" and home in (path.with_suffix(""), *path.parents):
            found.append(path)
    return sorted(found)


def _import_module(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise Error(f"the module {name} was not found; install it or run from its folder") from error


def _import_file(file: Path) -> ModuleType:
    """Once, and under the file's own name where that is free, so that its neighbours can import it too."""
    if not file.is_file():
        raise Error(f"{file} was not found; correct the path")
    for name in (file.stem, _private_name(file)):
        if name not in sys.modules:
            break
        if _file_of(sys.modules[name]).resolve() == file.resolve():
            return sys.modules[name]
    return _execute(file, name)


def _execute(file: Path, name: str) -> ModuleType:
    spec = spec_from_file_location(name, file)
    module = module_from_spec(spec) if spec else ModuleType(name)
    module.__file__ = str(file)
    sys.modules[name] = module  # pydantic and dataclasses look a class's module up.
    try:
        exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return module


def _private_name(file: Path) -> str:
    return f"_longlist_file_{hashlib.sha256(bytes(file)).hexdigest()[:12]}"


def _file_of(module: object) -> Path:
    # Not `getattr`, which makes a lazy module load.
    return Path(getattr(module, "__dict__", {}).get("__file__") or "")

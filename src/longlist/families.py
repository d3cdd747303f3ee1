"""From a family's reference to the family: a built-in name, a `.py` file, a JSON Schema file or an entry point."""

import os
import pkgutil
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from longlist import fixtures
from longlist.generator.family.definition import Family
from longlist.generator.family.files import TEMPLATES, template_files
from longlist.support import notes, plugins
from longlist.support.errors import Error, unknown
from longlist.values.tabular.files import DataFile

ENTRY_POINTS = "longlist.families"
BUILT_IN = tuple(
    sorted(module.name for module in pkgutil.iter_modules(fixtures.__path__) if not module.ispkg)
)

Reference = str | os.PathLike[str] | Family
Location = str | os.PathLike[str]


@dataclass(frozen=True)
class Packed:
    """A reference with the files behind it, by absolute path, for a worker that may not share our disk."""

    reference: str
    data: DataFile | None
    files: tuple[tuple[str, bytes], ...]


def names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def resolve(reference: Reference, *, data: DataFile | None = None) -> Family:
    """`data` is a file of records, for a JSON Schema."""
    name = reference.name if isinstance(reference, Family) else os.fspath(reference)
    suffix = Path(name).suffix.lower()
    if suffix in (".py", ".json") and not Path(name).is_file():
        raise Error(f"{name}: no such file")
    if suffix == ".json":
        from longlist.schemas import family_from_schema

        return family_from_schema(Path(name), data)
    if data is not None:
        raise Error(f"{name} makes its own records; a data file goes with a JSON Schema file")
    if isinstance(reference, Family):
        return reference
    if suffix == ".py":
        return _family_in(plugins.run_file(Path(name).absolute()), name)
    if name in BUILT_IN:
        return _family_in(import_module(f"{fixtures.__name__}.{name}"), name)
    for point in entry_points(group=ENTRY_POINTS, name=name):
        try:
            return _family_in(point.load(), name)
        except Exception as error:
            raise Error(f'the family "{name}" ({point.value}) cannot be loaded: {error}') from error
    raise unknown("family", name, names())


def pack(reference: Location, *, data: DataFile | None = None) -> Packed:
    file = Path(reference).absolute()
    if file.suffix.lower() not in (".py", ".json"):
        return Packed(os.fspath(reference), None, ())
    data = data and replace(data, path=data.path.absolute())
    paths = [file, *([data.path] if data else [])]
    if file.suffix.lower() == ".py":
        paths += [path for path in template_files(resolve(reference)) if not path.is_relative_to(TEMPLATES)]
        paths += plugins.neighbours(file)
    files = tuple((str(path), path.read_bytes()) for path in dict.fromkeys(paths))
    return Packed(str(file), data, files)


@cache
@notes.muted()
def unpack(packed: Packed) -> Family:
    if all(Path(path).is_file() and Path(path).read_bytes() == content for path, content in packed.files):
        return resolve(packed.reference, data=packed.data)
    folder = tempfile.TemporaryDirectory(prefix="longlist-family-")
    _UNPACKED.append(folder)

    def moved(path: Location) -> Path:
        return Path(folder.name, *Path(path).parts[1:])

    for path, content in packed.files:
        moved(path).parent.mkdir(parents=True, exist_ok=True)
        moved(path).write_bytes(content)
    data = packed.data and replace(packed.data, path=moved(packed.data.path))
    return resolve(moved(packed.reference), data=data)


_UNPACKED: list[tempfile.TemporaryDirectory[str]] = []  # kept until the process ends


def _family_in(found: object, name: str) -> Family:
    family = getattr(found, "family", found)
    if not isinstance(family, Family):
        raise Error(f"{name}: defines no family; add `family = longlist.Family(...)`")
    return family

"""Results worth keeping between runs, shared by every process of one user.

The cache only ever saves time: an entry that is damaged is a miss, and one that cannot be written is dropped.
"""

import hashlib
import os
import pickle
import re
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from longlist.support.errors import Error
from longlist.support.folders import write_whole

DEFAULT_LIMIT = "5GB"
_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_FORMAT = b"longlist cache 1\n"
_BLOCK = 4096
_SETS = (set, frozenset)
_ENTRY = re.compile(r"[0-9a-f]{2}/([0-9a-f]{64}|\.\w{8}|\.[0-9a-f]{32})")
_BOOKKEEPING = ("written", "limit", "gemini/usage.jsonl", "gemini/turn-*.lock")


class _SortingPickler(pickle.Pickler):
    """The order of a set changes from one process to the next, so its members' digests stand for it, sorted."""

    def persistent_id(self, obj: object) -> list[str] | None:
        return sorted(map(digest, obj)) if isinstance(obj, _SETS) else None


def key(*parts: str | bytes) -> str:
    """A name for a result, from everything that it depends on."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


def digest(*values: object) -> str:
    """A key from plain data. Equal data gives one key, whichever of its objects are shared."""
    hashed = hashlib.sha256()
    pickler = _SortingPickler(SimpleNamespace(write=hashed.update))
    pickler.fast = True
    pickler.dump(values)
    return hashed.hexdigest()


def load(area: str, key: str) -> Any:
    """What `store` was given, or None."""
    stored = get(area, key)
    return pickle.loads(stored) if stored else None


def store(area: str, key: str, value: object) -> None:
    put(area, key, pickle.dumps(value))


def get(area: str, key: str) -> bytes | None:
    path = _path(area, key)
    try:
        with path.open("rb") as file:
            seal, data = file.read(hashlib.sha256().digest_size), file.read()
    except OSError:
        return None
    if seal != _seal(key, data):
        return None
    with suppress(OSError):
        os.utime(path)  # The least recently used entries are the first to go.
    return data


def put(area: str, key: str, data: bytes) -> None:
    allowed = limit()
    # A tenth of the limit is headroom, so that the folder is walked only once for each tenth written.
    headroom = allowed // 10
    if len(data) >= allowed - headroom:
        return
    with suppress(OSError):
        write_whole(_path(area, key), _seal(key, data), data, private=True)
        if _tally(len(data)) > headroom or _trimmed_for() != allowed:
            _trim(allowed - headroom)
            write_whole(folder() / "limit", b"%d" % allowed)


def folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (home if home.is_absolute() else Path.home() / ".cache") / "longlist"


def limit() -> int:
    """The most bytes that the cache may hold."""
    text = os.environ.get("LONGLIST_CACHE_LIMIT") or DEFAULT_LIMIT
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) *([KMGT]?)B?", text.strip().upper())):
        raise Error(f'LONGLIST_CACHE_LIMIT: "{text}" is not a size; write one like 500MB or 20GB, or 0')
    return int(float(match[1]) * _UNITS[match[2]])


def usage() -> dict[str, int]:
    """The bytes held in each area."""
    sizes: dict[str, int] = {}
    for _, size, path in _entries():
        area = path.parent.parent.name
        sizes[area] = sizes.get(area, 0) + size
    return dict(sorted(sizes.items()))


def clear() -> None:
    """Delete what the cache wrote, and nothing else that its folder holds."""
    try:
        kept = [path for pattern in _BOOKKEEPING for path in folder().glob(pattern)]
        for path in [*(path for *_, path in _entries()), *kept]:
            path.unlink(missing_ok=True)
            for parent in path.relative_to(folder()).parents[:-1]:
                with suppress(OSError):
                    (folder() / parent).rmdir()
    except OSError as error:
        raise Error(f"{folder()}: cannot be cleared ({error.strerror}); remove it by hand") from error


def _path(area: str, key: str) -> Path:
    return folder() / area / key[:2] / key


def _seal(key: str, data: bytes) -> bytes:
    """Covers the key too, so that an entry copied over another is a miss."""
    digest = hashlib.sha256(_FORMAT + key.encode())
    digest.update(data)
    return digest.digest()


def _tally(size: int) -> int:
    """The bytes written by all processes since the last trim. Appending a byte a block needs no lock."""
    with (folder() / "written").open("ab") as file:
        file.write(b"." * (size // _BLOCK + 1))
        return file.tell() * _BLOCK


def _trimmed_for() -> int | None:
    try:
        return int((folder() / "limit").read_bytes())
    except (OSError, ValueError):
        return None


def _trim(size: int) -> None:
    (folder() / "written").unlink(missing_ok=True)
    held = 0
    for _, length, path in sorted(_entries(), reverse=True):
        held += length
        if held > size:
            path.unlink(missing_ok=True)


def _entries() -> list[tuple[int, int, Path]]:
    """The time of last use, size and path of each entry, and of what a killed writer left."""
    entries = []
    for path in folder().glob("*/*/*"):
        if not _ENTRY.fullmatch(f"{path.parent.name}/{path.name}"):
            continue
        with suppress(OSError):
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    return entries

"""The list of every file in a corpus, in the form that `sha256sum -c` reads."""

import hashlib
import os
import re
from pathlib import Path

from longlist.support.folders import LITTER

FILE = "DATA_CHECKSUMS.sha256"
# What Git and the Hugging Face Hub add to a folder that they deliver.
_CARRIERS = (".git", ".gitattributes", ".cache")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def present(root: Path, *, carriers: bool = True) -> list[str]:
    """Every file under `root` but the list itself. A link to a folder counts as a file."""
    found = []
    for folder, folders, files in os.walk(root):
        if not carriers and Path(folder) == root:
            folders[:] = [name for name in folders if name not in _CARRIERS]
            files = [name for name in files if name not in _CARRIERS]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        prefix = Path(folder).relative_to(root)
        found += [(prefix / name).as_posix() for name in files + links if name not in LITTER]
    return sorted(set(found) - {FILE})


def write(root: Path) -> None:
    (root / FILE).write_bytes("".join(f"{sha256(root / name)}  {name}\n" for name in present(root)).encode())


def read(root: Path) -> dict[str, str]:
    """Each file's checksum. Raises ValueError, saying why, if the list is not usable."""
    try:
        lines = (root / FILE).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise ValueError(f"cannot be read ({error.strerror})") from error
    sums = {}
    for number, line in enumerate(lines, 1):
        if match := re.fullmatch(r"([0-9a-f]{64}) [ *](?:\./)?(.+)", line):
            sums[match[2]] = match[1]
        elif line.strip():
            raise ValueError(f"line {number} is not a checksum and a path")
    return sums

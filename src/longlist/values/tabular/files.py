"""A user's file of records, with what it cannot say of itself."""

import os
from dataclasses import dataclass
from pathlib import Path

from longlist.support.errors import Error


@dataclass(frozen=True)
class DataFile:
    """`sheet` names the worksheet that holds the records, and `dates` is a pattern such as DD/MM/YY."""

    path: Path
    sheet: str | None = None
    dates: str | None = None


def data_file(path: str | os.PathLike[str] | None, sheet: str | None, dates: str | None) -> DataFile | None:
    if path is not None:
        return DataFile(Path(path), sheet, dates)
    for name, value in (("sheet", sheet), ("dates", dates)):
        if value is not None:
            raise Error(f'"{name}" says how to read a file of records; give one as "data", or leave it out')
    return None

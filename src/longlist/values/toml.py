"""Reading a TOML file, whichever editor saved it."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from longlist.support.errors import Error


def read_toml(path: Path, shown: str, if_missing: str) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return tomllib.loads(re.sub("\r\n?", "\n", data.decode("utf-16" if wide else "utf-8-sig")))
    except OSError as error:
        raise Error(f"{shown}: cannot be read ({error.strerror}); {if_missing}") from error
    except UnicodeDecodeError as error:
        raise Error(f"{shown}: not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise Error(f"{shown}: not valid TOML: {error}") from error

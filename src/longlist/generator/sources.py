"""Finding the files that a family's template is made of."""

import base64
import mimetypes
import re
from pathlib import Path

from longlist.errors import Error
from longlist.generator.family import Family, fixture_file

TEMPLATES = Path(__file__).parent.parent / "templates"

_TEXT = (".html", ".css", ".jinja", ".j2", ".txt")
_NAMED = re.compile(r"""["'(]([\w./ -]*\.(?:html|css|jinja|j2|txt|svg|png|jpe?g|gif|webp))["')]""")
_ASSET = re.compile(r"""(<img\b[^<>]*?\bsrc=["']|url\(["']?)(?!data:|#)([^"')]+)""")


def template_file(family: Family) -> Path:
    folders = (fixture_file(family).parent, TEMPLATES / family.name, TEMPLATES)
    for folder in folders:
        if (folder / family.template).is_file():
            return folder / family.template
    raise Error(f"{family.name}: the template {folders[0] / family.template} does not exist; create it")


def template_files(family: Family) -> list[Path]:
    """The template and all that it may include or show. A name built at run time stands for all of its type."""
    found = [template_file(family)]
    home = found[0].parent
    for file in found:
        if file.suffix not in _TEXT:
            continue
        for name in _NAMED.findall(file.read_text(encoding="utf-8", errors="replace")):
            named = [folder / name for folder in (home, TEMPLATES) if (folder / name).is_file()][:1]
            found.extend(
                p for p in named or sorted(home.glob(f"*{name[name.rindex('.') :]}")) if p not in found
            )
    return found


def inline_assets(html: str, folder: Path) -> str:
    """Put the images that markup or CSS names into it, so that pages need no files. They must be in the folder."""

    def inline(match: re.Match[str]) -> str:
        file = (folder / match[2]).resolve()
        if not file.is_relative_to(folder.resolve()) or not file.is_file():
            raise Error(f"{match[2][:80]} is not a file in the family's folder; put it beside the template")
        return f"{match[1]}data:{mimetypes.guess_type(file)[0]};base64,{base64.b64encode(file.read_bytes()).decode()}"

    # Only tags and style sheets are searched: "url(" in running text is just text.
    places = r"<style\b.*?</style>|<[^<>]*(?:src=|url\()[^<>]*>"
    return re.sub(places, lambda place: _ASSET.sub(inline, place[0]), html, flags=re.DOTALL)

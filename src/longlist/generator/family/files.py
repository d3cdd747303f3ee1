"""Finding the files that a family's template is made of."""

import base64
import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path

from longlist.generator.family.definition import Family, fixture_file
from longlist.support.errors import Error

TEMPLATES = Path(__file__).parents[2] / "templates"

_TEXT = (".html", ".css", ".jinja", ".j2", ".txt")
_NAMED = re.compile(r"""["'(]([\w./ -]*\.(?:html|css|jinja|j2|txt|svg|png|jpe?g|gif|webp))["')]""")
_ASSET = re.compile(r"""(<img\b[^<>]*?\bsrc=["']|url\(["']?)(?!data:|#)([^"')]+)""")


@dataclass(frozen=True)
class Origin:
    """The text of a family's template and module, by file name, so that an error can point at a line."""

    template: str
    template_text: str
    module: str
    module_text: str

    def printing(self, field: str) -> str:
        """The template, at the first line that names the field."""
        return _line(self.template, self.template_text, rf"""[."']{re.escape(field.split(".")[0])}\b""")

    def declaring(self, field: str) -> str:
        """The module's line that declares the field; empty if it is declared elsewhere."""
        place = _line(self.module, self.module_text, rf"(?m)^ +{re.escape(field.split('.')[0])}:")
        return "" if place == self.module else place


def origin(family: Family) -> Origin:
    template, module = template_file(family), fixture_file(family)
    texts = [file.read_text("utf-8", "replace") if file.is_file() else "" for file in (template, module)]
    return Origin(template.name, texts[0], module.name, texts[1])


def _line(name: str, text: str, pattern: str) -> str:
    match = re.search(pattern, text)
    return f"{name}:{len(text[: match.end()].splitlines())}" if match else name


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

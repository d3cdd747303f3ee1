"""Content streams as lists of steps. This reads what our two renderers write, which is far from all of PDF."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import Any, NamedTuple

from pypdf import PageObject, PdfWriter
from pypdf.generic import DictionaryObject, NameObject

from longlist.corpus.document import Box
from longlist.generator.render.file.fonts import Font
from longlist.generator.render.file.geometry import IDENTITY, Matrix, moved, then, written
from longlist.generator.render.file.objects import dictionary, stream

ASCENT, DESCENT = 0.9, 0.22  # ems above and below the baseline that glyphs reach
FILLS = frozenset({b"f", b"f*", b"F"})
STROKES = frozenset({b"S", b"s"})
PAINTS = FILLS | STROKES | {b"B", b"B*", b"b", b"b*"}
PICTURES = frozenset({b"Do", b"sh", b"BI"})

_LITERAL = rb"\((?:[^\\)]++|\\.)*+\)"
_OPERATION = re.compile(
    rb"\s*+((?:[^A-Za-z/(<]++|/[^\s/\[\]()<>]*+|%s|<<|<[^>]*+>)*+)(BI\s.*?\sEI\b|[A-Za-z]++\*?)" % _LITERAL,
    re.DOTALL,
)
_SHOWN = re.compile(rb"<([^>]*)>|(%s)|([-.\d]+)" % _LITERAL, re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b""}
_SEGMENTS = frozenset({b"m", b"l", b"c", b"v", b"y", b"h", b"re"})


class State(NamedTuple):
    """The graphics state. A colour is the operands of `rg`, or empty if it was set in another way."""

    matrix: Matrix = IDENTITY
    fill: bytes = b"0 0 0"
    stroke: bytes = b"0 0 0"
    fill_alpha: float = 1
    stroke_alpha: float = 1
    line_width: float = 1
    dashed: bool = False
    capped: bool = False
    clipped: bool = False
    special: bool = False
    """Whether a mask, a blend mode, a text mode or a rise is in force."""
    font: str = ""
    size: float = 0


@dataclass(slots=True)
class GlyphRun:
    """Glyphs of one font on one baseline. `starts` are in thousandths of an em from the matrix's origin."""

    font: Font
    size: float
    matrix: Matrix
    codes: list[int]
    starts: list[float]
    meaning: bytes = b""
    """The operands of a `BDC` that says what the glyphs stand for."""

    @property
    def end(self) -> float:
        return self.starts[-1] + self.font.widths.get(self.codes[-1], 0)

    @property
    def box(self) -> Box:
        size = self.size
        extent = (self.starts[0] * size / 1000, -DESCENT * size, self.end * size / 1000, ASCENT * size)
        return moved(extent, self.matrix)

    def only(self, chosen: Iterable[int]) -> "GlyphRun":
        kept = list(chosen)
        codes, starts = [self.codes[n] for n in kept], [self.starts[n] for n in kept]
        return GlyphRun(self.font, self.size, self.matrix, codes, starts, self.meaning)


Segment = tuple[bytes, list[float]]


class Operation(NamedTuple):
    """An operation, and the state after it. A whole path is one step, whose operator is `W` if it clips."""

    operator: bytes
    source: bytes
    state: State
    path: Sequence[Segment] = ()
    run: GlyphRun | None = None


class Surface:
    """A page, or a form or pattern that pages draw."""

    def __init__(self, writer: PdfWriter, holder: Any, known: dict[int, Font]) -> None:
        self._writer, self._holder, self._known = writer, holder, known
        self._resources = holder["/Resources"] if "/Resources" in holder else {}  # noqa: SIM401
        self._used: dict[Font, str] = {}
        self.sheet: Box | None = None
        """The paper, if this is a page."""
        if isinstance(holder, PageObject):
            self.sheet = (0, 0, float(holder.mediabox.width), float(holder.mediabox.height))

    def read(self, matrix: Matrix = IDENTITY) -> list[Operation]:
        data = (self._holder if self.sheet is None else self._holder["/Contents"]).get_data()
        fonts = {
            name: self._known.setdefault(id(entries), Font(entries))
            for name, entries in _named(self._resources, "/Font")
        }
        # A form inherits its colours from wherever it is drawn.
        state = State(matrix) if self.sheet else State(matrix, fill=b"", stroke=b"")
        return list(_steps(data, state, fonts, dict(_named(self._resources, "/ExtGState"))))

    def shown(self, run: GlyphRun) -> bytes:
        """A text object that draws the run."""
        name = self._used.setdefault(run.font, f"F{len(self._used) + 1}")
        widths, code_form = run.font.widths, b"%04x" if run.font.is_wide else b"%02x"
        pieces, pen = [], run.starts[0]
        for code, start in zip(run.codes, run.starts, strict=True):
            if start != pen:
                pieces.append(b">%.2f<" % (pen - start))
            pieces.append(code_form % code)
            pen = start + widths.get(code, 0)
        matrix = written(then((1, 0, 0, 1, run.starts[0] * run.size / 1000, 0), run.matrix))
        show = b"[<%s>]TJ" % b"".join(pieces)
        if run.meaning:
            show = b"%sBDC %s EMC" % (run.meaning, show)
        return b"BT /%s %.6f Tf %s Tm %s ET" % (name.encode(), run.size, matrix, show)

    def write(self, data: bytes, *, reset: bool) -> None:
        """Replace the content. If all its text was `reset` through `shown`, the fonts that it no longer uses go."""
        if reset:
            fonts = dictionary(**{name: font.entries.indirect_reference for font, name in self._used.items()})
            self._holder[NameObject("/Resources")] = DictionaryObject(
                {**self._resources, **dictionary(Font=fonts)}
            )
        if self.sheet is None:
            self._holder.set_data(data)
        else:
            self._holder[NameObject("/Contents")] = stream(self._writer, data)


def canvases(writer: PdfWriter) -> list[Surface]:
    """The pages in order, then all that they draw."""
    holders: list[Any] = list(writer.pages)
    seen: set[int] = set()
    for holder in holders:  # It grows.
        resources = holder["/Resources"] if "/Resources" in holder else {}  # noqa: SIM401
        forms = [one for _, one in _named(resources, "/XObject") if one["/Subtype"] == "/Form"]
        tiles = [one for _, one in _named(resources, "/Pattern") if one["/PatternType"] == 1]
        for one in (*forms, *tiles):
            if id(one) not in seen:
                seen.add(id(one))
                holders.append(one)
    known: dict[int, Font] = {}
    return [Surface(writer, holder, known) for holder in holders]


def _named(resources: Any, kind: str) -> list[tuple[str, Any]]:
    return [(name, one.get_object()) for name, one in resources[kind].items()] if kind in resources else []


def _steps(
    data: bytes, state: State, fonts: dict[str, Font], settings: dict[str, Any]
) -> Iterator[Operation]:
    saved: list[State] = []
    path: list[Segment] = []
    sources: list[bytes] = []
    clips, line, pen, meaning = False, IDENTITY, 0.0, b""
    following: dict[tuple[int, bytes], tuple[State, State]] = {}  # Holding the first keeps its id in use.
    for operands, operator in _OPERATION.findall(data):
        source, run = operands + operator, None
        if operator in _SEGMENTS:
            path.append((operator, list(map(float, operands.split()))))
            sources.append(source)
            continue
        if operator in (b"W", b"W*"):
            clips = True
            sources.append(source)
            continue
        if operator in PAINTS or operator == b"n":
            if clips:
                state = state if state.clipped else state._replace(clipped=True)
            yield Operation(b"W" if clips else operator, b" ".join([*sources, source]), state, path)
            path, sources, clips = [], [], False
            continue
        if operator == b"q":
            saved.append(state)
        elif operator == b"Q":
            state = saved.pop()
        elif operator in (b"TJ", b"Tj"):
            run = GlyphRun(fonts[state.font], state.size, then((1, 0, 0, 1, pen, 0), line), [], [], meaning)
            pen += _fill_run(run, operands) * state.size / 1000
        elif operator == b"Tm":
            line, pen = _matrix(operands), 0
        elif operator == b"Td":
            line, pen = then(_matrix(b"1 0 0 1 " + operands), line), 0
        elif operator == b"BT":
            line, pen = IDENTITY, 0
        elif operator in (b"BDC", b"EMC"):
            meaning = operands if b"/ActualText" in operands else b""
        elif operator.startswith(b"BI"):
            operator = b"BI"
        else:  # Each cell of a table changes the same state in the same way.
            if (change := (id(state), source)) not in following:
                following[change] = state, state._replace(**_changes(operator, operands, state, settings))
            state = following[change][1]
        yield Operation(operator, source, state, (), run if run and run.codes else None)


def _changes(operator: bytes, operands: bytes, state: State, settings: dict[str, Any]) -> dict[str, Any]:
    match operator:
        case b"rg":
            return {"fill": operands.strip()}
        case b"gs":
            setting = settings[operands.strip().decode()]
            is_special = (
                setting.get("/SMask", "/None") != "/None" or setting.get("/BM", "/Normal") != "/Normal"
            )
            return {
                "fill_alpha": float(setting.get("/ca", state.fill_alpha)),
                "stroke_alpha": float(setting.get("/CA", state.stroke_alpha)),
                "special": state.special or is_special,
            }
        case b"Tf":
            name, size = operands.split()
            return {"font": name.decode(), "size": float(size)}
        case b"RG":
            return {"stroke": operands.strip()}
        case b"g" | b"k" | b"cs" | b"sc" | b"scn":
            return {"fill": b""}
        case b"G" | b"K" | b"CS" | b"SC" | b"SCN":
            return {"stroke": b""}
        case b"cm":
            return {"matrix": then(_matrix(operands), state.matrix)}
        case b"w":
            return {"line_width": float(operands)}
        case b"d":
            return {"dashed": bool(operands.partition(b"]")[0].strip(b"[ "))}
        case b"J":
            return {"capped": float(operands) != 0}
        case b"Tr" | b"Ts":
            return {"special": state.special or float(operands) != 0}
    return {}


def _matrix(operands: bytes) -> Matrix:
    a, b, c, d, e, f = map(float, operands.split())
    return a, b, c, d, e, f


def _fill_run(run: GlyphRun, operands: bytes) -> float:
    """Add the glyphs that the operands show, and say how far the pen moves."""
    if b"(" not in operands:
        operands = operands.replace(b">0<", b"")  # WeasyPrint writes a string for each glyph.
    pen = 0.0
    for digits, literal, number in _SHOWN.findall(operands):
        if number:
            pen -= float(number)
        elif digits or literal:
            codes = _codes(digits, literal, run.font.is_wide)
            run.codes += codes
            run.starts += accumulate(map(run.font.widths.get, codes, repeat(0)), initial=pen)
            pen = run.starts.pop()
    return pen


def _codes(digits: bytes, literal: bytes, is_wide: bool) -> Sequence[int]:
    """Those of one string."""
    data = _ESCAPE.sub(_unescaped, literal[1:-1]) if literal else bytes.fromhex(digits.decode())
    return struct.unpack(f">{len(data) // 2}H", data) if is_wide else data


def _unescaped(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 8)]) if match[1].isdigit() else _ESCAPED.get(match[1], match[1])

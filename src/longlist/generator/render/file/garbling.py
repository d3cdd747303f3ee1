"""The `broken_text_layer` switch: fonts that draw the right glyphs and no longer say which they are."""

import io
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, TextStringObject

from longlist.generator.family.source import Source
from longlist.generator.render.file.fonts import Font, Recoding, unicode_map
from longlist.generator.render.file.objects import dictionary, stream

_PRINTABLE = [chr(code) for code in (*range(0x21, 0x7F), *range(0xC0, 0x17F))]
_ASCII = 94
_DRAWING_TABLES = {"GlyphOrder", "head", "hhea", "maxp", "hmtx", "loca", "glyf", "cvt ", "fpgm", "prep"}


def garbled(writer: PdfWriter, font: Font, source: Source, *, mapped: bool) -> Recoding:
    """The font with its glyphs in a random order, and a map to the wrong characters or none."""
    program = font.program()
    if program is None:  # PostScript outlines keep their order, so they always get a map to mislead.
        entries, codes = DictionaryObject(font.entries), {code: code for code in font.widths}
    else:
        glyphs = {code: glyph for code, glyph in font.glyphs(program).items() if code in font.characters}
        numbers = _shuffle(program, list(glyphs.values()), source)
        codes = {code: numbers[glyph] for code, glyph in glyphs.items()}
        entries = _composite(writer, font, program, {new: font.widths[old] for old, new in codes.items()})
    if mapped or program is None:
        wrong = _mistaken({new: font.characters.get(old, "") for old, new in codes.items()}, source)
        digits = 4 if Font(entries).is_wide else 2
        entries.update(dictionary(ToUnicode=stream(writer, unicode_map(wrong, digits))))
    writer._add_object(entries)
    return Recoding(Font(entries), codes)


def _shuffle(program: Any, used: list[str], source: Source) -> dict[str, int]:
    """Renumber the glyphs, and drop every table that could name them."""
    outlines, metrics = program["glyf"], program["hmtx"]
    for glyph in used:  # It grows by the parts of accented letters.
        used += outlines[glyph].getComponentNames(outlines)
    missing = program.getGlyphName(0)
    kept = sorted(set(used) - {missing})
    order = [missing, *source.sample(kept, len(kept))]
    outlines.glyphs = {glyph: outlines[glyph] for glyph in order}
    metrics.metrics = {glyph: metrics[glyph] for glyph in order}
    for table in set(program.keys()) - _DRAWING_TABLES:
        del program[table]
    program.setGlyphOrder(order)
    return {glyph: number for number, glyph in enumerate(order)}


def _composite(writer: PdfWriter, font: Font, program: Any, widths: dict[int, int]) -> DictionaryObject:
    saved = io.BytesIO()
    program.save(saved)
    data, name = saved.getvalue(), f"{font.tag}+{font.name}"
    descriptor = DictionaryObject(font.descriptor)
    descriptor.update(dictionary(FontFile2=stream(writer, data, Length1=len(data)), FontName=name, Flags=4))
    descriptor.pop("/CIDSet", None)
    inner = dictionary(
        Type="Font",
        Subtype="CIDFontType2",
        BaseFont=name,
        CIDSystemInfo=dictionary(
            Registry=TextStringObject("Adobe"), Ordering=TextStringObject("Identity"), Supplement=0
        ),
        CIDToGIDMap="Identity",
        W=[0, [widths.get(code, 0) for code in range(max(widths, default=0) + 1)]],
        FontDescriptor=writer._add_object(descriptor),
    )
    return dictionary(
        Type="Font",
        Subtype="Type0",
        BaseFont=name,
        Encoding="Identity-H",
        DescendantFonts=[writer._add_object(inner)],
    )


def _mistaken(characters: dict[int, str], source: Source) -> dict[int, str]:
    """Another character for each, drawn at random. Spaces stay spaces."""
    pool = _PRINTABLE[: max(_ASCII, len(characters) + 1)]
    spare: list[str] = []
    wrong = {}
    for code, character in characters.items():
        if len(spare) < 2:
            spare = source.sample(pool, len(pool))
        wrong[code] = " " if character.isspace() else spare.pop(-2 if spare[-1] == character else -1)
    return wrong

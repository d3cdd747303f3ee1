"""The PP-OCR line recogniser that ships inside the rapidocr package, on one thread of ONNX Runtime."""

import os
import string
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Image
from longlist.ocr.engines.local.tailoring import characters, tailored
from longlist.support.errors import Unavailable

MODEL = "PP-OCRv6_rec_small.onnx"
HEIGHT, FRAME = 48, 8  # pixels of the model's input: its height, and the width that gives one output
SKIM_HEIGHT, SKIM_STRETCH = 32, 1.1  # pixels, and times the printed width
DOUBT = 0.02  # the least belief in another reading that spoils a skim
ACCENTED = "àáâãäåăąçćčďèéêëęěğìíîïłľñńňòóôõöøőřśşšșťţțùúûüůűýÿźżžæœ"
CURRENCIES = "¢£¥€₹₽₺₩₪₫₱₦₴"  # without its own sign, the model takes the nearest digit or letter
ALPHABET = (
    f"{string.ascii_letters}{string.digits}{string.punctuation}{ACCENTED}{ACCENTED.upper()}{CURRENCIES}"
    "İßºª¿¡«»²³µ§©®°±½¼¾·•†‡™\N{EN DASH}\N{EM DASH}\N{MULTIPLICATION SIGN}☐☑☒✓ "
)
# The model spreads its belief over typographic and full-width variants that look alike on a page.
VARIANTS = {
    "\N{LEFT SINGLE QUOTATION MARK}": "'",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT DOUBLE QUOTATION MARK}": '"',
    "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
    "\N{MINUS SIGN}": "-",
    "□": "☐",
    **{chr(ord(char) + 0xFEE0): char for char in string.punctuation},
}


@dataclass(frozen=True)
class Character:
    text: str
    x: float
    confidence: float


def recognise(ink: Image, stretch: float = 1.0) -> list[Character]:
    """The characters on a strip of one line of text, each with its position in the strip's pixels."""
    return _decoded(_frames(ink, stretch, HEIGHT), ink.shape[1])


def skim(ink: Image) -> list[Character] | None:
    """The same at half the cost, which does for most clean print; None if the network has any doubt."""
    frames = _frames(ink, SKIM_STRETCH, SKIM_HEIGHT)
    characters = _decoded(frames, ink.shape[1])
    # That a character may also be a frame earlier or later is no doubt.
    best = frames.argmax(axis=1)
    for shift in (-1, 0, 1):
        frames[np.arange(len(frames)), np.roll(best, shift)] = 0
    least = min((char.confidence for char in characters), default=0)
    return characters if max(frames[:, 1:].max(), 1 - least) < DOUBT else None


def _frames(ink: Image, stretch: float, height: int) -> Floats:
    """The belief in each class, at each step along the strip."""
    width = FRAME * max(2, round(ink.shape[1] * stretch * height / ink.shape[0] / FRAME))
    method = cv2.INTER_CUBIC if ink.shape[0] < height else cv2.INTER_AREA
    scaled = 1 - cv2.resize(ink, (width, height), interpolation=method).astype(np.float32) / 127.5
    return np.asarray(_model()[0].run(None, {"x": np.repeat(scaled[None, None], 3, axis=1)})[0][0])


def _decoded(frames: Floats, width: int) -> list[Character]:
    best, belief, texts = frames.argmax(axis=1), frames.max(axis=1), _model()[1]
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    step = width / len(frames)
    return [
        Character(texts[best[start]], (start + stop) / 2 * step, float(belief[start:stop].max()))
        for start, stop in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


@cache
def _model() -> tuple[Any, list[str]]:
    """The session, and the texts of its output classes, the blank first."""
    # Importing rapidocr would bring in its downloader, so only its folder is looked up.
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / "models" / MODEL if package and package.origin else None
    if path is None or not path.is_file():
        raise Unavailable(f"local OCR: the model {MODEL} is missing; reinstall longlist to restore rapidocr")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller imported it before us
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    model = path.read_bytes()
    texts = [VARIANTS.get(char, char) for char in characters(model)]
    classes = [index for index, text in enumerate(texts) if text in ALPHABET]
    model = tailored(model, np.array(classes))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session, [texts[index] for index in classes]

"""A device's image as a page of a PDF."""

import io
import zlib
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pypdf.generic import StreamObject

from longlist.generator.paper.devices.capture import Pixels
from longlist.generator.render.file.objects import dictionary

_FAX_THRESHOLD = 200
"""Light enough that decimal points and grey type survive."""


class Stored(NamedTuple):
    """An image as a PDF's object, and in grey as a reader gets it back."""

    stream: Any
    grey: Pixels


def store(image: Pixels, quality: int | None) -> Stored:
    """As a JPEG, or without a `quality` in black and white."""
    stream, is_colour = StreamObject(), image.ndim == 3
    if quality is None:
        is_white = image > _FAX_THRESHOLD
        stream.set_data(zlib.compress(np.packbits(is_white, axis=1).tobytes()))
        grey = is_white * np.uint8(255)
    else:
        jpeg = io.BytesIO()
        # At the usual half resolution, colour would drain out of a pen's thin strokes.
        options: dict[str, Any] = {"subsampling": "4:4:4"} if is_colour else {}
        Image.fromarray(image).save(jpeg, "JPEG", quality=quality, optimize=True, **options)
        stream.set_data(jpeg.getvalue())
        with Image.open(jpeg) as decoded:
            decoded.draft("L", None)
            grey = np.asarray(decoded)
    stream.update(
        dictionary(
            Type="XObject",
            Subtype="Image",
            Width=image.shape[1],
            Height=image.shape[0],
            ColorSpace="DeviceRGB" if is_colour else "DeviceGray",
            BitsPerComponent=1 if quality is None else 8,
            Filter="FlateDecode" if quality is None else "DCTDecode",
        )
    )
    return Stored(stream, grey)

"""The recogniser, as it is tailored and skimmed."""

from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import pytest

from longlist.ocr.engines.local import network, tailoring


def strip(text):
    ink = np.zeros((34, 18 * len(text) + 16), np.uint8)
    return cv2.putText(ink, text, (8, 26), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, 2, cv2.LINE_AA)


def test_the_tailored_model_believes_what_the_bundled_one_does_of_our_alphabet():
    session, texts = network._model()
    import onnxruntime  # after the engine has turned its telemetry off

    model = (Path(find_spec("rapidocr").origin).parent / "models" / network.MODEL).read_bytes()
    bundled = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    known = [network.VARIANTS.get(char, char) for char in tailoring.characters(model)]
    ours = [text in network.ALPHABET for text in known]
    pixels = 1 - cv2.resize(strip("Due 4,107"), (240, network.HEIGHT)).astype(np.float32) / 127.5
    given = {"x": np.tile(pixels, (1, 3, 1, 1))}
    expected = bundled.run(None, given)[0][..., ours]
    assert len(texts) == sum(ours) < len(known) / 20
    assert session.run(None, given)[0] == pytest.approx(expected / expected.sum(2, keepdims=True), abs=1e-4)


def test_a_skim_reads_plain_print_and_gives_up_on_a_smudge():
    ink = strip("Balance")
    assert "".join(char.text for char in network.skim(ink)) == "Balance"
    ink[:, 40:80] = cv2.blur(ink[:, 40:80], (15, 15))
    assert network.skim(ink) is None

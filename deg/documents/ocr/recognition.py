"""Finding and reading lines of text in a picture, with the models that RapidOCR ships."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from deg.documents.ocr.lone_digits import digit_outlines

Quad = NDArray[np.float64]
"""(4, 2): a line's corners in pixels, clockwise from the top left of its first letter."""

_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_SEARCH_PIXELS = 2_000_000
"""Lines are found in a copy of about this size, then read at full size."""
_MARGIN = 32
_LINE_HEIGHT = 48
_VOTERS = 9
_LOADING = Lock()
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"


@dataclass(frozen=True)
class ScannedLine:
    quad: Quad
    text: str
    places: list[float]
    """For each character but spaces, its centre as a fraction of the line's length."""
    scores: list[float]
    """For the same characters, the model's probability."""
    ink: NDArray[np.bool_]
    """(length,): which upright slices of the line hold any print."""


def load() -> "Recogniser":
    with _LOADING:
        return _loaded()


@cache
def _loaded() -> "Recogniser":
    before = os.environ.get(_NO_TELEMETRY)
    os.environ[_NO_TELEMETRY] = "1"  # ONNX Runtime reads it as it starts
    try:
        return Recogniser()
    finally:
        if before is None:
            del os.environ[_NO_TELEMETRY]
        else:
            os.environ[_NO_TELEMETRY] = before


class Recogniser:
    """RapidOCR's three stages, run apart for a letter's place and score, and for cancelling."""

    def __init__(self) -> None:
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        folder = Path(rapidocr.__file__).parent / "models"
        # Given no path, RapidOCR would download a model that it misses.
        paths = {f"{stage}.model_path": str(folder / name) for stage, name in _MODELS.items()}
        settings = {
            "Global.log_level": "critical",
            "Det.limit_side_len": _MARGIN,
            "Det.max_candidates": 5000,
            "Rec.rec_img_shape": [3, _LINE_HEIGHT, 96],  # the least that a line is padded to
            # Its threads spin while they wait, which slows a fill that runs beside them.
            "EngineConfig.onnxruntime.intra_op_num_threads": min(
                4, (os.cpu_count() or 2) // 2 or 1
            ),
        }
        engine: Any = rapidocr.RapidOCR(params=paths | settings)
        self._find = engine._load_det_model()
        self._tell_side = engine._load_cls_model()
        self._read = engine._load_rec_model()

    def lines(self, picture: Image.Image, report: Callable[[float], None]) -> list[ScannedLine]:
        """`report` is given the share done after each line, and may raise to stop."""
        quads = self._upright(picture, self._quads(picture))
        lines = []
        for done, quad in enumerate(quads):
            report(0.3 + 0.7 * done / len(quads))
            length, height = extent(quad)
            if height > 2.5 * length:  # text up or down the margin
                turned = [self._line(picture, np.roll(quad, turn, axis=0)) for turn in (0, 1, 3)]
                lines.append(max(turned, key=lambda line: sum(s**4 for s in line.scores)))
            else:
                lines.append(self._line(picture, quad))
        for quad in digit_outlines(picture, quads):
            report(1)
            if min(extent(quad)) >= 2:
                line = self._line(picture, quad)
                if line.text.isdecimal() and min(line.scores) > 0.9:
                    lines.append(line)
        return [line for line in lines if line.scores]

    def _quads(self, picture: Image.Image) -> list[Quad]:
        area = picture.width * picture.height
        # A long receipt or web page keeps its width, up to a point.
        wanted = max(math.sqrt(_SEARCH_PIXELS / area), min(1.0, 900 / min(picture.size)))
        scale = min(wanted, 2.0, math.sqrt(6 * _SEARCH_PIXELS / area), 30_000 / max(picture.size))
        size = [max(1, round(side * scale)) for side in picture.size]
        small = np.asarray(picture.resize((size[0], size[1]), Image.Resampling.BICUBIC))
        # Text that touches the edge, as in a tight screenshot, is missed without a margin.
        rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
        padded = np.empty((size[1] + 2 * _MARGIN, size[0] + 2 * _MARGIN, 3), np.uint8)
        padded[:] = np.median(rim, axis=0)
        padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = small
        boxes = self._find(np.ascontiguousarray(padded[..., ::-1])).boxes
        quads = [] if boxes is None else [(np.asarray(b, float) - _MARGIN) / scale for b in boxes]
        quads = [quad.clip(0, picture.size) for quad in quads]
        return [quad for quad in quads if min(extent(quad)) >= 2]

    def _upright(self, picture: Image.Image, quads: list[Quad]) -> list[Quad]:
        """The page's lines vote on which way is up; one line alone is often judged wrong."""
        sizes = [extent(quad) for quad in quads]
        if sum(h for w, h in sizes if h > 2 * w) > sum(w for w, h in sizes if w > 2 * h):
            quads = [np.roll(quad, 3, axis=0) for quad in quads]
        longest = sorted(quads, key=lambda quad: -extent(quad)[0])[:_VOTERS]
        if not longest:
            return quads
        starts = [_crop(picture, quad)[:, : 4 * _LINE_HEIGHT] for quad in longest]
        votes = sum(label == "180" for label, _ in self._tell_side(starts).cls_res)
        if votes * 3 < len(longest):
            return quads

        def legibility(turn: int) -> float:
            lines = [self._line(picture, np.roll(quad, turn, axis=0)) for quad in longest[:3]]
            return sum(score**4 for line in lines for score in line.scores)

        turn = max((0, 2), key=legibility)
        return [np.roll(quad, turn, axis=0) for quad in quads]

    def _line(self, picture: Image.Image, quad: Quad) -> ScannedLine:
        from rapidocr.ch_ppocr_rec import TextRecInput

        crop = _crop(picture, quad)
        read = self._read(TextRecInput(img=[crop], return_word_box=True))
        text, detail = read.txts[0], read.word_results[0]
        places = [(at + 0.5) / detail.line_txt_len for word in detail.word_cols for at in word]
        scores = [s for char, s in zip(text, detail.confs, strict=False) if not char.isspace()]
        grey = crop.mean(axis=2)
        # The middle band leaves out underlines, and the tails of the line above.
        band = np.abs(grey - np.median(grey))[_LINE_HEIGHT // 5 : -_LINE_HEIGHT // 5]
        return ScannedLine(quad, text, places, scores, band.max(axis=0) > 0.35 * band.max())


def extent(quad: Quad) -> tuple[float, float]:
    """Along the line, and across it."""
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def _crop(picture: Image.Image, quad: Quad) -> NDArray[np.uint8]:
    """(height, length, 3): the line set straight, in OpenCV's order of colours."""
    length, height = extent(quad)
    corners = quad[[0, 3, 2, 1]].ravel().tolist()
    size = (max(1, round(length)), max(1, round(height)))
    straight = picture.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)
    width = min(max(8, round(length * _LINE_HEIGHT / height)), 8000)
    scaled = straight.resize((width, _LINE_HEIGHT), Image.Resampling.BICUBIC)
    return np.ascontiguousarray(np.asarray(scaled)[..., ::-1])

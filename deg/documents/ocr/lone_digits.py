"""Lone marks that the line finder passes over, such as a quantity of 1 in its own column."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MOST = 300
_PIXELS = 4_000_000


def digit_outlines(
    picture: Image.Image, quads: list[NDArray[np.float64]]
) -> list[NDArray[np.float64]]:
    """Outlines around marks of a digit's size that are level with a line but inside none."""
    if not quads:
        return []
    shrink = max(1, round((picture.width * picture.height / _PIXELS) ** 0.5))
    grey = np.asarray(picture.convert("L").reduce(shrink))
    lines = np.array(quads) / shrink  # (line, corner, 2)
    height = float(np.median(np.linalg.norm(lines[:, 3] - lines[:, 0], axis=1)))
    along = (lines[:, 1] - lines[:, 0]).sum(axis=0)
    along /= np.linalg.norm(along) or 1
    down = np.array([-along[1], along[0]])
    levels = lines.mean(axis=1) @ down

    window = 2 * round(height) + 3
    ink = cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 40
    )
    covered = np.zeros_like(grey)
    for line in lines:
        cv2.fillConvexPoly(covered, line.round().astype(np.int32), (1,))
    found = []
    for left, top, wide, tall, _ in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
        centre = np.array([left + wide / 2, top + tall / 2])
        if abs(along[1]) > abs(along[0]):
            wide, tall = tall, wide
        if not (0.35 * height < tall < 0.9 * height and 0.2 * tall < wide < tall):
            continue
        if covered[int(centre[1]), int(centre[0])] or min(abs(levels - centre @ down)) > height / 3:
            continue
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        found.append(
            np.array([centre + (x * along * 0.4 + y * down / 2) * height for x, y in corners])
        )
    return [(quad * shrink).clip(0, picture.size) for quad in found[:_MOST]]

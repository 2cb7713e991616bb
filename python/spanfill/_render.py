"""Shapes to pictures."""

import math
from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import choose
from ._grid import make_grid
from ._shapes import Rule, as_source

Antialias = Literal["exact", "fast", "none"]


def _to_rgba(name: str, colors: ArrayLike) -> NDArray[np.uint8]:
    """Adds a last axis to text, and an alpha to RGB."""
    if isinstance(colors, (list, tuple)) and len({isinstance(color, str) for color in colors}) > 1:
        return np.stack([_to_rgba(name, color) for color in colors])
    array = np.asarray(colors)
    if array.dtype.kind in "UO" or array.size == 0:
        texts, positions = np.unique(array.astype(str), return_inverse=True)
        table = np.array([_core.parse_color(text) for text in texts], np.uint8).reshape(-1, 4)
        return table[positions.reshape(array.shape)]
    if (
        array.dtype.kind not in "iu"
        or array.shape[-1:] not in ((3,), (4,))
        or not 0 <= array.min() <= array.max() <= 255
    ):
        raise ValueError(f"{name} takes CSS colours, or RGB or RGBA as integers from 0 to 255")
    rgba = np.full((*array.shape[:-1], 4), 255, np.uint8)
    rgba[..., : array.shape[-1]] = array
    return rgba


def _for_each(name: str, colors: ArrayLike | None, count: int) -> NDArray[np.uint8]:
    if colors is None:
        return np.empty((0, 4), np.uint8)
    rgba = _to_rgba(name, colors)
    if rgba.shape not in ((4,), (count, 4)):
        raise ValueError(
            f"{name} has {rgba.size // 4} colours, but needs one" + (f" or {count}" * (count != 1))
        )
    return np.ascontiguousarray(np.broadcast_to(rgba, (count, 4)))


def render(
    shapes: Any,
    out_shape: Sequence[int],
    *,
    transform: Any = None,
    bounds: Sequence[float] | None = None,
    window: Any = None,
    fill: ArrayLike | None = "#4c78a8",
    stroke: ArrayLike | None = None,
    stroke_width: float = 1,
    background: ArrayLike | None = None,
    antialias: Antialias = "exact",
    rule: Rule | None = None,
    seamless: bool = True,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Draw shapes, in order, as a (rows, columns, 4) RGBA picture with straight alpha.

    A colour is CSS text, or RGB or RGBA as integers from 0 to 255. Arguments that are not listed here are
    those of `rasterize`.

    Args:
        fill: One colour, one for each shape, or None.
        stroke: Likewise, for outlines, which lie over all the fills.
        stroke_width: In pixels.
        background: One colour; transparent by default.
        antialias: "exact" coverage, "fast" (wrong only where edges cross), or "none".
        seamless: Each shape paints just the area where it is topmost, so neighbours leave no seam.
            False paints one over another, so that translucent shapes show through each other.
    """
    grid = make_grid(out_shape, transform, bounds, window)
    mode = choose("antialias", antialias, get_args(Antialias))
    if not 0 <= stroke_width < math.inf:
        raise ValueError(f"stroke_width must be finite and at least 0, not {stroke_width}")
    source = as_source(shapes)
    behind = _for_each("background", "transparent" if background is None else background, 1)
    paints = behind, _for_each("fill", fill, len(source)), _for_each("stroke", stroke, len(source))
    image = np.zeros((*grid.shape, 4), np.uint8)
    place = grid.x, grid.y, grid.transform
    _core.draw(source._batch(rule), image, *place, *paints, stroke_width, mode, seamless, threads)
    return image

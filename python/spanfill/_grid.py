"""Where pixels lie: an output's size, its transform, and the window of it to compute."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _core


class Transform(NamedTuple):
    """To pixels, as spf_transform has it."""

    xx: float = 1
    xy: float = 0
    dx: float = 0
    yx: float = 0
    yy: float = 1
    dy: float = 0
    origin_x: float = 0
    origin_y: float = 0


class Grid(NamedTuple):
    """A window of a grid."""

    x: int
    y: int
    width: int
    height: int
    transform: Transform | None

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width


def _whole_numbers(name: str, given: Any, parts: str) -> list[int]:
    try:
        numbers = [int(n) if isinstance(n, float) and n.is_integer() else operator.index(n) for n in given]
    except TypeError:
        numbers = []
    if len(numbers) != len(parts.split(",")) or not all(0 <= n <= _core.MAX_SIDE for n in numbers):
        raise ValueError(f"{name} must be ({parts}), whole numbers from 0 to 2**30, not {given!r}")
    return numbers


def _from_affine(affine: Any) -> Transform:
    if hasattr(affine, "to_gdal"):
        a, b, c, d, e, f = (getattr(affine, name) for name in "abcdef")
    elif len(affine) in (6, 9):
        a, b, c, d, e, f = map(float, affine[:6])
        if c == e == 0 and b > 0 > f:
            raise ValueError("transform looks like a GDAL geotransform; use Affine.from_gdal(*transform)")
    else:
        raise ValueError(f"transform must be an Affine, or its six numbers, not {affine!r}")
    determinant = a * e - b * d
    if not determinant or not math.isfinite(determinant + c + f):
        raise ValueError(f"transform has no inverse: {(a, b, c, d, e, f)}")
    if b == d == 0:
        return Transform(xx=1 / a, yy=1 / e, origin_x=c, origin_y=f)
    return Transform(e / determinant, -b / determinant, 0, -d / determinant, a / determinant, 0, c, f)


def _from_bounds(bounds: Sequence[float], width: int, height: int) -> Transform:
    xmin, ymin, xmax, ymax = map(float, bounds) if len(bounds) == 4 else [math.nan] * 4
    if not (0 < xmax - xmin < math.inf and 0 < ymax - ymin < math.inf):
        raise ValueError(f"bounds must be (xmin, ymin, xmax, ymax), finite and in that order, not {bounds!r}")
    return Transform(xx=width / (xmax - xmin), yy=-height / (ymax - ymin), origin_x=xmin, origin_y=ymax)


def make_grid(out_shape: Any, transform: Any, bounds: Sequence[float] | None, window: Any) -> Grid:
    rows, columns = _whole_numbers("out_shape", out_shape, "rows, columns")
    if transform is not None and bounds is not None:
        raise ValueError("give transform or bounds, not both")
    to_pixels = None if transform is None else _from_affine(transform)
    if bounds is not None:
        to_pixels = _from_bounds(bounds, columns, rows)
    if window is None:
        return Grid(0, 0, columns, rows, to_pixels)
    if hasattr(window, "col_off"):
        window = (window.col_off, window.row_off, window.width, window.height)
    x, y, width, height = _whole_numbers("window", window, "x, y, width, height")
    if x + width > columns or y + height > rows:
        raise ValueError(f"window {(x, y, width, height)} reaches outside {columns} columns and {rows} rows")
    return Grid(x, y, width, height, to_pixels)

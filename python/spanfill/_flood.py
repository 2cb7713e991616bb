"""Seed fills."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._values import NATIVE_DTYPES, holds


def _as_native(image: NDArray[Any]) -> NDArray[Any]:
    """The same numbers, in a type and layout that the library takes."""
    if image.dtype.kind not in "biuf" or image.dtype.itemsize > 8:
        raise ValueError(f"image must hold integers or floats, not {image.dtype}")
    dtype = next(dtype for dtype in NATIVE_DTYPES if np.can_cast(image.dtype, dtype))
    if image.dtype.kind in "iu" and dtype.kind == "f" and not holds(image.dtype, image).all():
        raise ValueError("image has integers beyond 2**53, which cannot be told apart")
    return np.require(image, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def _as_pixel(name: str, value: ArrayLike, image: NDArray[Any]) -> NDArray[np.float64]:
    channels = image.shape[2] if image.ndim == 3 else 1
    if isinstance(value, str):
        if image.dtype != np.uint8 or channels < 3:
            raise ValueError(f"{name} can be a colour only for a uint8 RGB or RGBA image; give numbers")
        value = _core.parse_color(value)[:channels]
    numbers = np.asarray(value, np.float64)
    if numbers.shape not in ((), (channels,)):
        raise ValueError(f"{name} must be one number, or one for each of {channels} channels")
    if not holds(image.dtype, numbers).all():
        raise ValueError(f"{image.dtype} cannot hold the {name} value {value!r}")
    return np.full(channels, numbers)


def flood(
    image: ArrayLike,
    seed: Sequence[int],
    fill: ArrayLike | None = None,
    *,
    boundary: ArrayLike | None = None,
    connectivity: int = 4,
    tolerance: float = 0,
) -> NDArray[Any]:
    """Find the region that can be reached from one pixel.

    Args:
        image: (rows, columns), or (rows, columns, channels) with up to 4. It is not changed.
        seed: (x, y), that is (column, row), as in OpenCV.
        fill: A number, one for each channel, or a CSS colour.
        boundary: Likewise. With it, the region is all that can be reached without stepping on this value.
            Without it, the region is the connected pixels that match the seed.
        connectivity: 4, or 8 to step diagonally too.
        tolerance: How far each channel may lie from the value that it matches.

    Returns:
        A copy of the image with the region set to `fill`; without `fill`, the region as a boolean mask.
    """
    image = np.asarray(image)
    if image.ndim != 2 and not (image.ndim == 3 and 1 <= image.shape[2] <= 4):
        raise ValueError(f"image must be (rows, columns), with up to 4 channels last, not {image.shape}")
    rows, columns = image.shape[:2]
    x, y = map(operator.index, seed)
    if not (0 <= x < columns and 0 <= y < rows):
        raise ValueError(f"the seed (x={x}, y={y}) lies outside {columns} columns and {rows} rows")
    if connectivity not in (4, 8):
        raise ValueError(f"connectivity must be 4 or 8, not {connectivity!r}")
    if not tolerance >= 0:
        raise ValueError(f"tolerance must be at least 0, not {tolerance}")
    pixel = None if fill is None else _as_pixel("fill", fill, image)
    wall = (
        None if boundary is None else _as_pixel("boundary", boundary, image).astype(image.dtype).astype(float)
    )

    region = np.zeros((rows, columns), np.bool_)
    _core.flood(_as_native(image), region.view(np.uint8), x, y, wall, connectivity, tolerance)
    if pixel is None:
        return region
    filled = image.copy()
    np.copyto(np.atleast_3d(filled), pixel.astype(image.dtype), where=region[..., None])
    return filled

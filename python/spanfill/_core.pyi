from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._grid import Transform

# The bytes of a Geometry's arrays.
_Flat: TypeAlias = tuple[bytes, bytes, bytes, bytes]
_Colors: TypeAlias = NDArray[np.uint8]

VERSION: str
MAX_SIDE: int

class Batch:
    """The library's view of a Geometry. A rule of -1 keeps each polygon apart, under even-odd."""

    def __init__(
        self,
        points: NDArray[np.float64],
        ring_ends: NDArray[np.intp],
        polygon_ends: NDArray[np.intp],
        shape_ends: NDArray[np.intp],
        rule: int,
        indexed: bool,
        /,
    ) -> None: ...
    def may_pass_crossing_limit(self) -> bool: ...

def read_shapes(items: list[Any], /) -> tuple[_Flat, int]:
    """Also counts the points and lines that were skipped."""

def burn(
    batch: Batch,
    image: NDArray[Any],
    x: int,
    y: int,
    transform: Transform | None,
    values: NDArray[np.float64],
    pixels: int,
    merge: int,
    background_is_nodata: bool,
    threads: int | None,
    /,
) -> None: ...
def draw(
    batch: Batch,
    image: NDArray[np.uint8],
    x: int,
    y: int,
    transform: Transform | None,
    background: _Colors,
    fills: _Colors,
    strokes: _Colors,
    stroke_width: float,
    antialias: int,
    seamless: bool,
    threads: int | None,
    /,
) -> None:
    """The image starts clear, and ends with straight alpha."""

def parse_color(text: str, /) -> tuple[int, int, int, int]: ...
def flood(
    image: NDArray[Any],
    mask: NDArray[np.uint8],
    x: int,
    y: int,
    boundary: NDArray[np.float64] | None,
    connectivity: int,
    tolerance: float,
    /,
) -> None: ...
def locate(batch: Batch, points: NDArray[np.float64], north_up: bool, threads: int | None, /) -> bytearray:
    """An int64 for each point."""

def overlay(operation: int, a: Batch, b: Batch, /) -> _Flat: ...

# COCO. Counts are the bytes of uint32 run lengths, and text is their compressed form.
def polygons_to_mask(polygons: Any, mask: NDArray[np.uint8], /) -> None: ...
def polygons_to_text(polygons: Any, height: int, width: int, /) -> bytes: ...
def mask_to_text(mask: NDArray[np.uint8], /) -> bytes: ...
def counts_to_mask(counts: bytes, mask: NDArray[np.uint8], /) -> None: ...
def counts_to_text(counts: bytes, height: int, width: int, /) -> bytes: ...
def text_to_counts(text: str | bytes, /) -> bytes: ...

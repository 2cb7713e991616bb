"""COCO annotations to masks and run lengths, equal to pycocotools in every pixel."""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

__all__ = ["RLE", "ann_to_mask", "ann_to_rle", "decode", "encode"]


class RLE(TypedDict):
    """Compressed run lengths, as pycocotools gives them. For JSON, `counts` needs `.decode()`."""

    size: list[int]
    counts: bytes


def _check_size(height: int, width: int) -> None:
    if not (
        0 <= height <= _core.MAX_SIDE and 0 <= width <= _core.MAX_SIDE and int(height) * int(width) < 2**32
    ):
        raise ValueError(f"an image must have from 0 to 2**32 - 1 pixels, not {height} by {width}")


def _segmentation(ann: Mapping[str, Any], height: int, width: int) -> Any:
    _check_size(height, width)
    if "segmentation" not in ann:
        raise ValueError('it has no "segmentation"')
    return ann["segmentation"]


def _counts(rle: Mapping[str, Any], height: int, width: int) -> bytes:
    if list(rle.get("size", (height, width))) != [height, width]:
        raise ValueError(f"its run lengths are for size {list(rle['size'])}, not {[height, width]}")
    counts = rle.get("counts")
    if isinstance(counts, (str, bytes)):
        return _core.text_to_counts(counts)
    numbers = np.asarray(counts)
    if numbers.ndim != 1 or numbers.dtype.kind not in "iuf" or (numbers.astype(np.uint32) != numbers).any():
        raise ValueError('"counts" must be text, or a list of whole numbers from 0')
    return numbers.astype(np.uint32).tobytes()


def _named(ann: Mapping[str, Any], error: ValueError) -> ValueError:
    return ValueError(f"annotation {ann['id']}: {error}" if "id" in ann else f"annotation: {error}")


def ann_to_mask(ann: Mapping[str, Any], height: int, width: int) -> NDArray[np.uint8]:
    """An annotation's polygons or run lengths as a (height, width) mask of 0 and 1, like `COCO.annToMask`."""
    try:
        segmentation = _segmentation(ann, height, width)
        mask = np.zeros((height, width), np.uint8)
        if isinstance(segmentation, dict):
            _core.counts_to_mask(_counts(segmentation, height, width), mask)
        else:
            _core.polygons_to_mask(segmentation, mask)
    except ValueError as error:
        raise _named(ann, error) from None
    return mask


def ann_to_rle(ann: Mapping[str, Any], height: int, width: int) -> RLE:
    """An annotation's polygons or run lengths as compressed run lengths, like `COCO.annToRLE`."""
    try:
        segmentation = _segmentation(ann, height, width)
        if isinstance(segmentation, dict):
            text = _core.counts_to_text(_counts(segmentation, height, width), height, width)
        else:
            text = _core.polygons_to_text(segmentation, height, width)
    except ValueError as error:
        raise _named(ann, error) from None
    return {"size": [int(height), int(width)], "counts": text}


def encode(mask: ArrayLike) -> RLE:
    """The run lengths of where a (height, width) array, in any memory order, is not 0."""
    array = np.asarray(mask)
    if array.ndim != 2:
        raise ValueError(f"mask must be (height, width), not {array.shape}")
    _check_size(*array.shape)
    flags = array if array.dtype in (np.uint8, np.bool_) else array != 0
    return {
        "size": list(array.shape),
        "counts": _core.mask_to_text(np.ascontiguousarray(flags).view(np.uint8)),
    }


def decode(rle: Mapping[str, Any]) -> NDArray[np.uint8]:
    """Run lengths, compressed or not, as a (height, width) mask of 0 and 1."""
    height, width = rle["size"]
    _check_size(height, width)
    mask = np.zeros((height, width), np.uint8)
    _core.counts_to_mask(_counts(rle, height, width), mask)
    return mask

"""From what users hold (shapely, GeoJSON, WKT, arrays) to flat arrays and values."""

import sys
import warnings
from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ShapeError
from ._geometry import Geometry, ends_of

_BLOCK_SIZE = 1024
_NUMBERS = (int, float, np.number, np.bool_, Real, Decimal)
_POLYGON, _FIRST_COLLECTION = 3, 4  # Shapely's type ids. Those below are points and lines, and -1 is None.


def _is_point_array(shapes: Any) -> bool:
    return isinstance(shapes, np.ndarray) and shapes.dtype.kind in "iuf"


def _as_list(shapes: Any) -> list[Any]:
    """The items of a sequence, GeoSeries, GeoDataFrame or feature collection; or a lone shape."""
    if hasattr(shapes, "iloc"):
        return list(np.asarray(getattr(shapes, "geometry", shapes), dtype=object))
    mapping = shapes if _is_shapely(type(shapes)) else getattr(shapes, "__geo_interface__", shapes)
    if isinstance(mapping, Mapping):
        return list(mapping.get("features", ())) if mapping.get("type") == "FeatureCollection" else [mapping]
    is_ring = _is_point_array(shapes) and (shapes.ndim == 2 or shapes.shape[1:] == (1, 2))
    if is_ring or isinstance(shapes, str) or _is_shapely(type(shapes)):
        return [shapes]
    items = list(shapes)
    is_pair = _is_pair(items) and isinstance(shapes, tuple) and isinstance(items[1], _NUMBERS)
    return [items] if is_pair or (items and _is_point(items[0])) else items


def _is_shapely(kind: type) -> bool:
    # Whoever holds such a geometry has imported shapely already.
    return issubclass(kind, getattr(sys.modules.get("shapely"), "Geometry", ()))


def _is_point(item: Any) -> bool:
    return isinstance(item, (tuple, list)) and len(item) >= 2 and isinstance(item[0], (int, float, np.number))


def _is_pair(item: Any) -> bool:
    """Whether `item` is (shape, value), and not a point or a ring of two."""
    return (
        isinstance(item, (tuple, list))
        and len(item) == 2
        and not _is_point(item)
        and not isinstance(item[1], (tuple, list, np.ndarray))
    )


def _split_pairs(items: list[Any]) -> tuple[list[Any], dict[int, Any]]:
    """The shapes, and the values of those that came with one."""
    values = {index: item[1] for index, item in enumerate(items) if _is_pair(item)}
    for index, value in values.items():
        if not isinstance(value, _NUMBERS):
            raise ShapeError(index, f"its value {value!r} is not a number")
        items[index] = items[index][0]
    return items, values


def _from_shapely_block(geometries: NDArray[np.object_]) -> tuple[Geometry, int]:
    """Also counts the points and lines. Only what has parts or holes is taken apart, as that is slow."""
    shapely = sys.modules["shapely"]
    parts, owners = geometries, np.arange(len(geometries))
    kinds = shapely.get_type_id(parts)
    while (nested := kinds >= _FIRST_COLLECTION).any():
        members = shapely.get_parts(parts[nested])
        sizes = np.ones(len(parts), np.intp)
        sizes[nested] = shapely.get_num_geometries(parts[nested])
        parts, owners = np.repeat(parts, sizes), np.repeat(owners, sizes)
        parts[np.repeat(nested, sizes)] = members
        kinds = shapely.get_type_id(parts)
    skipped = np.count_nonzero((kinds >= 0) & (kinds < _POLYGON))
    polygons, owners = parts[kinds == _POLYGON], owners[kinds == _POLYGON]

    ring_counts = shapely.get_num_interior_rings(polygons) + 1
    ring_sizes = np.repeat(shapely.get_num_coordinates(polygons), ring_counts)
    holed = ring_counts > 1
    if holed.any():
        rings = shapely.get_rings(polygons[holed])
        ring_sizes[np.repeat(holed, ring_counts)] = shapely.get_num_coordinates(rings)
    polygon_counts = np.bincount(owners, minlength=len(geometries))
    ends = map(ends_of, (ring_sizes, ring_counts, polygon_counts))
    return Geometry(shapely.get_coordinates(polygons), *ends), int(skipped)


def _from_shapely(geometries: NDArray[np.object_]) -> tuple[Geometry, int]:
    """Shapely needs several passes. Blocks that stay in the cache between them take half the time."""
    starts = range(0, len(geometries), _BLOCK_SIZE)
    blocks, skipped = zip(
        *(_from_shapely_block(geometries[i : i + _BLOCK_SIZE]) for i in starts), strict=True
    )
    return Geometry.join(blocks), sum(skipped)


def _from_objects(items: list[Any]) -> tuple[Geometry, int]:
    arrays, skipped = _core.read_shapes(items)
    return Geometry.from_bytes(*arrays), skipped


def _from_items(items: list[Any], types: set[type]) -> tuple[Geometry, int]:
    shapely_types = set(filter(_is_shapely, types))
    if not shapely_types:
        return _from_objects(items)
    objects = np.fromiter(items, object, len(items))
    if types <= shapely_types | {type(None)}:
        return _from_shapely(objects)

    # Each kind goes its own fast way, with None in the other's places, so that errors name the right shape.
    is_shapely = sys.modules["shapely"].is_geometry(objects)
    first, first_skipped = _from_objects(list(np.where(is_shapely, np.array(None), objects)))
    second, second_skipped = _from_shapely(np.where(is_shapely, objects, np.array(None)))
    order = np.arange(len(items)) + len(items) * is_shapely
    return Geometry.join([first, second]).take(order), first_skipped + second_skipped


def _check_finite(geometry: Geometry) -> None:
    finite = np.isfinite(geometry.points)
    if not finite.all():
        ring = np.searchsorted(geometry.ring_ends, finite.argmin() // 2, side="right")
        raise ShapeError(int(geometry.ring_owners()[ring]), "a coordinate is NaN or infinite")


def _warn_of_skipped(count: int) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(f"points and lines have no area: skipped {count}", stacklevel=level)


def convert(shapes: Any) -> tuple[Geometry, dict[int, Any]]:
    """The checked geometry, and the values of the shapes that came in pairs, by position."""
    items = _as_list(shapes)
    values: dict[int, Any] = {}
    types = set(map(type, items))
    if any(issubclass(kind, (tuple, list)) for kind in types):
        items, values = _split_pairs(items)
        types = set(map(type, items))
    geometry, skipped = _from_items(items, types)
    _check_finite(geometry)
    if skipped:
        _warn_of_skipped(skipped)
    return geometry, values

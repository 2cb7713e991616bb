"""Questions about shapes that need no pixels."""

from itertools import pairwise
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import ShapeError, choose
from ._geometry import Geometry
from ._shapes import Rule, Source, as_source

Operation = Literal["intersection", "union", "difference", "xor"]


def locate(
    shapes: Any,
    x: ArrayLike,
    y: ArrayLike,
    *,
    rule: Rule | None = None,
    north_up: bool = False,
    threads: int | None = None,
) -> NDArray[np.int64]:
    """For each point, the position of the last shape that holds it, from 0, or -1 for none.

    `x` and `y` broadcast against each other, and the result has their shape. A point on a border goes to
    the side of larger x, and then of larger y, so shapes that tile the plane hold each point once. With
    `north_up` it is smaller y, as in a mask made with `bounds`. The other arguments are `rasterize`'s.
    """
    points = np.stack(np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)), axis=-1)
    finite = np.isfinite(points)
    if not finite.all():
        raise ValueError(f"point {finite.argmin() // 2}: a coordinate is NaN or infinite")
    found = _core.locate(as_source(shapes)._batch(rule), np.ascontiguousarray(points), north_up, threads)
    return np.frombuffer(found, np.int64).reshape(points.shape[:-1])


def _operand(name: str, shapes: Any) -> Source:
    try:
        return as_source(shapes)
    except ShapeError as error:
        raise ShapeError(error.index, f"{error.reason} (in {name})") from None


def overlay(op: Operation, a: Any, b: Any, *, rule: Rule | None = None) -> dict[str, Any]:
    """Combine the union of the shapes `a` with the union of the shapes `b`; a difference is a less b.

    Each is one shape or several, in any form that `rasterize` takes, and may be invalid. The result is a
    valid GeoJSON MultiPolygon, perhaps an empty one, which `shapely.geometry.shape` and every call here
    accept.
    """
    operation = choose("op", op, get_args(Operation))
    batches = _operand("a", a)._batch(rule), _operand("b", b)._batch(rule)
    result = Geometry.from_bytes(*_core.overlay(operation, *batches))
    points = result.points.tolist()
    rings = [[*points[start:end], points[start].copy()] for start, end in pairwise([0, *result.ring_ends])]
    polygons = [rings[start:end] for start, end in pairwise([0, *result.polygon_ends])]
    return {"type": "MultiPolygon", "coordinates": polygons}

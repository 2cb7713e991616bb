"""Grids too large for one machine, as Dask arrays. This needs the extra `spanfill[dask]`."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._chunks import shapes_by_chunk
from ._errors import ShapeError
from ._geometry import Geometry, Indices, sizes_of
from ._grid import Grid, make_grid
from ._rasterize import Burn, Merge, Pixels
from ._shapes import Rule, Source, as_source, rule_code
from ._values import Values

try:
    import dask.array
    from dask.base import tokenize
except ImportError as error:
    raise ImportError('spanfill.dask needs Dask: pip install "spanfill[dask]"') from error

__all__ = ["rasterize"]

# A shape is stored once, for its chunks to share, if it outweighs a dependency and its copies would add up.
_LEAST_SHARED_POINTS, _LEAST_SAVED_POINTS = 64, 8192


class _Parcel:
    """Some of the shapes, with their positions among all. Dask would search a tuple for keys."""

    def __init__(self, geometry: Geometry, values: Values, positions: Indices) -> None:
        self.geometry = geometry.take(positions)
        self.values = values.array[positions]
        self.positions = positions


class _Chunk:
    """The task for one window. It holds the shapes that are its own, and is passed those that it shares."""

    def __init__(self, burn: Burn, rule: Rule | None, grid: Grid, own: _Parcel, weighs: bool) -> None:
        self.burn, self.rule, self.grid, self.own, self.weighs = burn, rule, grid, own, weighs

    def __call__(self, *shared: _Parcel) -> NDArray[Any]:
        parcels = (self.own, *shared)
        positions = np.concatenate([parcel.positions for parcel in parcels])
        order = np.argsort(positions)
        geometry = Geometry.join([parcel.geometry for parcel in parcels]).take(order)
        numbers = np.concatenate([parcel.values for parcel in parcels])[order]
        if self.weighs:
            # Shapes of one value are measured as a union, whose last bit may differ. An empty shape of
            # another value makes this chunk weigh its shapes one by one, as the whole grid does.
            geometry = geometry._replace(
                shape_ends=np.append(geometry.shape_ends, len(geometry.polygon_ends))
            )
            numbers = np.append(numbers, not numbers.any())
        values = Values(numbers, len(numbers))
        try:
            return self.burn.onto_fill(Source(geometry, {})._batch(self.rule), values, self.grid)
        except ShapeError as error:
            raise ShapeError(int(positions[order[error.index]]), error.reason) from None


def _worth_sharing(geometry: Geometry, members: Sequence[Indices]) -> NDArray[np.bool_]:
    count = len(geometry.shape_ends)
    points = np.bincount(geometry.ring_owners(), sizes_of(geometry.ring_ends), count)
    copies = np.bincount(np.concatenate(members), minlength=count) - 1
    return (points >= _LEAST_SHARED_POINTS) & (points * copies >= _LEAST_SAVED_POINTS)


def rasterize(
    shapes: Any,
    out_shape: Sequence[int],
    *,
    chunks: Any = 4096,
    transform: Any = None,
    bounds: Sequence[float] | None = None,
    window: Any = None,
    values: ArrayLike = 1,
    pixels: Pixels = "center",
    rule: Rule | None = None,
    merge: Merge = "replace",
    dtype: DTypeLike | None = None,
    fill: float = 0,
    threads: int | None = 1,
) -> dask.array.Array:
    """`spanfill.rasterize`, lazily. Each chunk gets only the shapes near it, and equals that crop.

    `chunks` is anything that Dask takes, such as 4096, (1024, 2048) or "auto". `threads` is for each
    chunk; Dask already runs chunks side by side. Shapes and values are checked now, not on the workers.
    """
    grid = make_grid(out_shape, transform, bounds, window)
    rule_code(rule)
    source = as_source(shapes)
    geometry, numbers = source._geometry, source._values(values)
    burn = Burn.checked(numbers, pixels, merge, fill, dtype, threads)
    chunks = dask.array.core.normalize_chunks(chunks, grid.shape, dtype=burn.dtype)
    rows, columns = list(accumulate(chunks[0], initial=grid.y)), list(accumulate(chunks[1], initial=grid.x))
    members = shapes_by_chunk(geometry, grid, rows, columns, margin=1 if pixels == "coco" else 0)
    shared = _worth_sharing(geometry, members)
    weighs = (pixels, merge) == ("fraction", "replace") and bool(
        (numbers.array[1:] != numbers.array[:1]).any()
    )

    token = tokenize(tuple(geometry), numbers.array, tuple(burn), rule, tuple(grid), chunks)
    name, shape_name = f"rasterize-{token}", f"shape-{token}"
    graph: dict[Any, Any] = {
        (shape_name, int(shape)): _Parcel(geometry, numbers, np.array([shape]))
        for shape in np.flatnonzero(shared)
    }
    nothing = _Parcel(geometry, numbers, np.empty(0, np.intp))
    windows = product(enumerate(pairwise(rows)), enumerate(pairwise(columns)))
    for ((row, (top, bottom)), (column, (left, right))), near in zip(windows, members, strict=True):
        own = near[~shared[near]]
        chunk_grid = Grid(left, top, right - left, bottom - top, grid.transform)
        task = _Chunk(
            burn, rule, chunk_grid, _Parcel(geometry, numbers, own) if len(own) else nothing, weighs
        )
        graph[name, row, column] = (task, *((shape_name, int(shape)) for shape in near[shared[near]]))
    return dask.array.Array(graph, name, chunks, meta=np.empty((0, 0), burn.dtype))

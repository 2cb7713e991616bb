"""Which shapes reach which chunks of a grid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._geometry import Geometry, Indices, members_of, sizes_of
from ._grid import Grid, Transform


def _pixel_coordinates(
    points: NDArray[np.float64], t: Transform
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Rounded step by step as in C, so that both agree on the side of a border where a vertex lies."""
    with np.errstate(over="ignore", invalid="ignore"):
        x, y = points[:, 0] - t.origin_x, points[:, 1] - t.origin_y
        return t.xx * x + t.xy * y + t.dx, t.yx * x + t.yy * y + t.dy


def _chunks_along(
    coordinates: NDArray[np.float64], ring_starts: Indices, borders: Sequence[int], margin: float
) -> tuple[Indices, Indices]:
    """For each ring, the first chunk that it reaches along one axis, and how many."""
    low = np.nan_to_num(np.minimum.reduceat(coordinates, ring_starts), nan=-np.inf) - margin
    high = np.nan_to_num(np.maximum.reduceat(coordinates, ring_starts), nan=np.inf) + margin
    first = np.searchsorted(borders[1:], low, side="right")
    return first, np.maximum(np.searchsorted(borders[:-1], high, side="left") - first, 0)


def shapes_by_chunk(
    geometry: Geometry, grid: Grid, row_borders: Sequence[int], column_borders: Sequence[int], margin: float
) -> list[Indices]:
    """For each chunk, row by row, the shapes with a ring whose box comes within `margin` pixels of it.

    Going by rings keeps a country with islands out of the ocean between them.
    """
    across = len(column_borders) - 1
    sizes = sizes_of(geometry.ring_ends)
    starts, owners = (geometry.ring_ends - sizes)[sizes > 0], geometry.ring_owners()[sizes > 0]
    x, y = _pixel_coordinates(geometry.points, grid.transform or Transform())
    first_column, columns = _chunks_along(x, starts, column_borders, margin)
    first_row, rows = _chunks_along(y, starts, row_borders, margin)

    # Each ring makes a run of chunks in each row that it reaches.
    run_starts = members_of(first_row, rows) * across + np.repeat(first_column, rows)
    chunks = members_of(run_starts, np.repeat(columns, rows))
    count = max(len(geometry.shape_ends), 1)
    chunks, shapes = np.divmod(np.unique(chunks * count + np.repeat(owners, rows * columns)), count)
    return np.split(shapes, np.searchsorted(chunks, np.arange(1, across * (len(row_borders) - 1))))

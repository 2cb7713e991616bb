"""Batches of shapes as flat arrays: the form that crosses into C, and between processes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def sizes_of(ends: Indices) -> Indices:
    return np.diff(ends, prepend=0)


def ends_of(sizes: NDArray[Any]) -> Indices:
    return np.cumsum(sizes, dtype=np.intp)


def owners_of(ends: Indices) -> Indices:
    """For each member, the group that holds it."""
    return np.repeat(np.arange(len(ends)), sizes_of(ends))


def members_of(starts: Indices, sizes: Indices) -> Indices:
    """The ranges that begin at `starts`, one after another."""
    members: Indices = np.repeat(starts + sizes - ends_of(sizes), sizes) + np.arange(sizes.sum())
    return members


def _take_groups(ends: Indices, groups: Indices) -> tuple[Indices, Indices]:
    """The chosen groups' new ends, and their members."""
    starts = np.where(groups > 0, ends[groups - 1], 0)
    sizes = ends[groups] - starts
    return ends_of(sizes), members_of(starts, sizes)


class Geometry(NamedTuple):
    """Points, grouped into rings, grouped into polygons, grouped into shapes."""

    points: NDArray[np.float64]
    ring_ends: Indices
    polygon_ends: Indices
    shape_ends: Indices

    @classmethod
    def from_bytes(cls, points: bytes, *ends: bytes) -> "Geometry":
        return cls(np.frombuffer(points).reshape(-1, 2), *(np.frombuffer(level, np.intp) for level in ends))

    @classmethod
    def join(cls, batches: Sequence["Geometry"]) -> "Geometry":
        if len(batches) == 1:
            return batches[0]
        points, *levels = zip(*batches, strict=True)
        ends = (ends_of(np.concatenate([sizes_of(part) for part in level])) for level in levels)
        return cls(np.concatenate(points), *ends)

    def take(self, shapes: Indices) -> "Geometry":
        shape_ends, polygons = _take_groups(self.shape_ends, shapes)
        polygon_ends, rings = _take_groups(self.polygon_ends, polygons)
        ring_ends, points = _take_groups(self.ring_ends, rings)
        return Geometry(self.points.take(points, axis=0), ring_ends, polygon_ends, shape_ends)

    def ring_owners(self) -> Indices:
        """For each ring, its shape."""
        return owners_of(self.shape_ends)[owners_of(self.polygon_ends)]

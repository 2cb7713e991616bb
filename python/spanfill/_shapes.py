"""Shapes that are converted and indexed once."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._convert import convert
from ._errors import choose
from ._geometry import Geometry
from ._values import Values

Rule = Literal["evenodd", "nonzero"]


def rule_code(rule: Rule | None) -> int:
    return -1 if rule is None else choose("rule", rule, ("evenodd", "nonzero"))


class Source:
    """The shapes of one call, with any values that came paired with them."""

    def __init__(self, geometry: Geometry, paired: dict[int, Any]) -> None:
        self._geometry = geometry
        self._paired = paired

    def __len__(self) -> int:
        return len(self._geometry.shape_ends)

    def _batch(self, rule: Rule | None) -> _core.Batch:
        return _core.Batch(*self._geometry, rule_code(rule), False)

    def _values(self, values: ArrayLike) -> Values:
        return Values(values, len(self), self._paired)


class Shapes(Source):
    """Shapes converted and indexed once, so that a window costs only what lies near it.

    It takes what `rasterize` does, keeps the values of (shape, value) pairs, and can stand for the shapes
    in every call. It holds its own copy of the coordinates, may be shared between threads, and can be
    pickled.
    """

    def __init__(self, shapes: Any) -> None:
        source = as_source(shapes)
        self.__setstate__((source._geometry, source._paired))

    def __getstate__(self) -> tuple[Geometry, dict[int, Any]]:
        return self._geometry, self._paired

    def __setstate__(self, state: tuple[Geometry, dict[int, Any]]) -> None:
        super().__init__(*state)
        self._batches: dict[int, _core.Batch] = {}
        self._last_values: tuple[ArrayLike, Values] | None = None
        self._batch(None)

    def __repr__(self) -> str:
        return f"<spanfill.Shapes: {len(self)} shapes, {len(self._geometry.points)} vertices>"

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """(xmin, ymin, xmax, ymax) of all the shapes; NaN if they have no vertex."""
        points = self._geometry.points if len(self._geometry.points) else np.full((1, 2), np.nan)
        xmin, ymin, xmax, ymax = map(float, (*points.min(axis=0), *points.max(axis=0)))
        return xmin, ymin, xmax, ymax

    def _batch(self, rule: Rule | None) -> _core.Batch:
        code = rule_code(rule)
        if code not in self._batches:
            self._batches[code] = _core.Batch(*self._geometry, code, True)
        return self._batches[code]

    def _values(self, values: ArrayLike) -> Values:
        if not isinstance(values, (int, float)):  # An array may have changed since the last call.
            return super()._values(values)
        last = self._last_values
        if last is None or last[0] != values:
            last = self._last_values = (values, super()._values(values))
        return last[1]


def as_source(shapes: Any) -> Source:
    return shapes if isinstance(shapes, Source) else Source(*convert(shapes))

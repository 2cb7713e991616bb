"""The values that shapes burn, and the types that can hold them."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ShapeError

# In the order of spf_format, after SPF_RGBA8.
NATIVE_DTYPES = tuple(map(np.dtype, ("uint8", "uint16", "uint32", "int32", "float32", "float64")))
EXACT_INTEGERS = 2**53


def holds(dtype: "np.dtype[Any]", numbers: NDArray[Any]) -> NDArray[np.bool_]:
    """Which numbers fit. Floats may round them, but not to infinity."""
    if dtype.kind == "f":
        fits = ~np.isfinite(numbers) | (np.abs(numbers) <= np.finfo(dtype).max)
    else:
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        low, high = max(low, -EXACT_INTEGERS), min(high, EXACT_INTEGERS)
        fits = (numbers >= low) & (numbers <= high) & (np.floor(numbers) == numbers)
    return np.asarray(fits)


def _smallest_dtype(numbers: NDArray[np.float64]) -> "np.dtype[Any]":
    """The first native type that holds all the numbers exactly."""
    with np.errstate(invalid="ignore", over="ignore"):
        return next(
            dtype
            for dtype in NATIVE_DTYPES
            if ((numbers.astype(dtype) == numbers) | (np.isnan(numbers) & (dtype.kind == "f"))).all()
        )


def _as_doubles(values: ArrayLike) -> NDArray[np.float64]:
    given = np.asarray(values)
    if given.dtype.kind == "O":
        given = np.array([float(n) if isinstance(n, (Decimal, Fraction)) else n for n in given.flat]).reshape(
            given.shape
        )
    if given.dtype.kind not in "biuf":
        raise ValueError(f"values must be numbers, not {given.dtype}; number any classes first")
    if given.dtype.kind in "iu" and given.dtype.itemsize == 8:
        too_large = np.flatnonzero((given > EXACT_INTEGERS) | (given < -EXACT_INTEGERS))
        if too_large.size:
            reason = "its value is beyond 2**53 and would be rounded; burn positions, and look the values up"
            raise ShapeError(int(too_large[0]), reason)
    return given.astype(np.float64)


class Values:
    """A number for each of `count` shapes. What it learns of them it keeps, so that windows stay cheap."""

    def __init__(self, values: ArrayLike, count: int, paired: dict[int, Any] | None = None) -> None:
        array = _as_doubles(values)
        if array.ndim and array.shape != (count,):
            raise ValueError(f"values has shape {array.shape}, but there are {count} shapes")
        self.array = array if array.ndim else np.full(count, array)
        if paired:
            positions = np.fromiter(paired, np.intp, len(paired))
            try:
                self.array[positions] = _as_doubles(list(paired.values()))
            except ShapeError as error:
                raise ShapeError(int(positions[error.index]), error.reason) from None
        self._fitting: set[np.dtype[Any]] = set()
        self._smallest: dict[tuple[str, bool], np.dtype[Any]] = {}

    def smallest_dtype(self, fill: float, *, add: bool) -> "np.dtype[Any]":
        """The first native type that holds every value that can arise."""
        key = (repr(fill), add)
        if key not in self._smallest:
            sums = [self.array[self.array < 0].sum(), self.array[self.array > 0].sum()] if add else []
            dtype = _smallest_dtype(np.concatenate([self.array, np.add([0, *sums], fill)]))
            self._smallest[key] = np.dtype("float64") if add and dtype.kind == "f" else dtype
        return self._smallest[key]

    def check_fit(self, dtype: "np.dtype[Any]") -> None:
        if dtype not in self._fitting:
            misfits = np.flatnonzero(~holds(dtype, self.array))
            if misfits.size:
                raise ShapeError(
                    int(misfits[0]), f"{dtype} cannot hold its value {self.array[misfits[0]]:.15g}"
                )
            self._fitting.add(dtype)

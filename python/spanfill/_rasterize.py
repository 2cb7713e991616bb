"""Shapes to arrays of numbers."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._errors import choose
from ._grid import Grid, make_grid
from ._shapes import Rule, as_source
from ._values import EXACT_INTEGERS, NATIVE_DTYPES, Values, holds

Pixels = Literal["center", "touched", "inside", "fraction", "coco"]
Merge = Literal["replace", "add", "max", "min"]
_PIXELS, _MERGES = get_args(Pixels), get_args(Merge)


class Burn(NamedTuple):
    """Checked settings, which serve for any window and any subset of the shapes."""

    pixels: Pixels
    merge: Merge
    fill: float
    dtype: "np.dtype[Any]"
    threads: int | None

    @classmethod
    def checked(
        cls,
        values: Values,
        pixels: Pixels,
        merge: Merge,
        fill: float,
        dtype: DTypeLike | None,
        threads: int | None,
    ) -> "Burn":
        choose("pixels", pixels, _PIXELS)
        choose("merge", merge, _MERGES)
        if isinstance(fill, (int, np.integer)) and abs(int(fill)) > EXACT_INTEGERS:
            raise ValueError(f"the fill value {fill} is beyond 2**53 and would be rounded; put it in `out`")
        fill = float(fill)
        if dtype is None and pixels != "fraction":
            return cls(pixels, merge, fill, values.smallest_dtype(fill, add=merge == "add"), threads)
        chosen = np.dtype("float32" if dtype is None else dtype)
        if chosen.kind not in "biu" and chosen.char not in "fd":
            raise ValueError(f"dtype must be bool, an integer type, float32 or float64, not {chosen}")
        values.check_fit(chosen)
        if fill != 0 and not holds(chosen, np.array(fill, np.float64)):
            raise ValueError(f"{chosen} cannot hold the fill value {fill:.15g}")
        return cls(pixels, merge, fill, chosen, threads)

    def onto_fill(self, batch: _core.Batch, values: Values, grid: Grid) -> NDArray[Any]:
        carrier = self.dtype
        if carrier not in NATIVE_DTYPES:
            exact = values.smallest_dtype(self.fill, add=self.merge == "add")
            carrier = np.dtype("float64") if self.pixels == "fraction" else exact
        # Zeros cost nothing until they are written.
        image = np.zeros(grid.shape, carrier) if self.fill == 0 else np.full(grid.shape, self.fill, carrier)
        fill_is_nodata = math.isnan(self.fill) or (self.pixels == "fraction" and self.fill != 0)
        self._run(batch, values, grid, image, fill_is_nodata)
        return self._to_dtype(image)

    def onto(self, batch: _core.Batch, values: Values, grid: Grid, out: NDArray[Any]) -> None:
        """Where `out` is NaN it has no data, so sums and fractions start from 0 there."""
        blends = out.dtype.kind == "f" and (self.merge == "add" or self.pixels == "fraction")
        if blends and (absent := np.isnan(out)).any():
            alone = self._replace(fill=math.nan).onto_fill(batch, values, grid)
            self._over(batch, values, grid, out)
            np.copyto(out, alone, where=absent)
        else:
            self._over(batch, values, grid, out)

    def _over(self, batch: _core.Batch, values: Values, grid: Grid, out: NDArray[Any]) -> None:
        native = out.dtype in NATIVE_DTYPES
        may_overflow = self.merge == "add" and out.dtype.kind != "f"
        may_refuse = self.pixels not in ("center", "coco") and batch.may_pass_crossing_limit()
        if native and out.flags.c_contiguous and out.flags.aligned and not (may_overflow or may_refuse):
            self._run(batch, values, grid, out, False)
            return
        # A copy, so that an error leaves `out` as it was.
        before = out.astype(out.dtype if native else np.float64, order="C")
        image = before if native else before.copy()
        self._run(batch, values, grid, image, False)
        if native:
            out[...] = image
        else:  # Untouched 64-bit integers must not pass through doubles.
            changed = image != before
            out[changed] = self._to_dtype(image[changed])

    def _run(self, batch: _core.Batch, values: Values, grid: Grid, image: NDArray[Any], nodata: bool) -> None:
        codes = _PIXELS.index(self.pixels), _MERGES.index(self.merge)
        _core.burn(batch, image, grid.x, grid.y, grid.transform, values.array, *codes, nodata, self.threads)

    def _to_dtype(self, image: NDArray[Any]) -> NDArray[Any]:
        if image.dtype == self.dtype:
            return image
        if self.pixels == "fraction" and self.dtype.kind != "f":
            np.rint(image, out=image)
        if self.merge == "add" and image.size:
            extremes = np.array([image.min(), image.max()], np.float64)
            if not holds(self.dtype, extremes).all():
                raise ValueError(
                    f"{self.dtype} cannot hold sums from {extremes[0]:.15g} to {extremes[1]:.15g}"
                )
        return image.astype(self.dtype)


def _check_out(out: NDArray[Any], grid: Grid, dtype: DTypeLike | None) -> None:
    if out.shape != grid.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {grid.shape}")
    if dtype is not None and np.dtype(dtype) != out.dtype:
        raise ValueError(f"out has dtype {out.dtype}, but dtype is {np.dtype(dtype)}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def rasterize(
    shapes: Any,
    out_shape: Sequence[int] | None = None,
    *,
    transform: Any = None,
    bounds: Sequence[float] | None = None,
    window: Any = None,
    values: ArrayLike = 1,
    pixels: Pixels = "center",
    rule: Rule | None = None,
    merge: Merge = "replace",
    dtype: DTypeLike | None = None,
    fill: float = 0,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    all_touched: bool = False,
    default_value: float | None = None,
    merge_alg: Any = None,
) -> NDArray[Any]:
    """Burn shapes, in order, into an array.

    Args:
        shapes: Shapely geometries, objects with `__geo_interface__`, GeoJSON dicts, WKT strings or (N, 2)
            arrays, or (shape, value) pairs; or a GeoSeries, or `Shapes`. Invalid polygons are fine.
            None keeps its place and burns nothing. Points and lines are skipped, with a warning.
        out_shape: (rows, columns) of the whole grid. It may be left out if `out` is the whole grid.
        transform: From pixels to the shapes' coordinates: rasterio's `Affine`, or its six numbers.
        bounds: Instead, the (xmin, ymin, xmax, ymax) that the grid covers, north up. With neither, the
            coordinates are pixels.
        window: (x, y, width, height), or rasterio's `Window`. The result is that crop, bit for bit.
        values: One number, or one for each shape. A pair's own value comes first.
        pixels: Which pixels a shape claims: those whose "center" it holds, those it has "touched" with
            some area, those wholly "inside" it, each by the "fraction" covered, or pycocotools' ("coco").
        rule: By default a polygon's rings combine by even-odd, and a shape's polygons are united.
            "evenodd" or "nonzero" applies that rule to all of a shape's rings instead.
        merge: How shapes combine. Under "replace", fractions weigh each value by its visible area.
            "max" and "min" ignore the background.
        dtype: By default the smallest that holds every value that can arise; float32 for fractions.
        fill: The value where no shape reaches. Sums of whole pixels start from it, unless it is NaN;
            fractions start from 0.
        out: An array of the result's shape to burn over, in place of `fill`.
        threads: By default all cores for a large job, and one for a small job.
        all_touched: Rasterio's spelling of `pixels="touched"`.
        default_value: Rasterio's spelling of `values`.
        merge_alg: Rasterio's spelling of `merge`.

    Raises:
        ShapeError: A shape is malformed, or the dtype cannot hold its value.
        ValueError: Another argument is wrong. After either error, `out` is as it was.
    """
    if all_touched:
        if pixels not in ("center", "touched"):
            raise ValueError(f"all_touched contradicts pixels={pixels!r}")
        pixels = "touched"
    if merge_alg is not None:
        merge = getattr(merge_alg, "name", merge_alg)
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out_shape is None and out is not None and window is None:
        out_shape = out.shape
    grid = make_grid(out_shape, transform, bounds, window)
    if out is not None:
        _check_out(out, grid, dtype)
        dtype, fill = out.dtype, 0

    source = as_source(shapes)
    numbers = source._values(values if default_value is None else default_value)
    burn = Burn.checked(numbers, pixels, merge, fill, dtype, threads)
    if out is None:
        return burn.onto_fill(source._batch(rule), numbers, grid)
    burn.onto(source._batch(rule), numbers, grid, out)
    return out

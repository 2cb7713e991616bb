"""Mask making against rasterio, rusterize, exactextract and pycocotools.

Each row first checks that both sides made the same mask, give or take ties. A peer or a file of real data
that is missing skips its row. Name jobs on the command line to run only those.
"""

import importlib.util
import json
import os
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio.features
import rasterio.windows
import shapely
import spanfill
from rasterio.transform import from_bounds

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("SPANFILL_SHARED", ROOT.parent / "shared")) / "data"
WORLD, WORLD_SHAPE = (-180, -90, 180, 90), (10800, 21600)
CITY, CITY_SHAPE = (500000, 4000000, 504096, 4004096), (4096, 4096)


class Missing(Exception):
    """Something that a row needs is not here."""


def data_file(name: str) -> Path:
    if not (DATA / name).exists():
        raise Missing(DATA / name)
    return DATA / name


def peer(name: str) -> Any:
    if not importlib.util.find_spec(name.partition(".")[0]):
        raise Missing(name)
    return importlib.import_module(name)


def least_time(job: Callable[[], Any], seconds: float = 2) -> tuple[float, Any]:
    """The least of as many runs as start within `seconds`, and the result."""
    least, deadline = float("inf"), time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline:
        result = job()
        least = min(least, time.perf_counter() - start)
    return least, result


def report(job: str, ours: float, name: str, theirs: float, target: float | None = None) -> None:
    verdict = (
        "" if target is None else f"  target {target:g}x: {'met' if theirs / ours >= target else 'MISSED'}"
    )
    print(f"{job:<20}{ours * 1e3:9.3f} ms   {name:<24}{theirs * 1e3:10.3f} ms {theirs / ours:7.1f}x{verdict}")


def require_same(ours: Any, theirs: Any) -> None:
    different = np.mean(np.abs(np.subtract(ours, theirs, dtype=np.float32)) > 1e-4)
    if different > 1e-4 or not np.any(ours):
        sys.exit(f"the masks are empty, or differ in {different:.2%} of their pixels")


def make_buildings(count: int = 100_000) -> list[shapely.Polygon]:
    """Turned rectangles and L shapes, 4 to 12 pixels a side."""
    rng = np.random.default_rng(1)
    outlines = [np.array([0, 1, 1 + 1j, 1j]), np.array([0, 1, 1 + 0.5j, 0.5 + 0.5j, 0.5 + 1j, 1j])]
    buildings: list[shapely.Polygon] = []
    for outline in outlines:
        width, depth = rng.uniform(4, 12, (2, count // 2, 1))
        x, y, turn = rng.uniform(0, 4096, (3, count // 2, 1))
        corners = (outline.real * width + 1j * outline.imag * depth) * np.exp(1j * turn)
        buildings += list(
            shapely.polygons(np.stack([corners.real + x + CITY[0], corners.imag + y + CITY[1]], axis=-1))
        )
    return [buildings[i] for i in rng.permutation(count)]


def buildings() -> None:
    shapes, transform = make_buildings(), from_bounds(*CITY, *CITY_SHAPE)
    ours, mask = least_time(lambda: spanfill.rasterize(shapes, CITY_SHAPE, transform=transform))
    theirs, other = least_time(
        lambda: rasterio.features.rasterize(shapes, CITY_SHAPE, transform=transform, dtype="uint8")
    )
    require_same(mask, other)
    report("100,000 buildings", ours, "rasterio", theirs, 10)
    rusterize = peer("rusterize").rusterize
    options = {"out_shape": CITY_SHAPE, "extent": CITY, "burn": 1, "background": 0, "dtype": "uint8"}
    theirs, other = least_time(lambda: rusterize(shapes, encoding="numpy", **options))
    require_same(mask, other[0])
    report("100,000 buildings", ours, "rusterize", theirs, 1)


def fractions() -> None:
    """exactextract gives each feature's fractions. Adding them up is left out of its time."""
    exactextract, shapes = peer("exactextract"), make_buildings()
    frame = peer("geopandas").GeoDataFrame(geometry=shapes, crs="EPSG:32616")
    raster = peer("exactextract.raster").NumPyRasterSource(np.ones(CITY_SHAPE, np.uint8), *CITY)
    theirs, table = least_time(
        lambda: exactextract.exact_extract(raster, frame, ["cell_id", "coverage"], output="pandas"), 10
    )
    total = np.bincount(np.concatenate(table.cell_id), np.concatenate(table.coverage), raster.mat.size)
    burn = partial(spanfill.rasterize, shapes, CITY_SHAPE, bounds=CITY, pixels="fraction")
    ours, mask = least_time(partial(burn, merge="add"))
    require_same(mask.ravel(), total)
    report("fractions, summed", ours, "exactextract", theirs, 20)
    report("fractions, united", least_time(burn)[0], "exactextract", theirs, 20)
    report(
        "fractions, by value",
        least_time(partial(burn, values=np.arange(len(shapes))))[0],
        "exactextract",
        theirs,
    )


def coco() -> None:
    reference = peer("pycocotools.coco").COCO()
    data = json.loads(data_file("coco_instances.json").read_text())
    reference.imgs = {image["id"]: image for image in data["images"]}
    jobs = [(ann, reference.imgs[ann["image_id"]]) for ann in data["annotations"]]

    def our_masks() -> None:
        for ann, image in jobs:
            spanfill.coco.ann_to_mask(ann, image["height"], image["width"])

    def their_masks() -> None:
        for ann, _ in jobs:
            reference.annToMask(ann)

    warnings.filterwarnings("ignore", "__array__ implementation")
    for ann, image in jobs:
        if not np.array_equal(
            spanfill.coco.ann_to_mask(ann, image["height"], image["width"]), reference.annToMask(ann)
        ):
            sys.exit(f"the masks of annotation {ann['id']} differ")
    ours, theirs = least_time(our_masks)[0], least_time(their_masks)[0]
    report("a COCO annotation", ours / len(jobs), "pycocotools", theirs / len(jobs), 5)


def tiles() -> None:
    """rasterio gets GeoJSON, its fastest input: all of it, and then just what an index finds."""
    found = json.loads(data_file("ne_50m_countries.geojson").read_text(encoding="utf-8"))["features"]
    pairs = [(feature["geometry"], i + 1) for i, feature in enumerate(found)]
    shapes = spanfill.Shapes(pairs)
    tree = shapely.STRtree([shapely.geometry.shape(geometry) for geometry, _ in pairs])
    transform = from_bounds(*WORLD, *WORLD_SHAPE[::-1])
    corners = np.random.default_rng(1).integers(0, np.subtract(WORLD_SHAPE, 256), (40, 2)).tolist()
    windows = [rasterio.windows.Window(x, y, 256, 256) for y, x in corners]

    def their_tile(window: Any, indexed: bool) -> Any:
        near = pairs
        if indexed:
            near = [
                pairs[i] for i in sorted(tree.query(shapely.box(*rasterio.windows.bounds(window, transform))))
            ]
        place = rasterio.windows.transform(window, transform)
        return rasterio.features.rasterize(near, (256, 256), transform=place, dtype="uint8")

    ours, masks = least_time(
        lambda: [spanfill.rasterize(shapes, WORLD_SHAPE, transform=transform, window=w) for w in windows]
    )
    theirs, others = least_time(lambda: [their_tile(window, False) for window in windows])
    require_same(masks, others)
    report("a 256x256 tile", ours / len(windows), "rasterio", theirs / len(windows), 50)
    theirs, others = least_time(lambda: [their_tile(window, True) for window in windows])
    require_same(masks, others)
    report("a 256x256 tile", ours / len(windows), "rasterio and an STRtree", theirs / len(windows))


def main() -> None:
    jobs = {job.__name__: job for job in (buildings, fractions, coco, tiles)}
    for name in sys.argv[1:] or jobs:
        try:
            jobs[name]()
        except Missing as missing:
            print(f"{name}: skipped, as there is no {missing}")


if __name__ == "__main__":
    main()

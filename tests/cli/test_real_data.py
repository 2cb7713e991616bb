"""Real files, against GDAL, GEOS and pycocotools."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
import rasterio.features
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw
from pycocotools.coco import COCO
from rasterio.transform import from_bounds

WORLD = (-180, -90, 180, 90)
STATES = (-125, 24, -66, 50)


def geometries(path):
    features = json.loads(path.read_text())["features"]
    return [shapely.from_geojson(json.dumps(one["geometry"])) for one in features]


def grid(bounds, width, height):
    return ("--bounds", ",".join(map(str, bounds)), "--size", f"{width}x{height}")


def assert_equals_gdal_but_for_ties(ours, shapes, transform, values=None):
    numbered = zip(shapes, values or range(1, len(shapes) + 1), strict=True)
    areas = [(one, value) for one, value in numbered if shapely.get_dimensions(one) == 2 and not one.is_empty]
    theirs = rasterio.features.rasterize(areas, ours.shape, transform=transform, dtype="int32")
    assert theirs.any()
    for row, column in np.argwhere(ours != theirs):
        centre = shapely.Point(rasterio.transform.xy(transform, row, column))
        disputed = [one for one, value in areas if value in (ours[row, column], theirs[row, column])]
        assert shapely.distance(shapely.boundary(disputed), centre).min() < 2**-20 * abs(transform.a)


@pytest.mark.parametrize(
    ("name", "bounds"), [("ne_110m_countries", WORLD), ("ne_50m_countries", WORLD), ("us_counties", STATES)]
)
def test_maps_equal_gdal(mask, shared, name, bounds):
    path = shared(f"data/{name}.geojson")
    ours = mask(path, *grid(bounds, 1440, 720), "--index", "--antimeridian", "straight")
    assert_equals_gdal_but_for_ties(ours, geometries(path), from_bounds(*bounds, 1440, 720))


@pytest.mark.parametrize("name", ["qupath_annotations", "qupath_cells"])
def test_qupath_equals_gdal(mask, shared, name):
    path = shared(f"data/{name}.geojson")
    ours = mask(path, "--size", "1024x1024", "--index")
    assert_equals_gdal_but_for_ties(ours, geometries(path), rasterio.Affine.identity())


def test_spacenet_equals_gdal(cli, shared, tmp_path):
    path = shared("data/spacenet_buildings.csv")
    cli(
        "mask",
        path,
        "--geometry",
        "PolygonWKT_Pix",
        "--size",
        "650x650",
        "--index",
        "--to",
        "npy",
        "-o",
        "m/",
    )
    rows = list(csv.DictReader(path.read_text().splitlines()))
    for image in {row["ImageId"] for row in rows}:
        shapes = [shapely.from_wkt(row["PolygonWKT_Pix"]) for row in rows if row["ImageId"] == image]
        ours = np.load(tmp_path / f"m/{image}.npy")
        if shapes[0].is_empty:
            assert not ours.any()
        else:
            assert_equals_gdal_but_for_ties(ours, shapes, rasterio.Affine.identity())


def test_buildings_lie_on_their_tile(cli, shared, tmp_path):
    path, tile = shared("data/buildings_utm.geojson"), shared("data/buildings_utm.tif")
    cli("mask", path, "--like", tile, "--index", "-o", "out.tif")
    with rasterio.open(tile) as source, rasterio.open(tmp_path / "out.tif") as ours:
        assert (ours.crs, ours.transform, ours.shape) == (source.crs, source.transform, source.shape)
        assert_equals_gdal_but_for_ties(ours.read(1), geometries(path), source.transform)


def test_the_shapefile(cli, legend, shared, tmp_path):
    cli(
        "mask",
        shared("data/naturalearth_lowres.shp"),
        *grid(WORLD, 720, 360),
        "--field",
        "name",
        "-o",
        "a.tif",
    )
    labels = legend("a.tif.legend.json")
    assert len(labels) == 177
    places = {
        "Côte d'Ivoire": (-5.5, 7.5),
        "Lesotho": (28.2, -29.6),
        "South Africa": (24, -30),
        "Japan": (138, 36),
    }
    with rasterio.open(tmp_path / "a.tif") as raster:
        assert raster.crs.to_epsg() == 4326
        assert [value for (value,) in raster.sample(places.values())] == [labels[name] for name in places]


def unwrapped(outline):
    """The ring with no jump, closed through the south pole if it goes round it."""
    x, y = shapely.get_coordinates(outline).T
    x = np.unwrap(x, period=360)
    detour = [(x[-1], -90), (x[0], -90)] if abs(x[-1] - x[0]) > 180 else []
    return shapely.Polygon([*zip(x, y, strict=True), *detour])


def test_wrapped_countries_equal_gdal_on_three_turns_of_the_globe(mask, refused, shared):
    path = shared("data/ne_50m_countries.geojson")
    message = refused("mask", path, *grid(WORLD, 719, 359))
    assert all(name in message for name in ("Russia", "Fiji", "Antarctica"))
    rings = shapely.get_rings(shapely.get_parts(geometries(path)))
    turns = rasterio.features.rasterize(
        [unwrapped(one) for one in rings],
        (359, 3 * 719),
        transform=from_bounds(-540, -90, 540, 90, 3 * 719, 359),
        merge_alg=rasterio.enums.MergeAlg.add,
    )
    ours = mask(path, *grid(WORLD, 719, 359), "--antimeridian", "wrap")
    assert ours[-8:].all()
    assert_array_equal(ours, sum(np.hsplit(turns, 3)) % 2)


def test_fractions_equal_geos_areas(mask, shared, write):
    countries = [one for one in geometries(shared("data/ne_110m_countries.geojson")) if one.is_valid]
    name = write("valid.wkt", "\n".join(shapely.to_wkt(countries, rounding_precision=-1)))
    ours = mask(name, *grid(WORLD, 72, 36), "--pixels", "fraction", "--merge", "add")
    west, north = np.meshgrid(np.arange(-180, 180, 5), np.arange(90, -90, -5))
    cells = shapely.box(west, north - 5, west + 5, north).ravel()
    country, cell = shapely.STRtree(cells).query(countries, "intersects")
    areas = shapely.area(shapely.intersection(np.array(countries)[country], cells[cell])) / 25
    assert_allclose(ours.ravel(), np.bincount(cell, areas, cells.size), atol=1e-5)


def test_the_counties_have_no_seams(render, shared):
    path = shared("data/us_counties.geojson")
    alpha = render(path, *grid(STATES, 590, 260), "--color-by", "name", "--antimeridian", "wrap")[..., 3]
    country = shapely.union_all(
        shapely.make_valid(geometries(path), method="structure", keep_collapsed=False)
    )
    shapely.prepare(country)
    west, north = np.meshgrid(-125 + np.arange(590) / 10, 50 - np.arange(260) / 10)
    inside = shapely.contains(country, shapely.box(west, north - 0.1, west + 0.1, north))
    assert inside.sum() > 75_000
    assert (alpha[inside] == 255).all()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_coco_equals_pycocotools(cli, shared, tmp_path):
    path = shared("data/coco_instances.json")
    cli("mask", path, "-o", "classes/")
    cli("mask", path, "--to", "json", "-o", "runs/")
    source, compared = COCO(path), 0
    for image in source.imgs.values():
        stem = Path(image["file_name"]).stem
        runs = {
            one["id"]: one for one in json.loads((tmp_path / f"runs/{stem}.json").read_text())["annotations"]
        }
        expected = np.zeros((image["height"], image["width"]), np.uint8)
        for one in sorted(source.imgToAnns[image["id"]], key=lambda one: -one["area"]):
            assert runs[one["id"]]["segmentation"]["counts"] == source.annToRLE(one)["counts"].decode()
            expected[source.annToMask(one) > 0] = one["category_id"]
            compared += 1
        with Image.open(tmp_path / f"classes/{stem}.png") as picture:
            assert np.array_equal(np.array(picture), expected)
    assert compared == 839


def test_labelme_instances_equal_gdal(mask, shared):
    path = shared("data/labelme_instances.json")
    shapes = json.loads(path.read_text())["shapes"]
    outlines = [shapely.Polygon(one["points"]) for one in shapes]
    values = {"chair": 1, "person": 2, "sofa": 3, "__ignore__": 255}
    labels = [values[one["label"]] for one in shapes]
    assert_equals_gdal_but_for_ties(mask(path), outlines, rasterio.Affine.identity(), labels)
    assert list(np.unique(mask(path, "--index"))) == [0, 1, 2, 3, 4, 5, 7, 255]


def test_labelme_primitives_are_near_pillow_s(mask, legend, shared):
    ours = mask(shared("data/labelme_primitives.json"))
    assert list(legend()) == ["circle", "octagon", "polygon", "rectangle"]
    assert (ours == 4).sum() == 100 * 100 + 151 * 102
    disc, radius = Image.new("1", (560, 450)), np.hypot(30, 41)
    ImageDraw.Draw(disc).ellipse([195 - radius, 84 - radius, 195 + radius, 84 + radius], 1)
    assert ((ours == 1) != np.array(disc)).sum() < 2 * np.pi * radius
    rows, columns = np.nonzero(ours == 2)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (417, 305, 516, 404)

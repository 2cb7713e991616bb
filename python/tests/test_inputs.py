"""Every form of shape gives the same pixels, and a bad one is named."""

import pickle
from decimal import Decimal
from types import MappingProxyType, SimpleNamespace

import geopandas
import numpy as np
import pytest
import shapely
import spanfill
from numpy.testing import assert_array_equal

RING = [(1, 1), (5, 1), (5, 3), (1, 3)]
POLYGON = shapely.Polygon(RING)
GEOJSON = {"type": "Polygon", "coordinates": [RING]}
FEATURE = {"type": "Feature", "properties": {}, "geometry": GEOJSON}
MASK = np.pad(np.ones((2, 4), np.uint8), 1)

FORMS = {
    "shapely": POLYGON,
    "shapely with z": shapely.force_3d(POLYGON, 9),
    "shapely collection": shapely.GeometryCollection([shapely.MultiPolygon([POLYGON]), shapely.Polygon()]),
    "geojson": GEOJSON,
    "geojson with z": {"type": "Polygon", "coordinates": [[[x, y, 4] for x, y in RING]]},
    "geojson of arrays": {"type": "MultiPolygon", "coordinates": np.array([[RING]])},
    "geojson collection": {"type": "GeometryCollection", "geometries": [GEOJSON]},
    "feature": FEATURE,
    "mapping": MappingProxyType(GEOJSON),
    "interface": SimpleNamespace(__geo_interface__=GEOJSON),
    "wkt": POLYGON.wkt,
    "loose wkt": " polygon z((1 1 0,5 1 0,5 3 0,1 3 0))\r\n",
    "doubles": np.array(RING, float),
    "doubles by column": np.asfortranarray(RING, float),
    "big-endian doubles": np.array(RING, ">f8"),
    "floats": np.array(RING, np.float32),
    "opencv contour": np.array(RING, np.int32)[:, None],
}


@pytest.mark.parametrize("shape", FORMS.values(), ids=FORMS)
def test_a_shape_alone_in_a_list_or_in_a_pair(shape):
    assert_array_equal(spanfill.rasterize(shape, MASK.shape), MASK, strict=True)
    assert_array_equal(spanfill.rasterize([shape], MASK.shape), MASK)
    assert_array_equal(spanfill.rasterize([(shape, 7)], MASK.shape), 7 * MASK)


@pytest.mark.parametrize(
    "make",
    [
        lambda: RING,
        lambda: [RING],
        lambda: (POLYGON, 1),
        lambda: [(POLYGON, Decimal(1))],
        lambda: iter([POLYGON]),
        lambda: zip([POLYGON], np.ones(1, np.int64), strict=True),
        lambda: np.array([RING]),
        lambda: np.array([POLYGON]),
        lambda: geopandas.GeoSeries([None, POLYGON], index=[9, 4]),
        lambda: geopandas.GeoSeries([POLYGON]).array,
        lambda: geopandas.GeoDataFrame({"a": [3], "outline": [POLYGON]}, geometry="outline"),
        lambda: {"type": "FeatureCollection", "features": [FEATURE, {**FEATURE, "geometry": None}]},
        lambda: spanfill.Shapes([POLYGON]),
    ],
)
def test_containers(make):
    assert_array_equal(spanfill.rasterize(make(), MASK.shape), MASK)


@pytest.mark.parametrize("nothing", [[], [None], [shapely.Polygon()], ["POLYGON EMPTY"], [np.empty((0, 2))]])
def test_nothing_burns_nothing(nothing):
    for shapes in (nothing, spanfill.Shapes(nothing)):
        assert_array_equal(spanfill.rasterize(shapes, (2, 2), fill=3), np.full((2, 2), 3))


def test_mixed_forms_keep_their_order(rng):
    corners = rng.integers(0, 30, (60, 2))
    holed = [shapely.box(x, y, x + 9, y + 9) - shapely.box(x + 2, y + 2, x + 5, y + 6) for x, y in corners]
    shapes = [shape | shapely.box(40, i, 42, i + 1) if i % 4 == 0 else shape for i, shape in enumerate(holed)]
    mixed = [(shape, shape.wkt, shape.__geo_interface__)[i % 3] for i, shape in enumerate(shapes)]
    y, x = np.mgrid[:60, :45] + 0.5
    expected = np.max([(i + 1) * shapely.contains_xy(shape, x, y) for i, shape in enumerate(shapes)], axis=0)
    for given in (shapes, mixed):
        assert_array_equal(spanfill.rasterize(given, (60, 45), values=range(1, 61)), expected)


def test_more_shapes_than_one_block():
    y, x = np.divmod(np.arange(3000), 60)
    mask = spanfill.rasterize(shapely.box(x, y, x + 1, y + 1), (50, 60), values=range(3000))
    assert_array_equal(mask.ravel(), range(3000))


def test_points_and_lines_keep_their_place_and_warn_once():
    shapes = [shapely.Point(1, 1), "LINESTRING (0 0, 5 5)", {"type": "Point", "coordinates": [2, 2]}, POLYGON]
    with pytest.warns(UserWarning, match="skipped 3") as caught:
        assert_array_equal(spanfill.rasterize(shapes, MASK.shape, values=[1, 2, 3, 4]), 4 * MASK)
    assert [warning.filename for warning in caught] == [__file__]


def endless():
    collection = {"type": "GeometryCollection", "geometries": []}
    collection["geometries"].append(collection)
    return collection


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (np.array([[0, 0], [np.nan, 1], [2, 2]]), "NaN or infinite"),
        (shapely.Polygon([(0, 0), (np.inf, 1), (2, 2)]), "NaN or infinite"),
        ("POLYGON ((0 0, 1 x))", "WKT, at character 18"),
        ("POLYGON ((0 0, 1 1, 1 0)) and more", "expected the end"),
        ({"type": "Polygon"}, 'no "coordinates"'),
        ({"coordinates": []}, 'no "type"'),
        ({"type": "Blob"}, "'Blob' is not a GeoJSON type"),
        ({"type": "Polygon", "coordinates": RING}, "expected a point"),
        ({"type": "Polygon", "coordinates": [[["1", "2"]]]}, "expected a coordinate"),
        ({"type": "Polygon", "coordinates": [[[10**400, 2]]]}, "fits a float"),
        (np.zeros((2, 9)), "a point has 9 numbers"),
        (POLYGON.wkb, "from_wkb"),
        (3.5, "not float"),
        ((POLYGON, "forest"), "'forest' is not a number"),
        ((POLYGON, 2**60 + 1), "would be rounded"),
        (endless(), "nested"),
    ],
)
def test_a_bad_shape_is_named(bad, reason):
    with pytest.raises(spanfill.ShapeError, match=f"^shape 2: .*{reason}") as caught:
        spanfill.rasterize([POLYGON, GEOJSON, bad, POLYGON], (4, 4))
    assert pickle.loads(pickle.dumps(caught.value)).index == 2


def test_shapes_copy_pickle_and_keep_their_values(tangles):
    pairs = list(zip(tangles, range(40), strict=True))
    expected = {rule: spanfill.rasterize(pairs, (70, 90), rule=rule) for rule in (None, "nonzero")}
    shapes = spanfill.Shapes(pairs)
    assert shapes.bounds == (*np.concatenate(tangles).min(axis=0), *np.concatenate(tangles).max(axis=0))
    for ring in tangles:
        ring[:] = 0
    for copy in (shapes, pickle.loads(pickle.dumps(shapes))):
        assert len(copy) == 40
        for rule, mask in expected.items():
            assert_array_equal(spanfill.rasterize(copy, (70, 90), rule=rule), mask)


def test_shapes_do_not_remember_old_values():
    shapes, values = spanfill.Shapes([POLYGON]), np.array([1])
    for value in (2, 300, 0.5, 2):
        assert_array_equal(spanfill.rasterize(shapes, MASK.shape, values=value), MASK * np.float64(value))
    for values[0] in (3, 4):
        assert_array_equal(spanfill.rasterize(shapes, MASK.shape, values=values), MASK * values[0])

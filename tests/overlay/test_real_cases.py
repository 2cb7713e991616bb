"""The overlay on other projects' hard cases and on real maps, with GEOS as the judge of validity."""

import json
import os

import numpy as np
import pytest
import shapely
from shapely.geometry import shape


def read_features(path):
    return json.loads(path.read_text())["features"]


def assert_valid(geometry, name):
    assert geometry.is_valid, f"{name}: {shapely.is_valid_reason(geometry)}"


def test_every_case_has_its_areas_and_relations(cli, shared, tmp_path):
    stride = max(1, round(1 / float(os.environ.get("SPANFILL_TEST_EFFORT", "1"))))
    for case in json.loads(shared("cases/overlay.json").read_text())[::stride]:
        (tmp_path / "a.wkt").write_text(case["a"])
        (tmp_path / "b.wkt").write_text(case["b"])
        inputs = ["a.wkt", "b.wkt", *(["--rule", case["rule"]] if "rule" in case else [])]
        for operation, area in case["area"].items():
            result = shapely.from_wkt(cli("overlay", operation, *inputs).stdout)
            assert_valid(result, case["name"])
            assert abs(result.area - area) <= case["tolerance"], (case["name"], operation)
        relations = json.loads(cli("relate", *inputs).stdout)
        for name in relations.keys() & case.keys():
            assert relations[name] == case[name], (case["name"], name)


def region_by_geos(feature):
    """Even-odd within each polygon, and their union."""
    parts = [shapely.make_valid(part) for part in shapely.get_parts(shape(feature["geometry"]))]
    pieces = shapely.get_parts(shapely.get_parts(parts))
    return shapely.union_all([piece for piece in pieces if piece.area > 0])


@pytest.fixture
def counties(shared):
    return shared("data/us_counties.geojson")


def test_repair_makes_every_county_valid(cli, counties, tmp_path):
    cli("overlay", "repair", counties, "-o", "out.geojson")
    before, after = read_features(counties), read_features(tmp_path / "out.geojson")
    assert sum(not shape(feature["geometry"]).is_valid for feature in before) == 39
    for old, new in zip(before, after, strict=True):
        assert (new["id"], new["properties"]) == (old["id"], old["properties"])
        assert_valid(shape(new["geometry"]), new["id"])
        assert shape(new["geometry"]).area == pytest.approx(region_by_geos(old).area, abs=1e-12), new["id"]


def test_the_union_of_the_counties_has_no_sliver(cli, counties):
    union = shapely.from_wkt(cli("overlay", "union", counties).stdout)
    assert_valid(union, "the union")
    features = read_features(counties)
    assert union.area == pytest.approx(
        shapely.union_all([region_by_geos(f) for f in features]).area, abs=1e-9
    )
    assert not shapely.get_num_interior_rings(shapely.get_parts(union)).any()


def test_locate_agrees_with_geos(cli, shared, tmp_path):
    path = shared("data/ne_110m_countries.geojson")
    points = np.random.default_rng(1).uniform([-180, -90], [180, 90], (20000, 2))
    np.savetxt(tmp_path / "points.csv", points, delimiter=",", header="lon,lat", comments="")
    cli("locate", path, "points.csv", "-o", "out.csv")
    expected = np.zeros(len(points))
    for position, feature in enumerate(read_features(path), 1):
        expected[shapely.contains_xy(shape(feature["geometry"]), points)] = position
    assert np.array_equal(np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)[:, 2], expected)

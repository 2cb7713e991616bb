"""COCO's masks and run lengths against pycocotools."""

import json

import numpy as np
import pytest
import spanfill
from numpy.testing import assert_array_equal
from pycocotools import mask as reference
from spanfill import coco

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")


def check(ann, height, width):
    coded = reference.frPyObjects(ann["segmentation"], height, width)
    rle = reference.merge(coded) if isinstance(coded, list) else coded
    mask = reference.decode(rle)
    assert coco.ann_to_rle(ann, height, width) == rle
    assert np.array_equal(coco.ann_to_mask(ann, height, width), mask)
    return rle, mask


def test_every_real_annotation(shared):
    data = json.loads(shared("data/coco_instances.json").read_text())
    sizes = {image["id"]: (image["height"], image["width"]) for image in data["images"]}
    for ann in data["annotations"]:
        check(ann, *sizes[ann["image_id"]])
    assert sum(isinstance(ann["segmentation"], list) for ann in data["annotations"]) == 830


def test_random_polygons_and_their_windows(rng):
    for _ in range(2000):
        height, width = rng.integers(1, 150, 2).tolist()
        spread, decimals = rng.choice([0.1, 0.5, 0.7, 10]), rng.integers(3)
        sizes = rng.integers(3, 9, rng.integers(1, 4))
        rings = [
            ((0.5 + rng.uniform(-spread, spread, (n, 2))) * (width, height)).round(decimals) for n in sizes
        ]
        _, mask = check({"segmentation": [ring.ravel().tolist() for ring in rings]}, height, width)
        x, y = rng.integers(width), rng.integers(height)
        window = (x, y, width - x, rng.integers(height - y) + 1)
        shape = {"type": "Polygon", "coordinates": rings}
        crop = spanfill.rasterize(shape, (height, width), window=window, pixels="coco")
        assert np.array_equal(crop, mask[y : y + window[3], x:])


def test_an_image_of_several_strips(rng):
    check({"segmentation": [rng.uniform(0, 3500, 24).tolist()]}, 3400, 3300)


@pytest.mark.parametrize("far", [1e9, 1e15, 1e300])
def test_far_vertices(far):
    below_diagonal = {"segmentation": [[-far, -far + 0.25 * (far < 1e16), far, far, -far, far]]}
    mask = coco.ann_to_mask(below_diagonal, 9, 9)
    assert_array_equal(mask | np.eye(9, dtype=np.uint8), np.tri(9))


@pytest.mark.parametrize("density", [0, 0.02, 0.5, 0.98, 1])
@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (37, 53)])
def test_run_lengths(rng, density, size):
    mask = rng.random(size) < density
    rle = reference.encode(np.asfortranarray(mask, np.uint8))
    for form in (mask, np.asfortranarray(mask), mask * 256, mask * rng.integers(1, 256, size, np.uint8)):
        assert coco.encode(form) == rle
    assert_array_equal(coco.decode(rle), mask)
    as_in_json = {"segmentation": {**rle, "counts": rle["counts"].decode()}}
    assert_array_equal(coco.ann_to_mask(as_in_json, *size), mask)
    assert coco.ann_to_rle(as_in_json, *size) == rle


@pytest.mark.parametrize("segmentation", [[], [[]], [[1, 1]], [[1, 1, 3, 3]]])
def test_polygons_without_area(segmentation):
    assert not coco.ann_to_mask({"segmentation": segmentation}, 4, 5).any()
    assert coco.ann_to_rle({"segmentation": segmentation}, 4, 5) == coco.encode(np.zeros((4, 5)))


@pytest.mark.parametrize("call", [coco.ann_to_mask, coco.ann_to_rle])
@pytest.mark.parametrize(
    ("segmentation", "reason"),
    [
        ([[0, 0, 1, 1, 2, 0], [0, 0, 1, 1, 2]], r"polygon 1 has an odd count of numbers \(5\)"),
        ([[0, 0, 1, float("nan"), 2, 0]], "NaN"),
        ([0, 0, 1, 1, 2, 0], "expected a polygon"),
        ([[0, 0, "1", 1]], "expected a coordinate"),
        (None, "expected a list of polygons"),
        ({"size": [4, 5], "counts": [3, 4]}, "do not add up"),
        ({"size": [4, 5], "counts": [30, 4]}, "do not add up"),
        ({"size": [4, 5], "counts": [21, -1]}, "whole numbers"),
        ({"size": [4, 5]}, "counts"),
        ({"size": [5, 4], "counts": [20]}, "for size"),
        ({"size": [4, 5], "counts": "d"}, "malformed"),
        ({"size": [4, 5], "counts": "1 2"}, "malformed"),
    ],
)
def test_a_bad_annotation_is_named(call, segmentation, reason):
    with pytest.raises(ValueError, match=f"^annotation 17: .*{reason}"):
        call({"id": 17, "segmentation": segmentation}, 4, 5)

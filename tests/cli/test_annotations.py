"""COCO, LabelMe and QuPath files, and folders of masks."""

import base64
import io
import json

import numpy as np
import pytest
from cli.helpers import box_wkt, collection, feature, painted, ring
from numpy.testing import assert_array_equal
from PIL import Image
from pycocotools import mask as coco_mask


def annotation(image, category, *box, **more):
    flat = [value for point in ring(*box)[:4] for value in point]
    return {"image_id": image, "category_id": category, "segmentation": [flat], **more}


def coco(*annotations, names=("a.jpg", "b.jpg", "c.jpg")):
    return {
        "annotations": list(annotations),
        "images": [{"id": i, "file_name": n, "width": 8, "height": 6} for i, n in enumerate(names, 1)],
        "categories": [{"id": 3, "name": "cat"}, {"id": 20, "name": "bed"}],
    }


def labelme(*shapes):
    return {"shapes": list(shapes), "imageWidth": 8, "imageHeight": 6}


def shape(label, *points, kind="rectangle", **more):
    return {"label": label, "points": points, "shape_type": kind, **more}


def read_png(path):
    with Image.open(path) as picture:
        assert picture.mode == "P"
        return np.array(picture)


def test_coco_burns_category_ids_largest_first(mask, legend, write):
    name = write("in.json", coco(annotation(2, 3, 2, 2, 4, 4), annotation(2, 20, 1, 1, 7, 5)))
    assert_array_equal(mask(name, "--image-id", 2), painted(8, 6, (1, 1, 7, 5, 20), (2, 2, 4, 4, 3)))
    assert legend() == {"cat": 3, "bed": 20}
    assert_array_equal(
        mask(name, "--image-id", 2, "--index"), painted(8, 6, (1, 1, 7, 5, 2), (2, 2, 4, 4, 1))
    )
    assert_array_equal(mask(name, "--where", "category=cat"), painted(8, 6, (2, 2, 4, 4, 3)))


@pytest.mark.parametrize("pixels", ["coco", "center", "touched", "inside", "fraction"])
def test_crowds_are_their_pixels_under_every_rule(mask, write, pixels):
    crowd = np.asfortranarray(np.random.default_rng(1).integers(0, 2, (6, 8), np.uint8))
    runs = {"size": [6, 8], "counts": coco_mask.encode(crowd)["counts"].decode()}
    name = write("in.json", coco({"image_id": 1, "category_id": 3, "segmentation": runs}))
    assert_array_equal(mask(name, "--image-id", 1, "--pixels", pixels), 3 * crowd)


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        ({}, (), "covers 3 images"),
        ({}, ("--image-id", 9), "no image has the id '9'"),
        ({"image_id": 9}, ("--image-id", 1), "image_id 9"),
        ({"segmentation": [[1, 1, 5, 1, 5]], "id": 77}, (), "odd count of numbers (5), in annotation 77"),
        ({"segmentation": {"size": [6, 8], "counts": [3, 4]}}, (), "do not add up to 8x6"),
        ({"segmentation": {"size": [2, 2], "counts": [1, 3]}}, (), "image 1 is 8x6 here, but 2x2"),
    ],
)
def test_bad_coco(refused, write, more, options, message):
    assert message in refused("mask", write("in.json", coco(annotation(1, 3, 1, 1, 2, 2) | more)), *options)


def test_a_whole_coco_file_goes_to_a_folder(cli, legend, write, tmp_path):
    document = coco(annotation(1, 3, 1, 1, 5, 4), names=("x/a.jpg", "../y/a.jpg", "/c.jpg"))
    cli("mask", write("in.json", document), "-o", "masks/")
    assert sorted(path.name for path in tmp_path.rglob("*.png")) == ["_._y_a.png", "_c.png", "x_a.png"]
    assert_array_equal(read_png(tmp_path / "masks/x_a.png"), painted(8, 6, (1, 1, 5, 4, 3)))
    assert not read_png(tmp_path / "masks/_c.png").any()
    assert legend("masks/legend.json") == {"cat": 3, "bed": 20}


def test_a_csv_of_several_images(cli, mask, refused, write, tmp_path):
    name = write("in.csv", f'ImageId,WKT\nt.1,"{box_wkt(1, 1, 5, 4)}"\nt.2,POLYGON EMPTY\n')
    assert "--image-id t.1" in refused("mask", name, "--size", "8x6")
    assert mask(name, "--size", "8x6", "--image-id", "t.1").sum() == 12
    assert mask(name, "--size", "8x6", "--where", "ImageId=t.2").sum() == 0
    cli("mask", name, "--size", "8x6", "--to", "npy", "-o", "masks/")
    assert [np.load(path).sum() for path in sorted((tmp_path / "masks").iterdir())] == [12, 0]


def test_labelme_shapes(mask, legend, write):
    bits = io.BytesIO()
    Image.fromarray(np.array([[1, 0], [1, 1]], np.uint8)).save(bits, "PNG")
    document = labelme(
        shape("box", [3, 2], [0, 0]),
        shape("dot", [6, 4], [7, 4], kind="circle"),
        shape("bits", [4.7, 0.2], [5.7, 1.2], kind="mask", mask=base64.b64encode(bits.getvalue()).decode()),
        shape("__ignore__", [0, 5], [2, 5], [2, 6], [0, 6], kind="polygon"),
        shape("a line", [0, 0], [5, 5], kind="line"),
    )
    expected = painted(8, 6, (0, 0, 3, 2, 2), (5, 3, 7, 5, 3), (4, 0, 5, 2), (5, 1, 6, 2), (0, 5, 2, 6, 255))
    assert_array_equal(mask(write("in.json", document)), expected)
    assert legend() == {"bits": 1, "box": 2, "dot": 3, "__ignore__": 255}
    circle = mask("in.json", "--where", "label=dot", "--pixels", "fraction", "--value", 1)
    assert circle.sum() == pytest.approx(np.pi, abs=1e-3)


def test_labelme_groups_are_one_instance_painted_in_order(mask, write):
    document = labelme(
        shape("sofa", [0, 0], [2, 1], group_id=0),
        shape("sofa", [1, 0], [3, 1], group_id=0),
        shape("cat", [3, 0], [6, 1], group_id=0),
        shape("sofa", [5, 0], [7, 1], group_id=0),
        shape("sofa", [7, 0], [8, 1], group_id=None),
    )
    assert list(mask(write("in.json", document), "--index")[0]) == [1, 1, 1, 2, 2, 1, 1, 3]
    assert list(mask("in.json", "--value", 1, "--merge", "add")[0, :3]) == [1, 1, 1]


def test_many_labelme_files_share_a_legend(cli, legend, write, tmp_path):
    write("set/a.json", labelme(shape("zebra", [0, 0], [8, 6])))
    write("set/b.json", labelme(shape("ant", [0, 0], [8, 6])))
    write("set/c.json", labelme())
    cli("mask", "set", "-o", "masks")
    assert [read_png(tmp_path / f"masks/{name}.png").max() for name in "abc"] == [2, 1, 0]
    assert legend("masks/legend.json") == {"ant": 1, "zebra": 2}
    listed = write("labels.txt", "\ufeff__ignore__\r\n_background_\r\nyak\r\nzebra \r\n\r\nant\r\n")
    cli("mask", "set/a.json", "set/b.json", "--labels", listed, "-o", "masks")
    assert [read_png(tmp_path / f"masks/{name}.png").max() for name in "ab"] == [2, 3]


def test_one_bad_file_leaves_no_mask_and_inputs_are_never_overwritten(cli, write, tmp_path):
    good = write("set/a.json", labelme(shape("ant", [0, 0], [8, 6])))
    bad = write("b.json", labelme(shape("ant", [0, 0], [8, 6], kind="cuboid")))
    assert "b.json: line 1" in cli("mask", good, bad, "-o", "masks/", status=1).stderr
    assert not (tmp_path / "masks").exists()
    cli("mask", good, "-o", good, status=2)
    cli("mask", "set", "--to", "json", "-o", "set", status=2)
    assert "shapes" in json.loads((tmp_path / good).read_text())


def test_qupath_is_in_pixels_with_its_classes_and_colours(cli, legend, mask, refused, write, tmp_path):
    tumour = {"names": ["Tumor", "Positive"], "color": [200, 0, 10]}
    name = write(
        "in.geojson",
        collection(
            feature(ring(1, 1, 5, 4), objectType="cell", classification=tumour, measurements={"Area": 12}),
            feature(ring(0, 5, 200, 6), objectType="annotation"),
        ),
    )
    assert "--size" in refused("mask", name, status=2)
    cli("mask", name, "--size", "8x6", "-o", "out.png")
    assert legend("out.png.legend.json") == {"Tumor: Positive": 1, "Unclassified": 2}
    assert_array_equal(read_png(tmp_path / "out.png"), painted(8, 6, (1, 1, 5, 4), (0, 5, 8, 6, 2)))
    with Image.open(tmp_path / "out.png") as picture:
        assert picture.convert("RGB").getpixel((1, 1)) == (200, 0, 10)
    assert_array_equal(mask(name, "--size", "8x6", "--field", "Area"), painted(8, 6, (1, 1, 5, 4, 12)))

"""Pictures, and the text of `spans`."""

import numpy as np
import pytest
from cli.helpers import box_wkt, collection, feature, painted, ring
from numpy.testing import assert_array_equal

STAR = "POLYGON ((20 0, 32 20, 0 7.5, 40 7.5, 8 20))"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">{}
<rect width="1" height="1" fill="red"/></svg>"""


@pytest.mark.parametrize(
    ("text", "color"),
    [
        ("Teal", (0, 128, 128, 255)),
        ("#36c", (51, 102, 204, 255)),
        ("#ff000080", (255, 0, 0, 128)),
        ("rgb(100% 0 50% / 1)", (255, 0, 128, 255)),
        ("hsl(120, 100%, 25%)", (0, 128, 0, 255)),
        ("none", (0, 0, 0, 0)),
    ],
)
def test_colours(render, write, text, color):
    assert tuple(render(write("in.wkt", box_wkt(0, 0, 1, 1)), "--size", "1x1", "--fill", text)[0, 0]) == color


def test_alpha_is_straight_and_the_background_shows(render, write):
    job = (write("in.wkt", box_wkt(0, 0, 20.25, 1)), "--size", "40x1", "--fill", "red")
    assert render(*job)[0, 19:22].tolist() == [[255, 0, 0, 255], [255, 0, 0, 64], [0, 0, 0, 0]]
    assert render(*job, "--background", "blue")[0, 20:22].tolist() == [[64, 0, 191, 255], [0, 0, 255, 255]]
    assert render(*job, "--antialias", "none")[0, 20, 3] == 0


def test_neighbours_leave_no_seam(render, write):
    halves = write("in.wkt", "POLYGON ((0 0, 9 0, 0 7))\nPOLYGON ((9 0, 9 7, 0 7))")
    assert (render(halves, "--size", "9x7")[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("options", "shape"), [((), (512, 1024)), (("--width", 80), (40, 80)), (("--height", 10), (10, 20))]
)
def test_the_drawing_is_fitted(render, write, options, shape):
    alpha = render(write("in.wkt", "POLYGON ((100 100, 140 100, 100 120))"), *options)[..., 3]
    assert alpha.shape == shape
    assert (alpha[0, 0], alpha[-1, -1]) == (255, 0)


def test_a_window_is_a_crop(render, write):
    job = (write("in.wkt", STAR), "--width", 1200, "--stroke", "black", "--stroke-width", 7)
    assert_array_equal(render(*job, "--window", "300,100,500,401"), render(*job)[100:501, 300:800])


def test_stroke(render, write):
    job = (write("in.wkt", box_wkt(2, 2, 10, 10)), "--size", "12x12", "--fill", "none")
    row = render(*job, "--stroke", "#00f8", "--stroke-width", 2)[6]
    assert list(row[:, 3]) == [0, 136, 136, 0, 0, 0, 0, 0, 0, 136, 136, 0]


def test_color_by_classes_and_numbers(render, write):
    values = [("a", 1), ("b", 1000), ("a", 2), (None, None)]
    features = [feature(ring(x, 0, x + 1, 1), kind=kind, n=n) for x, (kind, n) in enumerate(values)]
    job = (write("in.json", collection(*features)), "--size", "4x1", "--color-by")
    classes = [tuple(pixel) for pixel in render(*job, "kind")[0]]
    assert classes[0] == classes[2] and len(set(classes)) == 3
    linear = render(*job, "n")[0].sum(1)
    rank = render(*job, "n", "--color-scale", "rank")[0].sum(1)
    assert linear[0] <= linear[2] < rank[2] < linear[1]


def test_svg_scales_to_its_size(mask, render, write):
    name = write("in.svg", SVG.format(""))
    assert render(name).shape == (512, 1024, 4)
    assert_array_equal(render(name, "--width", 8)[..., 0], painted(8, 4, (0, 0, 2, 2, 255)))
    assert_array_equal(render(name, "--size", "8x8")[..., 3], painted(8, 8, (0, 2, 2, 4, 255)))
    assert tuple(render(name, "--width", 40, "--stroke", "blue", "--stroke-width", 2)[5, 10]) == (
        0,
        0,
        255,
        255,
    )
    assert_array_equal(mask(name), painted(4, 2, (0, 0, 1, 1)))
    assert_array_equal(mask(name, "--size", "8x4"), painted(8, 4, (0, 0, 2, 2)))


def test_svg_outside_the_subset(cli, refused, write):
    name = write("in.svg", SVG.format("\n<text>Hi</text>"))
    assert "--skip-unsupported" in refused("render", name, output="old.png")
    assert "line 2: left out text" in cli("render", name, "--skip-unsupported", "-o", "a.png").stderr


@pytest.mark.parametrize("rule", ["evenodd", "nonzero"])
def test_spans_are_the_runs_of_the_mask(cli, mask, write, rule):
    job = (write("in.wkt", STAR), "--size", "36x18", "--rule", rule)
    rows, columns = np.nonzero(np.diff(mask(*job), prepend=0, append=0))
    expected = [f"{y} {x0} {x1}" for y, x0, x1 in zip(rows[::2], columns[::2], columns[1::2], strict=True)]
    done = cli("spans", *job)
    assert done.stdout.splitlines() == expected
    assert done.stderr == f"18 scanlines, {len(expected)} spans\n"
    trace = cli("spans", *job, "--trace").stdout
    assert [line for line in trace.splitlines() if line[0] != "#"] == expected
    assert "edge table" in trace and "edge 0: crossing at x 20.3, then winding 0" in trace


def test_a_box_too_large_to_fit_is_named(refused, write):
    source = write("in.wkt", "POLYGON ((-1e308 0, 1e308 0, 0 1))")
    assert "the box -1e+308,0,1e+308,1 is too large" in refused("render", source, output="old.png")

"""Masks through the program: the shared cases, and far vertices against exact fractions."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest


def burn(cli, folder, geometries, size, *options):
    (folder / "in.wkt").write_text("\n".join(geometries))
    cli("mask", "in.wkt", "-o", "out.npy", "--size", "{}x{}".format(*size), *options)
    return np.load(folder / "out.npy")


def test_every_shared_case_gives_its_mask(cli, shared, tmp_path):
    cases = json.loads(shared("cases/masks.json").read_text())
    assert cases
    for case in cases:
        options = [f"--{key}={case[key]}" for key in ("pixels", "merge", "rule") if key in case]
        if "bounds" in case:
            options.append("--bounds=" + ",".join(map(repr, case["bounds"])))
        mask = burn(cli, tmp_path, case["wkt"], case["size"], *options)
        tolerance = 1e-5 if case["pixels"] == "fraction" else 0
        np.testing.assert_allclose(mask, case["expected"], rtol=0, atol=tolerance, err_msg=case["name"])


def exact_centres(ring, side):
    """The even-odd centres of a ring whose edges pass through none of them."""
    ring = [(Fraction(x), Fraction(y)) for x, y in ring]
    mask = np.zeros((side, side), bool)
    for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1], strict=True):
        for row in range(side):
            y = row + Fraction(1, 2)
            if (y0 <= y) != (y1 <= y):
                x = x0 + (x1 - x0) * (y - y0) / (y1 - y0)
                mask[row] ^= [x <= column + Fraction(1, 2) for column in range(side)]
    return mask


@pytest.mark.parametrize("distance", [1e9, 3e9, 1e12, 1e15, 1e30, 1e200, 1e308])
def test_far_edges_are_cut_at_their_true_position(cli, tmp_path, distance):
    side = 24
    draw = random.Random(distance)
    rings = []
    for _ in range(20):
        ring = []
        for _ in range(3):
            near = (draw.uniform(0, side), draw.uniform(0, side))
            far = (draw.uniform(-1, 1) * distance, draw.uniform(-1, 1) * distance)
            # The edge to the opposite vertex crosses the image, though both its ends are far.
            opposite = (draw.uniform(0, 2 * side) - far[0], draw.uniform(0, 2 * side) - far[1])
            ring += [near, far, opposite][: draw.randint(2, 3)]
        rings.append(ring)
    geometries = ["POLYGON(({}))".format(",".join(f"{x!r} {y!r}" for x, y in ring)) for ring in rings]
    mask = burn(cli, tmp_path, geometries, (side, side), "--merge", "add")
    np.testing.assert_array_equal(mask, sum(exact_centres(ring, side).astype(int) for ring in rings))

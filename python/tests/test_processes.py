"""Threads, signals and forks."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata

import numpy as np
import pytest
import spanfill
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_from_another_thread_stops_a_call(rng, threads):
    """The other thread can see a burnt pixel before the last one only if the GIL is released."""
    side, count = 2048, 20000
    shapes = spanfill.Shapes(rng.uniform(0, side, (count, 30, 2)))
    out = np.zeros((side, side), np.float64)

    def interrupt():
        while not out[::16, ::16].any():
            pass
        os.kill(os.getpid(), signal.SIGINT)

    watcher = threading.Thread(target=interrupt, daemon=True)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        watcher.start()
        with pytest.raises(KeyboardInterrupt):
            spanfill.rasterize(shapes, out=out, values=np.arange(count) + 1, threads=threads)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert out[side * 3 // 4, side // 2] < count * 0.9
    assert spanfill.rasterize(["POLYGON ((0 0, 2 0, 2 2, 0 2))"], (2, 2)).all()


def test_threads_share_shapes(tangles):
    shapes = spanfill.Shapes(tangles)
    whole = spanfill.rasterize(shapes, (70, 90), pixels="fraction")

    def strip(y):
        return spanfill.rasterize(shapes, (70, 90), pixels="fraction", window=(0, y, 90, 1))

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(np.concatenate(list(pool.map(strip, range(70)))), whole)


def test_a_forked_child_can_use_threads(tangles):
    shapes = spanfill.Shapes(tangles)

    def burn():
        return spanfill.rasterize(shapes, (1400, 1800), bounds=(0, 0, 90, 70), threads=2)

    expected = burn()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(burn(), expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_only_numpy_is_needed():
    assert [need for need in metadata.requires("spanfill") if "extra" not in need] == ["numpy>=1.23"]
    assert metadata.version("spanfill") == spanfill.__version__
    script = (
        "import sys; sys.modules.update(shapely=None, dask=None, rasterio=None); import spanfill;"
        "print(spanfill.rasterize([[(0, 0), (2, 0), (2, 2), (0, 2)]], (3, 3)).sum()); spanfill.dask"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stdout == "4\n"
    assert 'pip install "spanfill[dask]"' in done.stderr

"""The benchmark's interface. Nothing here depends on how long anything takes."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

# Its halves meet at a pixel's centre, where each covers a quarter and signed area finds nothing.
BOW_TIE = "8 8\nshape nonzero 204080ff 1\n4 1 1 6 6 6 1 1 6\n"


@pytest.fixture
def bench(build, tmp_path):
    if not (build / "spanfill-bench").exists():
        pytest.skip("the benchmark is not built")

    def run(scene, *options):
        (tmp_path / "tie.scene").write_text(scene)
        command = [build / "spanfill-bench", "--repeats=1", *options, "tie.scene"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_json_gives_each_engine_its_time_and_error(bench, tmp_path):
    lines = bench(BOW_TIE, "--json", "--engines=exact,fast", "--threads=2", "--chart=chart.svg").stdout
    exact, fast = map(json.loads, lines.splitlines())
    assert (exact["scene"], exact["engine"], exact["threads"], fast["engine"]) == ("tie", "exact", 2, "fast")
    assert exact["ms"] > 0
    assert exact["largest_error"] <= 1
    assert fast["largest_error"] == 127.5
    assert len(ElementTree.parse(tmp_path / "chart.svg").findall("{*}circle")) == 2


def test_a_cut_scene_is_refused(bench):
    done = bench(BOW_TIE[:-4])
    assert done.returncode == 1
    assert "tie.scene" in done.stderr

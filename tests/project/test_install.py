"""Installs from a clone of the last commit, deletes the clone, and uses what is left."""

import os
import shutil
import subprocess

import pytest
from project.markdown import PAGES, ROOT, blocks, c_programs

pytestmark = pytest.mark.install

README = PAGES[0]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), folder / "clone"], check=True)
    subprocess.run(["make", "run", "install", f"PREFIX={folder}/prefix"], cwd=folder / "clone", check=True)
    assert (folder / "clone/build/example.png").read_bytes().startswith(b"\x89PNG")
    shutil.rmtree(folder / "clone")
    return folder / "prefix"


@pytest.fixture
def shell(prefix, tmp_path):
    """Runs commands beside the README's C example, and gives their output."""
    (tmp_path / "star.c").write_text(c_programs(README)[0])
    environment = {
        **os.environ,
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig"))),
        "CMAKE_PREFIX_PATH": str(prefix),
    }
    return lambda script: subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=environment, text=True
    )


def test_the_program_runs(shell):
    spans = shell("echo 'POLYGON((1 0, 3 0, 3 1, 1 1))' | spanfill spans - --from wkt --size 4x2")
    assert spans == "0 1 3\n"


def test_the_man_page_covers_every_command(prefix):
    page = (prefix / "share/man/man1/spanfill.1").read_text()
    for command in ["render", "mask", "spans", "overlay", "relate", "info", "locate", "flood", "mesh"]:
        assert f"\n.SS {command}\n" in page


@pytest.mark.parametrize(
    "flags",
    ["$(pkg-config --cflags --libs spanfill)", "-static $(pkg-config --static --cflags --libs spanfill)"],
)
def test_the_example_builds_through_pkg_config(shell, flags):
    assert "####" in shell(f"cc star.c {flags} -o star; ./star")


@pytest.mark.parametrize("target", ["spanfill::spanfill", "spanfill::shared"])
def test_the_example_builds_through_cmake(shell, tmp_path, target):
    project = dict(blocks(ROOT / "docs/c-interface.md"))["cmake"]
    (tmp_path / "CMakeLists.txt").write_text(project.replace("spanfill::spanfill", target))
    assert "####" in shell("cmake -S . -B build >&2; cmake --build build >&2; build/star")

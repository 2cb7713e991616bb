"""Fixtures for the tests that drive the built program."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    """The repository."""
    return ROOT


@pytest.fixture(scope="session")
def build():
    """The build folder: $SPANFILL_BUILD, or else build/."""
    return Path(os.environ.get("SPANFILL_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def program(build):
    """The path of the spanfill program."""
    path = build / "spanfill"
    assert path.exists(), f"{path} is not built: run make"
    return path


@pytest.fixture(scope="session")
def shared():
    """Gives the path of a file of real data, such as "data/tiger.svg", or skips the test."""
    folder = Path(os.environ.get("SPANFILL_SHARED", ROOT.parent / "shared"))

    def find(name, required=True):
        if required and not (folder / name).exists():
            pytest.skip(f"there is no {folder / name}")
        return folder / name

    return find


@pytest.fixture
def cli(program, tmp_path):
    """Runs the program in the test's own folder, and checks its exit status unless that is None.

    Other keywords go to subprocess.run. Pass text=False for binary input or output.
    """

    def run(*arguments, status=0, **options):
        options = {"text": True, "timeout": 120, "cwd": tmp_path, **options}
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, check=False, **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    return run

"""Runs clang-tidy on the repository's C and C++. Usage: tidy.py BUILD_FOLDER...

A kernel is compiled for each instruction set, but checked once, with the last command that builds it.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(builds: list[str]) -> int:
    listing = subprocess.check_output(["git", "ls-files", "*.c", "*.cpp"], cwd=ROOT, text=True)
    sources = {ROOT / name for name in listing.splitlines()}
    entries = {
        Path(entry["file"]).resolve(): entry
        for build in builds
        for entry in json.loads((Path(build) / "compile_commands.json").read_text())
    }
    for path in sorted(sources - entries.keys()):
        if path.suffix == ".c":  # A test compiles it, outside CMake.
            arguments = ["cc", "-Iinclude", "-Itests", str(path)]
            entries[path] = {"file": str(path), "directory": str(ROOT), "arguments": arguments}
        else:
            print(f"not checked, since its peer is not installed: {path.relative_to(ROOT)}")

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        (Path(folder) / "compile_commands.json").write_text(json.dumps(list(entries.values())))

        def passes(path: Path) -> bool:
            command = ["clang-tidy", "-p", folder, "--quiet", str(path)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                print(done.stdout or done.stderr, flush=True)
            return done.returncode == 0

        results = list(pool.map(passes, sorted(sources & entries.keys())))
    print(f"clang-tidy: {results.count(True)} files are clean, and {results.count(False)} are not")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

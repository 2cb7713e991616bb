"""Times the program as a whole process: beside gdal_rasterize, by stage, and at ten times the size."""

import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SPANFILL_BUILD", ROOT / "build")).resolve() / "spanfill"
DATA = Path(os.environ.get("SPANFILL_SHARED", ROOT.parent / "shared")).resolve() / "data"


@dataclass
class Run:
    ms: float
    megabytes: float
    messages: str

    def __str__(self) -> str:
        stages = re.search(r"reading .*", self.messages)
        return f"{self.ms:7.1f} ms {self.megabytes:5.0f} MB" + (f"   {stages[0]}" if stages else "")


def run_once(command: list[str], output: Path) -> Run:
    output.unlink(missing_ok=True)
    with tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen([*command, output], stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        ms = (time.perf_counter() - start) * 1e3
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{messages.read()}")
        # Linux counts in KiB, and never reports less than this script's own memory at the fork.
        return Run(ms, usage.ru_maxrss * 1024 / 1e6, messages.read())


def fastest(command: list[str], output: Path, runs: int) -> Run:
    return min((run_once(command, output) for _ in range(runs)), key=lambda run: run.ms)


def spanfill(command: str, source: Path, options: str, output: Path, runs: int) -> Run:
    return fastest([str(PROGRAM), command, str(source), *options.split(), "--timing", "-o"], output, runs)


def beside_gdal(folder: Path) -> None:
    source = DATA / "ne_50m_countries.geojson"
    print("The 1:50m countries to a 21,600 x 10,800 deflated, tiled GeoTIFF")
    grid = "--antimeridian straight --bounds -180,-90,180,90 --size 21600x10800"
    ours = spanfill("mask", source, grid, folder / "ours.tif", 5)
    print(f"  spanfill       {ours}")
    if not shutil.which("gdal_rasterize"):
        print("  gdal_rasterize is not installed")
        return
    options = "-q -burn 1 -ot Byte -te -180 -90 180 90 -ts 21600 10800 -co TILED=YES -co COMPRESS=DEFLATE"
    command = ["gdal_rasterize", *options.split(), "-co", "NUM_THREADS=ALL_CPUS", str(source)]
    theirs = fastest(command, folder / "gdal.tif", 3)
    sizes = [(folder / name).stat().st_size for name in ("ours.tif", "gdal.tif")]
    print(f"  gdal_rasterize {theirs}")
    print(f"  {theirs.ms / ours.ms:.1f} times as fast; files of {sizes[0]:,} and {sizes[1]:,} bytes")


def by_stage(folder: Path) -> None:
    print("The counties to a PNG 4096 pixels wide")
    for name, bounds in (("whole", ""), ("48 states", "--bounds -125,24,-66,50 --color-by name")):
        for threads in sorted({1, os.cpu_count() or 1}):
            options = f"--width 4096 --threads {threads} {bounds}"
            run = spanfill("render", DATA / "us_counties.geojson", options, folder / "map.png", 7)
            print(f"  {name:9}  --threads {threads} {run}")
    print("The 1:110m countries to a PNG mask")
    for side in (22136, 70000):
        run = spanfill(
            "mask", DATA / "ne_110m_countries.geojson", f"--size {side}x{side}", folder / "a.png", 3
        )
        print(f"  {side} x {side} {run}")


def growth(folder: Path) -> None:
    print("Seeded triangles with a text field, from a GeoJSON sequence to a 4096 x 4096 PNG mask")
    generator = random.Random(1)
    for count in (50_000, 500_000):
        with (folder / "many.geojsonl").open("w") as file:
            for i in range(count):
                x, y = generator.randrange(4096), generator.randrange(4096)
                ring = f"[[{x}.25,{y}.5],[{x + 5}.5,{y}.75],[{x}.75,{y + 4}.5]]"
                geometry = f'{{"type":"Polygon","coordinates":[{ring}]}}'
                file.write(f'{{"type":"Feature","properties":{{"k":"c{i % 200}"}},"geometry":{geometry}}}\n')
        options = "--size 4096x4096 --bounds pixels --field k"
        print(f"  {count:7,} {spanfill('mask', folder / 'many.geojsonl', options, folder / 'a.png', 2)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        if DATA.exists():
            beside_gdal(Path(name))
            by_stage(Path(name))
        else:
            print(f"Skipped the maps: there is no {DATA}")
        growth(Path(name))


if __name__ == "__main__":
    main()

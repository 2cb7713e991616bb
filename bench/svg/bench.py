"""Whole runs of `spanfill render` against resvg on the tiger, and the memory for a million rectangles."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SPANFILL_BUILD", ROOT / "build")) / "spanfill"
TIGER = Path(os.environ.get("SPANFILL_SHARED", ROOT.parent / "shared")) / "data" / "tiger.svg"


def run(command: list[str]) -> tuple[float, float]:
    """Milliseconds of wall time, and the peak resident megabytes."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return (time.perf_counter() - start) * 1e3, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def compare_tigers(output: Path) -> None:
    print(f"{'tiger':<6}{'program':<22}{'ms':>8}{'PNG bytes':>11}{'speed':>8}")
    for width, runs in ((1024, 60), (4096, 10)):
        ours = [str(PROGRAM), "render", str(TIGER), "--width", str(width), "-o", str(output)]
        commands = {"spanfill": ours, "spanfill --threads 1": [*ours, "--threads", "1"]}
        if shutil.which("resvg"):
            # Looking for fonts would only slow it down.
            peer = ["resvg", "--skip-system-fonts", "--quiet", "-w", str(width), str(TIGER), str(output)]
            commands = {"resvg": peer} | commands
        times = dict.fromkeys(commands, float("inf"))
        sizes = {}
        for _ in range(runs):  # In turns, since a shared machine's speed drifts.
            for name, command in commands.items():
                times[name] = min(times[name], run(command)[0])
                sizes[name] = output.stat().st_size
        for name in commands:
            speed = (
                f"{times['resvg'] / times[name]:7.1f}x"
                if "resvg" in times
                else "  (resvg is not on the PATH)"
            )
            print(f"{width:<6}{name:<22}{times[name]:8.1f}{sizes[name]:11}{speed}")


def draw_rectangles(source: Path, output: Path) -> None:
    numbers = random.Random(1)
    with source.open("w") as file:
        file.write('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">\n')
        for _ in range(1_000_000):
            x, y, width, height = (numbers.uniform(1, most) for most in (990, 990, 10, 10))
            place = f'x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}"'
            file.write(f'<rect {place} fill="#{numbers.getrandbits(24):06x}"/>\n')
        file.write("</svg>\n")
    ms, megabytes = run([str(PROGRAM), "render", str(source), "--width", "2048", "-o", str(output)])
    print(
        f"A million rectangles ({source.stat().st_size / 1e6:.0f} MB): {ms:.0f} ms, {megabytes:.0f} "
        "MB at most"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if TIGER.exists():
            compare_tigers(Path(folder, "tiger.png"))
        else:
            print(f"Skipping the tiger: there is no {TIGER}")
        draw_rectangles(Path(folder, "rectangles.svg"), Path(folder, "rectangles.png"))


if __name__ == "__main__":
    main()

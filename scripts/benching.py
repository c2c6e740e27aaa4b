"""What the benchmarks share: a slope, their peers, and the lines of their reports."""

import json
import math
import os
import shutil
import statistics
import struct
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "benchmarks"


def write_slope(file: Path, spacing: float) -> None:
    """A bumpy 40° plane that meets level ground, meshed as in peers/jolt_world.hpp."""
    columns, rows = round(100 / spacing) + 1, round(60 / spacing) + 1
    gradient = math.tan(math.radians(40))
    vertices, faces = bytearray(), bytearray()
    for v in range(columns * rows):
        row, column = divmod(v, columns)
        x, y = -20 + column * spacing, -30 + row * spacing
        bump = 0.05 * math.sin(2.1 * x + 1.3 * y) * math.sin(1.7 * y - 0.9 * x)
        vertices += struct.pack("<3d", x, y, max(0, -x * gradient) + bump)
        if row + 1 < rows and column + 1 < columns:
            faces += struct.pack("<B3i", 3, v, v + 1, v + columns + 1)
            faces += struct.pack("<B3i", 3, v, v + columns + 1, v + columns)
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {columns * rows}",
        *(f"property double {axis}" for axis in "xyz"),
        f"element face {2 * (columns - 1) * (rows - 1)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes("\n".join(header).encode() + vertices + faces)


def prepare(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def run_case(case: str, folder: Path, ranks: int, *settings: str) -> Any:
    """Runs a shipped case on one thread of each rank, and returns its summary."""
    command = [str(ROOT / "build/bin/scree"), "run", str(ROOT / "cases" / case), "-o", str(folder)]
    command += ["--overwrite", *(f"--set={each}" for each in settings)]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(
        [*command, "-n", str(ranks)], check=True, stdout=subprocess.DEVNULL, env=one_thread
    )
    return json.loads((folder / "summary.json").read_text())


def installed_python(package: str, version: str) -> Path:
    python = BUILD / package / "bin/python"
    if not python.exists():
        prepare("/usr/bin/python3", "-m", "venv", python.parent.parent)
    prepare(python, "-m", "pip", "install", "--quiet", f"{package}=={version}")
    return python


def timed(command: Sequence[str | Path]) -> tuple[float, int]:
    """Its seconds and its peak bytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, 1024 * usage.ru_maxrss


def installed_jolt() -> Path | None:
    prefix = BUILD / "jolt"
    if not (prefix / "lib/cmake/Jolt").exists():
        if not shutil.which("micromamba"):
            print("There is no micromamba here to install Jolt; name its prefix with --jolt.")
            return None
        prepare(
            "micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "jolt-physics=5.5"
        )
    return prefix


def build_peer(prefix: Path, name: str) -> Path:
    folder = BUILD / "peers"
    package = f"-DJolt_DIR={prefix.resolve() / 'lib/cmake/Jolt'}"
    prepare("cmake", "-S", ROOT / "scripts/peers", "-B", folder, package, "--log-level=WARNING")
    prepare("cmake", "--build", folder)
    return folder / name


def line(label: str, figure: float, spread: str, goal: str, digits: int) -> None:
    print(f"{label:<28}{figure:>8.{digits}f}  {spread:<20}{goal}".rstrip())


def report(label: str, values: list[float], goal: str = "", digits: int = 2) -> None:
    spread = f"{min(values):.{digits}f} to {max(values):.{digits}f}"
    line(label, statistics.median(values), spread, goal, digits)

"""py4dgeo's M3C2 on a folder of bench-survey, held against Scree's. Prints a line of JSON.

py4dgeo_m3c2.py FOLDER NORMAL_RADIUS RADIUS DEPTH
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import py4dgeo


def columns_of(file: Path) -> Any:
    """Of a cloud as Scree writes it."""
    header, _, body = file.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines() if line.startswith("property")]
    kinds = {"double": "f8", "float": "f4"}
    return np.frombuffer(body, [(name, kinds[kind]) for _, kind, name in lines])


def places_in(columns: Any) -> Any:
    return np.column_stack([columns[axis] for axis in "xyz"])


def main() -> None:
    folder = Path(sys.argv[1])
    normal_radius, radius, depth = map(float, sys.argv[2:])
    ours = columns_of(folder / "change/change.ply")
    clouds = [places_in(columns_of(folder / name)) for name in ("before.ply", "after.ply")]
    cores = places_in(ours)

    start = time.perf_counter()
    distances, uncertainties = py4dgeo.M3C2(
        epochs=tuple(py4dgeo.Epoch(cloud) for cloud in clouds),
        corepoints=cores,
        normal_radii=[normal_radius],
        cyl_radius=radius,
        max_distance=depth,
    ).run()
    seconds = time.perf_counter() - start

    off = np.abs(distances - ours["scalar_distance"])
    detection = np.abs(uncertainties["lodetection"] - ours["scalar_detection"])
    numbers = {
        "seconds": seconds,
        "compared": int(np.isfinite(off).sum()),
        "one_only": int((np.isfinite(distances) != np.isfinite(ours["scalar_distance"])).sum()),
        "over": int((off > 1e-3).sum()),
        "distance": float(np.nanmax(off)),
        "detection": float(np.nanmax(detection)),
    }
    print(json.dumps(numbers))


if __name__ == "__main__":
    main()

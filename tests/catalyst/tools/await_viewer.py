"""Holds the job at its second call until live_viewer.py listens, which it did not at the first."""

import time
from pathlib import Path
from typing import Any


def catalyst_execute(info: Any) -> None:
    if info.timestep != 1:
        return
    Path("running").touch()
    deadline = time.monotonic() + 100
    while not Path("listening").exists() and time.monotonic() < deadline:
        time.sleep(0.01)

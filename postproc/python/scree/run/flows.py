"""What the flow has done at lines, at fences and in zones."""

import math
from collections.abc import Callable, Iterable

from scree.page import Numbers, Part, Section, Table
from scree.wording import NONE, UP, number


def headlines(run: Numbers) -> list[tuple[str, str]]:
    facts = []
    for (kind, name), rows in _by_feature(run).items():
        verb = "enters" if kind == "zone" else "passes"
        arrival = _over(rows, "arrival_time", min)
        text = f"No flow {verb} it."
        if arrival is not None:
            volume = number(_over(rows, "volume", _largest) or 0)
            most = "up to " if len(rows) > 1 else ""
            text = f"The flow {verb} it after {number(arrival)} s, and {most}{volume} m³ "
            text += "stay." if kind == "zone" else "pass."
        if load := _over(rows, "peak_load", max):
            text += f" Its greatest load is {number(load / 1e3, 3, UP)} kN."
        facts.append((f"Flow at {kind} “{name}”", text))
    return facts


def counts(run: Numbers) -> Section:
    cells = []
    for (kind, name), rows in _by_feature(run).items():
        peak = "peak_volume" if kind == "zone" else "peak_discharge"
        values = (
            (_over(rows, "arrival_time", min), 1),
            (_over(rows, "solid_mass", _largest), 1e3),
            (_over(rows, "water_mass", _largest), 1e3),
            (_over(rows, "volume", _largest), 1),
            (_over(rows, peak, max), 1),
            (_over(rows, "peak_load", max), 1e3),
        )
        cells.append([name, kind, *(NONE if v is None else number(v / unit) for v, unit in values)])
    header = ["Name", "Kind", "Arrival (s)", "Solids (t)", "Water (t)", "Volume (m³)"]
    header += ["Peak (m³/s or m³)", "Load (kN)"]
    note = (
        "At a line, amounts are what has crossed towards its right, and the peak is a discharge. "
        "In a zone they are what lies there at the end, and the peak is a volume."
    )
    if run["runs"] > 1:
        note += " Each is the greatest of the runs, and the arrival the earliest."
    title = "The flow at each line, fence and zone."
    parts: list[Part] = [Table(title, header, cells, text_columns=2, note=note)] if cells else []
    return Section("Flow at lines and zones", parts)


def _by_feature(run: Numbers) -> dict[tuple[str, str], list[Numbers]]:
    found: dict[tuple[str, str], list[Numbers]] = {}
    for row in run["tables"].get("flows", []):
        found.setdefault((row["kind"], row["name"]), []).append(row)
    return found


def _largest(values: Iterable[float]) -> float:
    return max(values, key=math.fabs)


def _over(rows: list[Numbers], column: str, choose: Callable[[list[float]], float]) -> float | None:
    values = [row[column] for row in rows if row[column] is not None]
    return choose(values) if values else None

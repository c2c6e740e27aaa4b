"""Factors and estimates in words, and on axes."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree import charts
from scree.charts import Axes
from scree.page import Numbers
from scree.wording import DOWN, NONE, UP, number

_QUANTITIES = {
    "x": "last x",
    "y": "last y",
    "z": "last z",
    "run_out": "run-out",
    "kinetic": "kinetic energy",
    "depth_max": "greatest depth",
    "speed_max": "greatest speed",
    "pressure_max": "greatest pressure",
    **{f"f{axis}": f"force along {axis}" for axis in "xyz"},
    **{f"m{axis}": f"moment about {axis}" for axis in "xyz"},
    "time": "time to the end",
    "top_height": "height of the top",
    "normal_height": "distance to the ground",
}
_SHARES = {
    "stopped": "that stops",
    "exited": "that leaves the terrain",
    "moving": "still moving",
    "reached": "that reaches {}",
    "held": "held by {}",
    "over": "over {}",
    "broke": "through {}",
    "arrived": "that enters {}",
    "stayed": "that stays in {}",
    "volume": "of the volume in {}",
}
_STATISTICS = {"mean": "mean", "sd": "standard deviation", "min": "least", "max": "greatest"}


def in_words(result: str) -> str:
    """A result's name, such as line.toe.speed.p95."""
    parts = result.split(".")
    if parts[0] == "test":
        return _of_test(parts[1:])
    if parts[-1] in _SHARES:
        return "Share " + _SHARES[parts[-1]].format(f"“{'.'.join(parts[1:-1])}”")
    *parts, statistic = parts
    place = f"“{'.'.join(parts[1:-1])}”"
    text = _QUANTITIES.get(parts[-1], parts[-1].replace("_", " "))
    text = {
        "line": f"{text} at {place}",
        "material": f"{text} of {place}",
        "points": f"{text} of the points",
        "block": f"{text} of block {''.join(parts[1:2])}",
        "flow": f"{text} of the flow" + (f" at “{'.'.join(parts[2:-1])}”" if parts[2:] else ""),
        "probe": f"probe “{'.'.join(parts[1:])}”",
    }.get(parts[0], text)
    return f"{text[0].upper()}{text[1:]}, {_STATISTICS.get(statistic, f'P{statistic[1:]}')}"


def _of_test(parts: list[str]) -> str:
    ending = ""
    if parts[-1] in ("min", "max", "last"):
        ending = ", " + _STATISTICS.get(parts.pop(), "last")
    return f"{parts[-1].replace('_', ' ').capitalize()} of “{'.'.join(parts[:-1])}”{ending}"


def level_text(level: float | str) -> str:
    return level if isinstance(level, str) else f"{level:.6g}".replace("-", "\N{MINUS SIGN}")


def with_unit(named: Numbers) -> str:
    """Of a factor, a result or a set of observations. A label has no unit."""
    has_unit = named["unit"] and not has_labels(named)
    return f"{named['name']} ({named['unit']})" if has_unit else str(named["name"])


def has_labels(factor: Numbers) -> bool:
    return any(isinstance(level, str) for level in factor.get("levels", ()))


def axis_title(named: Numbers) -> str:
    return textwrap.fill(charts.label(with_unit(named), 72), 38)


def estimate_text(estimate: Numbers) -> str:
    """With as many digits as its interval bears out."""
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None or low == high:
        return number(value, 4)
    if low is None or high is None:
        return f"{number(value)} ({_bound(low, DOWN)} to {_bound(high, UP)})"
    decimals = min(max(1 - math.floor(math.log10(high - low)), 0), 9)
    scale = 10**decimals
    ends = (value, math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
    texts = [f"{end:z,.{decimals}f}".replace("-", "\N{MINUS SIGN}") for end in ends]
    return "{} ({}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{})".format(*texts)


def _bound(end: float | None, rounding: str) -> str:
    return NONE if end is None else number(end, 3, rounding)


def parts_of(estimates: Sequence[Numbers]) -> NDArray[np.float64]:
    """Three rows: values, lows and highs."""
    rows = [[each[part] for each in estimates] for part in ("value", "low", "high")]
    return np.array(rows, dtype=np.float64)


def place_along_x(axes: Axes, factor: Numbers, levels: Sequence[Any]) -> NDArray[np.float64]:
    """Sets the axis up for the factor, and returns where these levels lie on it."""
    axes.set_xlabel(axis_title(factor))
    if not has_labels(factor):
        if factor["log"]:
            axes.set_xscale("log")
        return np.array(levels, dtype=np.float64)
    known = list(dict.fromkeys(factor["levels"]))
    names = [charts.label(level_text(level), 40) for level in known]
    if len(known) <= 4:
        axes.set_xticks(range(len(known)), [textwrap.fill(name, 14) for name in names])
    else:
        axes.set_xticks(range(len(known)), names, rotation=40, ha="right")
    axes.set_xlim(-0.5, len(known) - 0.5)
    return np.array([known.index(level) for level in levels], dtype=np.float64)

"""Maps of hazard, deposits and change, in classes over the shaded ground."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors, patches

from scree import charts
from scree.charts import xy
from scree.page import Figure, Numbers, Part, Section, Text
from scree.run import classes, ground, zones
from scree.wording import number

# By the GeoTIFF's name: the legend's title, the factor to its unit, and the caption.
_HAZARDS = {
    "reach_probability": (
        "Reach (%)",
        100,
        "Reach probability: the share of the runs in which a block enters the cell.",
    ),
    "energy_p95": ("Energy (kJ)", 1e-3, "Kinetic energy of travel and spin, 95th percentile."),
    "height_p95": ("Height (m)", 1, "Height of the centre above the ground, 95th percentile."),
    "speed_p95": ("Speed (m/s)", 1, "Speed of the centre, 95th percentile."),
}
_FLOWS = {
    "flow_reach_probability": (
        "Reach (%)",
        100,
        "The share of the runs in which the flow arrives.",
    ),
    "flow_depth_max": ("Depth (m)", 1, "The greatest plumb depth of the flow."),
    "flow_speed_max": ("Speed (m/s)", 1, "The greatest speed, as a mean over the depth."),
    "flow_pressure_max": (
        "Pressure (kPa)",
        1e-3,
        "The greatest dynamic pressure: the density times the square of that speed.",
    ),
    "arrival_time": ("Arrival (s)", 1, "When the flow first arrives."),
    "deposit_depth": ("Deposit (m)", 1, "The plumb depth of the solids at the end."),
    "erosion_depth": ("Erosion (m)", 1, "The plumb depth that the layers have lost."),
}
_FLOW_SHADES = {
    "flow_depth_max": "PuBu",
    "arrival_time": "viridis",
    "deposit_depth": "YlOrBr",
    "erosion_depth": "PuRd",
}
_EDGES: dict[str, Callable[[classes.Values], list[float]]] = {
    "speed_p95": classes.even_edges,
    "flow_speed_max": classes.even_edges,
    "flow_reach_probability": classes.even_edges,
    "arrival_time": classes.even_edges,
    "height_p95": lambda values: classes.growing_edges(values, (1, 2, 5)),
}
_INTENSITIES = {
    "Low: under 30 kJ": "#fee391",
    "Medium: to 300 kJ": "#fe9929",
    "High: over 300 kJ": "#b10026",
}


def hazard(run: Numbers) -> Section:
    plan, maps, parts = run["plan"], run["maps"], list[Part]()
    for name, (title, factor, caption) in _HAZARDS.items():
        if plan and name in maps:
            values = factor * ground.values_of(maps[name]["field"])
            edges = _EDGES.get(name, classes.growing_edges)(values)
            caption += _cell_text(maps[name], "the greatest")
            key = _Key(title, edges, _shades("YlOrRd", edges))
            parts.append(_draw(plan, maps[name]["field"], values, key, name, caption))
    if plan and "intensity" in maps:
        field = maps["intensity"]["field"]
        key = _Key("Intensity", [0, 1, 2, 3], list(_INTENSITIES.values()), list(_INTENSITIES))
        caption = "Intensity in the Swiss classes, from the 95th percentile of the energy."
        caption += _cell_text(maps["intensity"], "the greatest")
        parts.append(_draw(plan, field, ground.values_of(field), key, "intensity", caption))
    if parts:
        caution = (
            "Percentiles are of the passages through each cell. Where under 20 blocks have "
            "passed, as at the fringe, the 95th is the maximum. A cell without colour was not "
            "reached in these runs, which does not make it safe."
        )
        parts.insert(0, Text(caution))
    return Section("Hazard maps", parts)


def flows(run: Numbers) -> Section:
    plan, maps, parts = run["plan"], run["maps"], list[Part]()
    for name, (title, factor, caption) in _FLOWS.items():
        if plan and name in maps:
            # A release is there from the start, which belongs in the first class.
            values = np.maximum(factor * ground.values_of(maps[name]["field"]), 1e-9)
            edges = _EDGES.get(name, lambda found: classes.growing_edges(found, (1, 2, 5)))(values)
            is_mean = name in ("deposit_depth", "erosion_depth")
            pooling = (
                "the mean" if is_mean else "the least" if "arrival" in name else "the greatest"
            )
            if run["runs"] > 1 and "reach" not in name:
                caption += f" It is {pooling} of the runs."
            caption += _cell_text(maps[name], pooling)
            key = _Key(title, edges, _shades(_FLOW_SHADES.get(name, "YlOrRd"), edges))
            parts.append(_draw(plan, maps[name]["field"], values, key, name, caption))
    return Section("Maps of the flow", parts)


def deposits(run: Numbers) -> Section:
    plan, maps, parts = run["plan"], run["maps"], list[Part]()
    mean = " It is the mean of the runs." if run["runs"] > 1 else ""
    if plan and (found := maps.get("deposits")):
        values = ground.values_of(found["field"])
        edges = [0, *(edge for edge in classes.ladder(values, 7) if edge >= 1)]
        names = [
            f"{a + 1:,.0f} to {b:,.0f}" if b > a + 1 else f"{b:.0f}" for a, b in pairwise(edges)
        ]
        key = _Key("Blocks", edges, _shades("magma_r", edges), names)
        caption = "Blocks that have stopped in each cell, over all runs."
        caption += _cell_text(found, "the sum")
        parts.append(_draw(plan, found["field"], values, key, "deposits", caption))
    if plan and (found := maps.get("gain")):
        caption = "Thickness of the rock that has come to rest, without voids."
        caption += mean + _cell_text(found, "the mean")
        parts.append(_thickness(plan, found["field"], "gain", caption, "YlOrBr"))
    if plan and (found := maps.get("change")):
        caption = "Change of the surface, voids included, as two surveys from above would find it."
        caption += mean + _cell_text(found, "the mean")
        parts.append(_change(plan, found["field"], "change", caption))
    points = run["points"]
    if points and points["thickness"] and (points["of_water"] or "deposit_depth" not in maps):
        parts += _point_maps(points["plan"], points, run)
    return Section("Deposits and change", [*parts, *zones.volumes(run)])


def _point_maps(plan: Numbers, points: Numbers, run: Numbers) -> list[Figure]:
    what = "Depth of the water" if points["of_water"] else "Thickness of the loose material"
    time = points["frames"][-1]["time"]
    when = "at the end" if time is None else f"at {number(time)} s"
    when += f" of run {run['shown_run']}" if run["runs"] > 1 else ""
    caption = f"{what} {when}: its mass over each cell, at its initial density."
    shades = "Blues" if points["of_water"] else "YlOrBr"
    trace = points["trace"]
    figures = [_thickness(plan, points["thickness"], "thickness", caption, shades, trace)]
    if points["change"]:
        caption = f"{what} {when}, less that at the start."
        figures.append(_change(plan, points["change"], "thickness-change", caption, trace))
    return figures


class _Key:
    """A legend. A class without a shade stays clear."""

    def __init__(
        self, title: str, edges: Sequence[float], shades: Sequence[Any], names: Sequence[str] = ()
    ) -> None:
        self.title, self.edges, self.shades = title, edges, shades
        self.names = names or [f"{_edge(low)} to {_edge(high)}" for low, high in pairwise(edges)]


def _edge(value: float) -> str:
    return f"{value:z,.10g}".replace("-", "\N{MINUS SIGN}")


def _shades(name: str, edges: Sequence[float]) -> list[Any]:
    return list(matplotlib.colormaps[name](np.linspace(0.2, 0.95, len(edges) - 1)))


def _cell_text(found: Numbers, pooling: str) -> str:
    cell, joined = found["cell"], found["joined"]
    if joined == 1:
        return f" Cells are {cell:.3g} m wide."
    return f" Each square has {pooling} of {joined} by {joined} cells of {cell:.3g} m."


def _thickness(
    plan: Numbers, field: Numbers, name: str, caption: str, shades: str, trace: Any = None
) -> Figure:
    values = ground.values_of(field)
    edges = classes.even_edges(values)
    key = _Key("Thickness (m)", edges, _shades(shades, edges))
    return _draw(plan, field, values, key, name, caption, trace)


def _change(plan: Numbers, field: Numbers, name: str, caption: str, trace: Any = None) -> Figure:
    values = ground.values_of(field)
    # Where next to nothing has changed, the strongest colours must not go to noise.
    size = np.append(values, 0.2 * np.hypot(*field["next_column"]))
    rising = classes.ladder(size, 5, (1, 2, 5) if trace else (1, 3))
    edges = [*(-edge for edge in reversed(rising)), *rising]
    shades = list(
        matplotlib.colormaps["RdBu_r"]([0.03, 0.13, 0.24, 0.36, 0.5, 0.64, 0.76, 0.87, 0.97])
    )
    shades[4] = None
    caption += f" Changes under {_edge(rising[0])} m have no colour."
    return _draw(plan, field, values, _Key("Change (m)", edges, shades), name, caption, trace)


def _draw(
    plan: Numbers,
    field: Numbers,
    values: Any,
    key: _Key,
    name: str,
    caption: str,
    trace: Any = None,
) -> Figure:
    canvas, axes = ground.start_map(plan, tallest=4.3, darkest=0.68)
    axes.pcolormesh(
        *ground.places_of(field, corners=True),
        classes.of(values, key.edges),
        cmap=colors.ListedColormap([(0, 0, 0, 0) if s is None else s for s in key.shades]),
        vmin=-0.5,
        vmax=len(key.shades) - 0.5,
        rasterized=True,
        # Held blocks lie on the fence.
        zorder=5.5 if name == "deposits" else 2,
    )
    if trace:
        axes.plot(*xy(trace), ":", color=charts.INK, lw=1, label="Profile", zorder=5)
    entries = {
        text: patches.Patch(color=shade)
        for text, shade in reversed(list(zip(key.names, key.shades, strict=True)))
        if shade is not None
    }
    handles, labels = axes.get_legend_handles_labels()
    entries.update(zip(labels, handles, strict=True))
    axes.legend(
        entries.values(),
        entries.keys(),
        title=key.title,
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )
    return charts.finish(canvas, name, caption)

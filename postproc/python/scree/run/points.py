"""Sand and water over time."""

import matplotlib
import numpy as np

from scree import charts
from scree.charts import xy
from scree.page import Figure, Numbers, Part, Section
from scree.run import ground
from scree.wording import UP, fixed, number, prefixed

_SOLIDS = ("#c8963e", "#8c6239", charts.GREEN, charts.PURPLE)
_MOST_CURVES = 6  # in one figure


def profiles(run: Numbers) -> Section:
    points, parts = run["points"], list[Part]()
    if points and any(frame["materials"] for frame in points["frames"]):
        where = _where(points) + (f" This is run {run['shown_run']}." if run["runs"] > 1 else "")
        parts.append(_snapshots(points, where))
        if len(points["frames"]) > 1:
            parts.append(_surfaces(points))
    return Section("Profiles over time", parts)


def _where(points: Numbers) -> str:
    x, y = points["origin"]
    if points["along_x"]:
        return f"The section is at y = {fixed(y, 2)} m."
    return (
        f"The section runs through ({fixed(x, 1)}, {fixed(y, 1)}), "
        f"{points['bearing']:.0f}° clockwise from the y axis."
    )


def _station_name(points: Numbers) -> str:
    return "x (m)" if points["along_x"] else "Distance along the section (m)"


def _when(frame: Numbers) -> str:
    return "At the end" if frame["time"] is None else f"{frame['time']:.3g} s"


def _materials(points: Numbers) -> dict[str, str]:
    """Their names and colours."""
    is_water = {
        each["name"]: each["is_water"] for frame in points["frames"] for each in frame["materials"]
    }
    return {
        name: "#2b8fd0" if is_water[name] else _SOLIDS[n % len(_SOLIDS)]
        for n, name in enumerate(sorted(is_water, key=is_water.__getitem__))
    }


def _snapshots(points: Numbers, where: str) -> Figure:
    frames, cut, colours = points["frames"], points["cut"], _materials(points)
    heights = [xy(each["dots"])[1] for frame in frames for each in frame["materials"]]
    heights += [
        xy(
            [
                end
                for end in np.reshape(frame["blocks"], (-1, 2))
                if cut["from"] < end[0] < cut["to"]
            ]
        )[1]
        for frame in frames
    ]
    low, high = ground.span_of(*heights)
    low, length = low - points["cell"], cut["to"] - cut["from"]
    columns = 1 if len(frames) == 1 or length > 9 * (high - low) else 2
    rows, width = -(-len(frames) // columns), 6.6 / columns
    inches, stretch = ground.fit_section(length, high - low, width, min(6 / rows, 3.5))
    canvas, panels = charts.start(
        rows * (inches + 0.3) + 0.65, rows, columns, sharex=True, sharey=True, squeeze=False
    )
    # In points: about the spacing of the material's own.
    size = np.clip(0.6 * 72 * width * points["cell"] / length, 0.9, 4)
    for axes, frame in zip(panels.flat, frames, strict=False):
        ground.draw_cut(axes, cut, low)
        for each in frame["materials"]:
            # Water is drawn over sand, and finer, so that it shows in the pores.
            is_fine = each["is_water"] and len(colours) > 1
            style = {"ms": size * (0.75 if is_fine else 1), "mew": 0, "rasterized": True}
            order = 1.3 if each["is_water"] else 1.2
            axes.plot(*xy(each["dots"]), "o", color=colours[each["name"]], zorder=order, **style)
        ground.draw_outline(axes, frame["blocks"], charts.INK)
        axes.set(title=_when(frame), ylim=(low, high), aspect=stretch)
        axes.grid(False)
    for axes in panels.flat[len(frames) :]:
        axes.set_visible(False)
    for axes in panels[:, 0]:
        axes.set_ylabel("z (m)")
    for axes in panels.flat[len(frames) - columns : len(frames)]:
        axes.set_xlabel(_station_name(points))
        axes.tick_params(labelbottom=True)
    marks = [panels[0, 0].plot([], [], "o", color=colour)[0] for colour in colours.values()]
    canvas.legend(marks, map(charts.label, colours), loc="upper right", ncols=len(marks))
    canvas.suptitle(" ")  # makes room for the legend
    caption = "The material within half a cell of the section"
    caption += ", and the blocks that it cuts." if any(f["blocks"] for f in frames) else "."
    return charts.finish(canvas, "profiles", f"{caption} {where} {ground.scale_text(stretch)}")


def _surfaces(points: Numbers) -> Figure:
    frames, names = points["frames"], list(_materials(points))
    still = [[each["name"], each["surface"]] for each in frames[0]["materials"]]
    moved = {
        each["name"]
        for frame in frames
        for each in frame["materials"]
        if [each["name"], each["surface"]] not in still
    }
    names = [name for name in names if name in moved] or names
    canvas, panels = charts.start(min(2.1 * len(names), 8) + 0.5, len(names), squeeze=False)
    shades = matplotlib.colormaps["viridis"](np.linspace(0.85, 0, len(frames)))
    for axes, name in zip(panels.flat, names, strict=True):
        heights = []
        for frame, shade in zip(frames, shades, strict=True):
            for each in frame["materials"]:
                if each["name"] == name:
                    station, height = xy(each["surface"])
                    axes.plot(station, height, color=shade, lw=1.1, label=_when(frame))
                    heights.append(height)
        low, high = ground.span_of(*heights)
        low, high = low - points["cell"], high + points["cell"]
        ground.draw_cut(axes, points["cut"], low)
        axes.set(ylim=(low, high), ylabel=f"z of {charts.label(name, 16)} (m)")
        charts.legend_above(axes, 6)
    panels[-1, 0].set_xlabel(_station_name(points))
    caption = (
        "The top of the material in that section, without spray. The grid's cells are "
        f"{points['cell']:.3g} m wide. Heights are not to scale."
    )
    return charts.finish(canvas, "surfaces", caption)


def probes(run: Numbers) -> Section:
    parts = list[Part]()
    for quantity in dict.fromkeys(probe["quantity"] for probe in run["probes"]):
        found = [probe for probe in run["probes"] if probe["quantity"] == quantity]
        for first in range(0, len(found), _MOST_CURVES):
            parts.append(_probe_figure(found[first : first + _MOST_CURVES], len(parts)))
    return Section("Probes", parts)


def _probe_figure(found: list[Numbers], index: int) -> Figure:
    name, unit = found[0]["quantity"], found[0]["unit"]
    curves = [xy(probe["curve"]) for probe in found]
    largest = max(np.nanmax(abs(values), initial=0) for _, values in curves)
    factor, unit = prefixed(largest, unit)
    canvas, axes = charts.start(2.5)
    for probe, (time, values) in zip(found, curves, strict=True):
        axes.plot(time, values / factor, lw=1, label=charts.label(probe["name"]))
    axes.set(xlabel="Time (s)", ylabel=f"{name} ({unit})" if unit else name)
    charts.legend_above(axes, 3)
    remark = "Peaks depend on the size of cells or grains."
    if name == "Water level":
        remark = "A gap means dry ground."
    elif len(found) == 1 or name == "Force":
        peak = number(largest / factor, 3, UP)
        remark = f"The largest is {peak} {unit}. {remark}"
    return charts.finish(canvas, f"probes-{index}", f"{name} at the probes. {remark}")

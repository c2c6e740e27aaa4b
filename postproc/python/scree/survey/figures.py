"""Change maps and the stereonet."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree import charts
from scree.page import Figure, Numbers


def _pixels(view: Numbers, key: str) -> NDArray[np.float64]:
    return np.array(view[key], dtype=np.float64).reshape(view["rows"], view["columns"])


def change_maps(measured: Numbers, simulated: Numbers | None, name: str) -> Figure:
    views = {"Scanned": measured} | ({"Simulated": simulated} if simulated else {})
    changes = [_pixels(view, "change") for view in views.values()]
    sizes = np.abs(np.concatenate([each[np.isfinite(each)] for each in changes]))
    limit = float(np.percentile(sizes, 98)) if sizes.size else 1.0
    width, height = (measured["pixel"] * measured[key] for key in ("columns", "rows"))
    inches = min(max(6 / len(views) * height / width, 1.2), 5) + 0.7
    canvas, panels = charts.start(inches, 1, len(views), squeeze=False, sharey=True)
    place = {"extent": (0, width, 0, height), "origin": "lower", "interpolation": "nearest"}
    for axes, title, change in zip(panels.flat, views, changes, strict=True):
        axes.imshow(_pixels(measured, "shade"), cmap="gray", vmin=-0.7, vmax=1.2, **place)
        image = axes.imshow(change, cmap="coolwarm", vmin=-limit, vmax=limit, **place)
        axes.set(title=title, xlabel="Across (m)")
        axes.grid(False)
    panels.flat[0].set_ylabel("Up the slope (m)")
    canvas.colorbar(image, ax=panels, label="Loss and gain (m)", shrink=0.8)
    corner = ", ".join(f"{each:.1f}" for each in measured["corner"])
    caption = (
        "M3C2 distances that are significant and over the least thickness, seen square on to the "
        f"slope. The line of sight at the lower left passes through ({corner})."
    )
    return charts.finish(canvas, name, caption)


def _projected(directions: NDArray[np.float64]) -> Any:
    """Lambert's equal areas, of unit vectors in the lower hemisphere."""
    x, y, z = directions
    return x / np.sqrt(1 - z), y / np.sqrt(1 - z)


def _poles(rows: list[Numbers]) -> NDArray[np.float64]:
    dip, bearing = (np.radians([row[key] for row in rows]) for key in ("dip", "dip_direction"))
    return -np.array([np.sin(dip) * np.sin(bearing), np.sin(dip) * np.cos(bearing), np.cos(dip)])


def _great_circle(row: Numbers) -> Any:
    bearing, turn = np.radians(row["dip_direction"]), np.linspace(0, np.pi, 91)
    strike = np.array([np.cos(bearing), -np.sin(bearing), 0])
    down = np.cross(strike, _poles([row])[:, 0])
    return np.outer(strike, np.cos(turn)) + np.outer(-np.sign(down[2] or -1) * down, np.sin(turn))


def stereonet(joints: Numbers) -> Figure:
    canvas, axes = charts.start(3.8)
    turn = np.linspace(0, 2 * np.pi, 181)
    for plunge in np.radians([0, 30, 60]):
        ring = np.array([np.cos(turn), np.sin(turn), np.full_like(turn, -np.tan(plunge))])
        axes.plot(*_projected(ring * np.cos(plunge)), color=charts.GREY, lw=0.4 if plunge else 1)
    for letter, x, y in (("N", 0, 1), ("E", 1, 0), ("S", 0, -1), ("W", -1, 0)):
        axes.text(1.07 * x, 1.07 * y, letter, ha="center", va="center")
    usual = np.median([row["area"] for row in joints["planes"]])
    for row in [{"set": 0}, *joints["sets"]]:
        if not (planes := [each for each in joints["planes"] if each["set"] == row["set"]]):
            continue
        colour, label = charts.COLOURS[row["set"] - 1], "In no set"
        if row["set"]:
            label = f"Set {row['set']}: {row['dip']:.0f}° towards {row['dip_direction']:.0f}°"
            axes.plot(*_projected(_great_circle(row)), color=colour, lw=1)
        sizes = np.clip([12 * np.sqrt(each["area"] / usual) for each in planes], 3, 60)
        style = {"color": colour, "lw": 0, "alpha": 0.7, "rasterized": len(planes) > 500}
        axes.scatter(*_projected(_poles(planes)), sizes, label=label, **style)
    axes.set(aspect=1, xlim=(-1.12, 1.12), ylim=(-1.12, 1.12))
    axes.set_axis_off()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    caption = "Poles of the planes, and the great circle of each set: lower hemisphere, equal area."
    return charts.finish(canvas, "stereonet", caption)

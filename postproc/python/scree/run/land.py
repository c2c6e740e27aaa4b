"""The page of a case with stages. Its numbers come from postproc/report/land.cpp."""

import numpy as np
from matplotlib import colors, patches

from scree import charts
from scree.charts import Axes, Canvas
from scree.page import Facts, Figure, Numbers, Part, Section, Table, Text
from scree.run.ground import places_of, values_of
from scree.wording import NONE, count, number

_COVERS = {
    "Bedrock": "#99948c",
    "Weak rock": "#ad7354",
    "Rocks": "#4a4a4f",
    "Sand": "#e6c785",
    "Water": "#3373a6",
}
_MOVES = (
    "edited",
    "eroded",
    "supplied",
    "deposited",
    "carried",
    "left",
    "regridded",
    "released",
    "blocks",
    "returned",
)
_MATERIALS = ("bedrock", "weak", "rocks", "sand", "water")


def summary(run: Numbers) -> Section:
    facts = [("Status", run["status"].capitalize())]
    if land := (run["summary"] or {}).get("land"):
        facts.append(
            ("Land", f"{land['columns']:,} by {land['rows']:,} columns of {number(land['cell'])} m")
        )
        facts.append(
            ("Stages done", ", ".join(stage["name"] for stage in run["summary"]["stages"]) or NONE)
        )
    return Section("Summary", [Facts(facts)])


def _start_relief(maps: Numbers) -> tuple[Canvas, Axes, tuple[float, ...]]:
    shade = maps["shade"]
    x, y = places_of(shade, corners=True)
    extent = (x.min(), x.max(), y.min(), y.max())
    canvas, axes = charts.start(min(5.5 * shade["rows"] / shade["columns"] + 0.9, 6.5))
    axes.imshow(values_of(shade), cmap="gray", vmin=-0.2, vmax=1, origin="lower", extent=extent)
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.grid(False)
    axes.locator_params(nbins=5)
    return canvas, axes, extent


def _cover(maps: Numbers) -> Figure:
    canvas, axes, extent = _start_relief(maps)
    classes = values_of(maps["cover"])
    if "water" in maps:
        classes[values_of(maps["water"]) > 0] = len(_COVERS)
    axes.imshow(
        np.where(classes > 0, classes, np.nan),
        cmap=colors.ListedColormap(list(_COVERS.values())),
        vmin=0.5,
        vmax=len(_COVERS) + 0.5,
        alpha=0.55,
        origin="lower",
        extent=extent,
        interpolation="nearest",
    )
    keys = [patches.Patch(color=colour, label=name) for name, colour in _COVERS.items()]
    axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1))
    return charts.finish(
        canvas, "cover", "The land at the end, and what is on top. Water may lie in a cave."
    )


def _change(maps: Numbers) -> list[Figure]:
    gains = values_of(maps["change"])
    sizes = np.abs(gains[np.isfinite(gains) & (gains != 0)])
    if sizes.size == 0:
        return []
    limit = np.percentile(sizes, 99)
    canvas, axes, extent = _start_relief(maps)
    image = axes.imshow(
        gains, cmap="RdBu_r", vmin=-limit, vmax=limit, alpha=0.75, origin="lower", extent=extent
    )
    canvas.colorbar(image, ax=axes, label="Gain (m)", extend="both", shrink=0.8)
    caption = (
        "The change in each column's solid, caves included, since the first erosion or fall, or "
        f"without one since the start. It runs from {number(float(np.nanmin(gains)))} to "
        f"{number(float(np.nanmax(gains)))} m."
    )
    return [charts.finish(canvas, "change", caption)]


def maps(run: Numbers) -> Section:
    found = run["maps"]
    parts: list[Part] = []
    if "shade" in found and "cover" in found:
        parts.append(_cover(found))
    if "shade" in found and "change" in found:
        parts += _change(found)
    return Section("Land", parts)


def volumes(run: Numbers) -> Section:
    rows = run["volumes"]
    if not rows:
        return Section("Volumes", [])

    def table(caption: str, columns: tuple[str, ...], note: str) -> Table:
        used = [column for column in columns if any(row[column] for row in rows)]
        cells = [[row["name"], *(number(row[column], 4) for column in used)] for row in rows]
        return Table(
            caption, ["Stage", *(column.capitalize() for column in used)], cells, note=note
        )

    moved = (
        "Eroded and supplied add up to deposited, carried and left. Regridded is what a change to "
        "voxels or distances and back has added. A fall releases land as blocks, which have no "
        "pores, and returns those that stop."
    )
    return Section(
        "Volumes",
        [
            table("What each stage moved, in m³ with pores.", _MOVES, moved),
            table(
                "The land after each stage, in m³.",
                _MATERIALS,
                "Bedrock counts from the land's floor.",
            ),
        ],
    )


def falls(run: Numbers) -> Section:
    stages = [stage for stage in (run["summary"] or {}).get("stages", []) if "blocks" in stage]
    facts = [
        (
            stage["name"],
            f"{count(stage['blocks']['released'], 'block')}, of which "
            f"{stage['blocks']['stopped']:,} stopped. See {stage['folder']}/report.html",
        )
        for stage in stages
    ]
    return Section(
        "Falls", [Text("Each fall has a report of its own."), Facts(facts)] if facts else []
    )

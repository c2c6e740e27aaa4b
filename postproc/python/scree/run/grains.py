"""Single grains over time."""

import numpy as np
from matplotlib.collections import EllipseCollection

from scree import charts
from scree.page import Numbers, Section
from scree.wording import fixed

_COLOURS = np.array(["#c8963e", "#8c6239", charts.GREEN, charts.PURPLE])


def slices(run: Numbers) -> Section:
    if not (grains := run["grains"]):
        return Section("Grains", [])
    frames, (left, low), (right, high) = grains["frames"], grains["low"], grains["high"]
    shape = (high - low) / (right - left)
    columns = min(len(frames), 1 if shape < 0.2 else 2 if shape < 0.8 else 3)
    rows = -(-len(frames) // columns)
    inches = min(shape * 6 / columns, 3.2)
    canvas, panels = charts.start(
        rows * (inches + 0.35) + 0.5, rows, columns, sharex=True, sharey=True, squeeze=False
    )
    for axes, frame in zip(panels.flat, frames, strict=False):
        x, z, radius, entry = np.reshape(frame["discs"], (-1, 4)).T
        discs = EllipseCollection(
            2 * radius,
            2 * radius,
            0,
            units="xy",
            offsets=np.column_stack([x, z]),
            offset_transform=axes.transData,
            facecolors=_COLOURS[entry.astype(int) % len(_COLOURS)],
            rasterized=True,
        )
        axes.add_collection(discs)
        when = "At the end" if frame["time"] is None else f"{frame['time']:.3g} s"
        axes.set(title=when, xlim=(left, right), ylim=(low, high), aspect=1)
        axes.grid(False)
    for axes in panels.flat[len(frames) :]:
        axes.set_visible(False)
    canvas.supxlabel("x (m)", size="medium")
    canvas.supylabel("z (m)", size="medium")
    caption = (
        f"The grains that the plane y = {fixed(grains['y'], 3)} m cuts, coloured by their entry."
    )
    return Section("Grains", [charts.finish(canvas, "grains", caption)])

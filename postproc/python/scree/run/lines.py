"""What reaches each fence and line."""

import numpy as np
from matplotlib import ticker

from scree import charts
from scree.charts import Axes
from scree.page import Figure, Numbers, Part, Section, Table, Text
from scree.wording import DOWN, NONE, UP, count, lost_note, number, per_cent, share_with_interval

# The name of each quantity, and the factor to its unit.
_QUANTITIES = {
    "kinetic": ("Kinetic energy (kJ)", 1e-3),
    "top_height": ("Height of the top (m)", 1),
    "height": ("Height of the centre (m)", 1),
    "normal_height": ("Centre to nearest ground (m)", 1),
    "speed": ("Speed (m/s)", 1),
    "station": ("Distance along the line (m)", 1),
}
_FEWEST = 10  # blocks, for a distribution


def title(line: Numbers) -> str:
    return f"{'Fence' if line['fence'] else 'Line'} “{line['name']}”"


def headline(line: Numbers) -> str:
    shares = line["shares"][0]
    text = f"Reached by {shares['reached']:,.0f} of {count(shares['released'], 'block')}"
    text += f" ({per_cent(shares['reached_share'])} %).{lost_note(shares)}"
    if line["fence"] and shares["reached"]:
        text += f" {_outcomes(shares)}."
    percentile = 100 if _is_scarce(line) else 95
    energy, top = _design(line, "kinetic", percentile), _design(line, "top_height", percentile)
    if energy and top:
        text += " Greatest values:" if _is_scarce(line) else " 95th percentiles:"
        text += f" energy {number(1e-3 * energy['value'], 3, UP)} kJ,"
        text += f" top at {number(top['value'], 3, UP)} m"
        is_open = percentile == 95 and energy["high"] is None
        text += " (too few blocks to bound them)." if is_open else "."
    return text


def fences(run: Numbers) -> Section:
    parts = list[Part]()
    if counted := [line for line in run["lines"] if line["shares"]]:
        parts.append(_share_table(counted))
    for index, line in enumerate(run["lines"]):
        if _design(line, "kinetic", 95):
            parts.append(_design_table(line))
        if line["samples"] >= _FEWEST:
            parts.append(_distributions(line, index))
        elif not line["shares"]:
            parts.append(Text(f"{title(line)}: {count(line['samples'], 'crossing')} on record."))
    return Section("Fences and lines", parts)


def _is_scarce(line: Numbers) -> bool:
    found = _design(line, "kinetic", 100)
    return found is None or found["samples"] < _FEWEST


def _outcomes(shares: Numbers) -> str:
    return "Held: {held:,.0f}; over it: {over:,.0f}; through it: {broke:,.0f}".format(**shares)


def _design(line: Numbers, quantity: str, percentile: int) -> Numbers | None:
    for row in line["design"]:
        if (row["quantity"], row["percentile"]) == (quantity, percentile) and row["samples"]:
            return dict(row)
    return None


def _share_table(lines: list[Numbers]) -> Table:
    rows = []
    for line in lines:
        shares, fence = line["shares"][0], line["fence"]
        outcomes = [f"{shares[key]:,.0f}" if fence else NONE for key in ("held", "over", "broke")]
        reached = f"{shares['reached']:,.0f}"
        rows.append([title(line), reached, share_with_interval(shares, "reached"), *outcomes])
    released = count(lines[0]["shares"][0]["released"], "released block")
    return Table(
        f"Of {released}, those that reach each line.",
        ["", "Reached by", "Share (%)", "Held", "Flew over", "Broke through"],
        rows,
        note="In brackets are Wilson's 95 % intervals. A fence meets each block undamaged, and "
        "hides what it holds from the lines behind it.",
    )


def _design_table(line: Numbers) -> Table:
    percentiles = (100,) if _is_scarce(line) else (50, 95, 99, 100)
    rows = []
    for quantity, (name, factor) in _QUANTITIES.items():
        found = [_design(line, quantity, percentile) for percentile in percentiles]
        if any(found):
            rows.append([name, *(_design_cell(row, factor) if row else NONE for row in found)])
    if _is_scarce(line):
        note = "Too few blocks reach it for design values. Heights are plumb."
        return Table(f"{title(line)}: on first crossing.", ["", "Greatest"], rows, note=note)
    return Table(
        f"{title(line)}: design values, without safety factors.",
        ["", "Median", "95th percentile", "99th percentile", "Maximum"],
        rows,
        note="Of each block's first crossing, rounded up. In brackets are 95 % confidence "
        "intervals; ∞ means too few blocks for an upper bound. Heights are plumb.",
    )


def _design_cell(row: Numbers, factor: float) -> str:
    value = number(factor * row["value"], 3, UP)
    if row["percentile"] == 100:
        return value
    high = "∞" if row["high"] is None else number(factor * row["high"], 3, UP)
    return f"{value} ({number(factor * row['low'], 3, DOWN)} to {high})"


def _distributions(line: Numbers, index: int) -> Figure:
    canvas, panels = charts.start(3.9, 2, 2)
    quantities = ("kinetic", "top_height", "speed", "station")
    caption = f"{title(line)}: the first crossings of {count(line['samples'], 'block')}."
    for axes, quantity in zip(panels.flat, quantities, strict=True):
        name, factor = _QUANTITIES[quantity]
        end = draw_histogram(axes, line["histograms"][quantity], factor)
        axes.set_xlabel(name)
        for percentile, style in ((95, "--"), (99, ":")):
            if row := _design(line, quantity, percentile):
                axes.axvline(
                    factor * row["value"], color=charts.INK, ls=style, label=f"{percentile} %"
                )
        if limit := (line["fence"] or {}).get(quantity):
            what, unit = ("capacity", "kJ") if quantity == "kinetic" else ("height", "m")
            caption += f" Its {what} is {factor * limit:,.6g} {unit}."
            # Far beyond the samples it would squeeze them out of sight.
            if factor * limit < 3 * end:
                axes.axvline(factor * limit, color=charts.RED, label=f"Fence's {what}")
        charts.legend_above(axes)
    return charts.finish(canvas, f"line-{index}", caption)


def draw_histogram(axes: Axes, bins: Numbers, factor: float = 1) -> float:
    """Returns its upper end."""
    edges = factor * (bins["start"] + bins["width"] * np.arange(len(bins["counts"]) + 1))
    if bins["counts"]:
        axes.stairs(bins["counts"], edges, fill=True, color="#7fb2d6")
        axes.stairs(bins["counts"], edges, color=charts.BLUE, lw=0.6)
    axes.set_ylabel("Blocks")
    axes.yaxis.set_major_locator(ticker.MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.locator_params(axis="x", nbins=6)
    return float(edges[-1])

"""How many blocks, and how much rock, end up where."""

import numpy as np

from scree import charts
from scree.charts import xy
from scree.page import Figure, Numbers, Part, Section, Table
from scree.wording import NONE, UP, count, lost_note, number, per_cent, share_with_interval

_MOST_BARS = 25


def headline(zone: Numbers) -> str:
    return (
        f"Entered by {zone['arrived']:,.0f} of {count(zone['released'], 'block')} "
        f"({per_cent(zone['arrived_share'])} %); {zone['stayed']:,.0f} stopped there."
        + lost_note(zone)
    )


def shares(run: Numbers) -> Section:
    zones = [zone for zone in run["tables"].get("zones", []) if zone["released"]]
    parts: list[Part] = [_share_table(zones), _share_bars(zones)] if zones else []
    if rows := run["tables"].get("zone_volumes"):
        parts.append(_volume_table(rows))
    return Section("Zones", parts)


def _share_table(zones: list[Numbers]) -> Table:
    rows = [
        [
            zone["zone"],
            f"{zone['arrived']:,.0f}",
            share_with_interval(zone, "arrived"),
            f"{zone['stayed']:,.0f}",
            share_with_interval(zone, "stayed"),
        ]
        for zone in zones
    ]
    return Table(
        f"Of {count(zones[0]['released'], 'released block')}, those in each zone.",
        ["Zone", "Entered", "Share (%)", "Stopped", "Share (%)"],
        rows,
        note="In brackets are Wilson's 95 % intervals. They take the blocks as independent, so "
        "they are too narrow where several fall in one run. A block that starts in a zone has "
        "entered it.",
    )


def _share_bars(zones: list[Numbers]) -> Figure:
    caption = "Shares of the released blocks, with their 95 % intervals."
    if len(zones) > _MOST_BARS:
        zones = sorted(zones, key=lambda zone: -float(zone["arrived"]))[:_MOST_BARS]
        caption += f" These are the {_MOST_BARS} zones that most blocks enter."
    canvas, axes = charts.start(0.8 + 0.3 * len(zones))
    rows = np.arange(len(zones))
    for key, label, shift in (("arrived", "Entered", -0.19), ("stayed", "Stopped", 0.19)):
        share, low, high = (
            100 * np.array([zone[f"{key}_{part}"] for zone in zones], dtype=float)
            for part in ("share", "low", "high")
        )
        axes.barh(rows + shift, share, 0.36, label=label)
        axes.hlines(rows + shift, low, high, color=charts.INK, lw=1)
    axes.set_yticks(rows, [charts.label(zone["zone"]) for zone in zones])
    axes.set(xlabel="Share of the released blocks (%)", ylim=(len(zones) - 0.5, -0.5))
    axes.grid(False, axis="y")
    charts.legend_above(axes)
    return charts.finish(canvas, "zones", caption)


def _volume_table(rows: list[Numbers]) -> Table:
    cells = [
        [
            row["zone"],
            row["kind"],
            number(row["volume"]),
            per_cent(row["share"]),
            f"{per_cent(row['share_least'])} to {per_cent(row['share_most'])}",
            *(number(row[key]) if row["blocks"] else NONE for key in ("size_p50", "size_most")),
        ]
        for row in rows
    ]
    return Table(
        "The volume that stops in each zone, as a mean of the runs.",
        [
            *("Zone", "Kind", "Volume (m³)", "Share (%)", "In one run (%)"),
            *("Median block (m³)", "Largest (m³)"),
        ],
        cells,
        text_columns=2,
        note="Of the blocks that were displaced by over half their size, or broke. "
        "Shares are of all the volume of that kind.",
    )


def volumes(run: Numbers) -> list[Part]:
    parts: list[Part] = [_balance(each, n) for n, each in enumerate(run["balances"])]
    if envelopes := run["tables"].get("envelopes"):
        rows = [
            [f"{row['per_cent']:g} %", number(row["run_out"], 3, UP), number(row["area"], 3, UP)]
            for row in envelopes
        ]
        header = ["Share of the deposit", "Distance from the source (m)", "Convex area (m²)"]
        parts.append(Table("How far the source's rock spreads, over all runs.", header, rows))
    return parts


def _balance(balance: Numbers, index: int) -> Figure:
    canvas, (local, summed) = charts.start(3.3, 2, sharex=True)
    for key, sign, colour in (("gain", 1, charts.RED), ("loss", -1, charts.BLUE)):
        station, volume = xy(balance[key])
        local.fill_between(station, sign * volume, color=colour, lw=0, label=key.capitalize())
    local.set_ylabel("Volume (m³/m)")
    charts.legend_above(local)
    summed.plot(*xy(balance["net"]), color=charts.INK)
    summed.set(xlabel="Distance along the section (m)", ylabel="Net so far (m³)")
    caption = f"Rock that is lost and gained along the section “{balance['name']}”."
    return charts.finish(canvas, f"balance-{index}", caption)

"""The page of a survey, from its survey.json and the files beside it."""

import json
import math
from pathlib import Path

from scree.page import Facts, Listing, Numbers, Page, Part, Section, Table, Text
from scree.survey import figures
from scree.wording import count, number, per_cent

_MOST_CLUSTERS = 12
_STAGED = "These clouds were sampled from a staged fall. Nothing here was measured in the field."


def survey_page(survey: Numbers, folder: Path) -> Page:
    def beside(name: str) -> Numbers:
        return dict(json.loads((folder / name).read_bytes())) if (folder / name).exists() else {}

    comparison = beside("comparison.json")
    settings = folder / "settings.toml"
    sections = [
        Section("Change", _change(survey, beside("views.json"), comparison)),
        Section("Scanned and simulated volumes", _zones(comparison)),
        Section("Joints", _joints(survey)),
        Section("Scans", _scans(survey)),
        Section("Settings", [Listing(settings.read_text().strip())] if settings.exists() else []),
    ]
    warnings = [_STAGED] if "staged" in survey else []
    warnings += [f"{each[0].upper()}{each[1:]}." for each in survey["warnings"]]
    if loose := sum(comparison.get("blocks", {}).get(fate, 0) for fate in ("exited", "moving")):
        warnings.append(f"In the run, {count(loose, 'block')} left the terrain or did not stop.")
    subtitle = f"Surveyed with Scree. Results in “{folder.resolve().name}”."
    return Page(survey["title"] or "Survey", subtitle, sections, warnings)


def _change(survey: Numbers, views: Numbers, comparison: Numbers) -> list[Part]:
    if "change" not in survey:
        return []
    change = survey["change"]
    facts = [
        ("Core points", f"{change['cores']:,}, of which {change['unmatched']:,} have no distance"),
        ("Level of detection", f"{number(change['detection'])} m, as a median, at 95 %"),
        ("Cylinder", f"{number(change['radius'])} m in radius, {number(change['depth'])} m deep"),
        ("Least cluster", f"{number(change['least'])} m, {number(change['least_volume'])} m³"),
    ]
    if rock := survey.get("rock"):
        facts.insert(0, ("Rock", f"{number(rock['volume'])} m³, which is loss {rock['cluster']}"))
    parts: list[Part] = [Facts(facts)]
    for index, view in enumerate(views.get("views", [])):
        simulated = comparison["views"][index] if comparison else None
        parts.append(figures.change_maps(view, simulated, f"change-{index}"))
    rows = [
        [
            f"{row['kind'].capitalize()} {row['cluster']}",
            *(number(row[key]) for key in ("volume", "depth")),
            *(f"{row[axis]:.1f}" for axis in "xyz"),
            per_cent(row["seen"]),
        ]
        for row in change["clusters"]
        if row["cluster"] <= _MOST_CLUSTERS
    ]
    header = ["Cluster", "Volume (m³)", "Deepest (m)", "x", "y", "z", "Scanned (%)"]
    note = "The last column is the share of a body's surface that has points near it."
    return [*parts, Table("The largest clusters.", header, rows, note=note)] if rows else parts


def _zones(comparison: Numbers) -> list[Part]:
    if not comparison:
        return []
    keys = ("measured_loss", "simulated_loss", "measured_gain", "simulated_gain", "simulated_solid")
    return [
        Table(
            "Volumes in each zone, in m³.",
            ["Zone", "Loss, scanned", "Simulated", "Gain, scanned", "Simulated", "Solid rock"],
            [[row["zone"], *(number(row[key]) for key in keys)] for row in comparison["zones"]],
            note="Both gains are what lies under the scanned surface: with the voids of a heap, "
            "and without fragments too small to detect. The last column is all the rock that stops "
            "there in the run. Only one loss falls in the case.",
        ),
        Text(f"The run is {comparison['results']}."),
    ]


def _joints(survey: Numbers) -> list[Part]:
    if "joints" not in survey:
        return []
    joints = survey["joints"]
    if not joints["planes"]:
        return [Text("No plane was found.")]
    rows = [
        [
            str(row["set"]),
            *(f"{row[key]:.1f}" for key in ("dip", "dip_direction", "scatter")),
            *(number(row[key]) for key in ("spacing", "area")),
            str(row["planes"]),
        ]
        for row in joints["sets"]
    ]
    header = [
        "Set",
        "Dip (°)",
        "Direction (°)",
        "Scatter (°)",
        "Spacing (m)",
        "Area (m²)",
        "Planes",
    ]
    note = "A scan shows flat faces, and cannot tell which are joints. Check the sets on site."
    parts: list[Part] = [figures.stereonet(joints), Table("Sets.", header, rows, note=note)]
    return [*parts, Listing(f"cut.sets = {joints['cut']}")] if joints["cut"] else parts


def _scans(survey: Numbers) -> list[Part]:
    rows = [
        [
            name.capitalize(),
            f"{scan['read']:,}",
            *(
                f"{scan['dropped'][key]:,}"
                for key in ("class", "crop", "thin", "outliers", "shape")
            ),
            *(number(scan[key]) for key in ("spacing", "roughness")),
        ]
        for name in ("before", "after")
        if (scan := survey.get(name))
    ]
    header = ["Scan", "Read", "By class", "Cropped", "Thinned", "Outliers", "By shape"]
    header += ["Spacing (m)", "Roughness (m)"]
    facts = []
    if align := survey.get("align"):
        facts += [
            ("Moved by", f"{number(math.hypot(*align['move']))} m and {number(align['degrees'])}°"),
            ("Overlap", f"{per_cent(align['overlap'])} %"),
            ("Fit", f"{number(align['rms'])} m RMS, on {per_cent(align['unchanged'])} % of that"),
        ]
    if mesh := survey.get("mesh"):
        size = f"{count(mesh['triangles'], 'triangle')} on {number(mesh['area'])} m²"
        facts.append(("Terrain", f"{size}, from cells of {number(mesh['cell'])} m"))
    facts.append(("Time", f"{number(sum(survey['seconds'].values()), 2)} s"))
    return [Table("Points that were read, and dropped.", header, rows), Facts(facts)]

"""The page of element tests, from their element.json and their tables."""

from pathlib import Path

import numpy as np

from scree import charts
from scree.element.columns import axis_of
from scree.page import Figure, Listing, Numbers, Page, Section, Table, Text
from scree.results import Columns, Results
from scree.wording import number

_SIGNS = (
    "Compression is positive, and stresses are effective. Strains count from the end of "
    "consolidation. These curves are those of the materials' laws, and no measurements."
)
_ENDS = {"completed": "End of the path", "strain_limit": "Strain limit"}
# More tests than this in one figure could not be told apart.
_MOST_CURVES = 6


def element_page(numbers: Numbers, folder: Path) -> Page:
    results = Results(folder)
    tests = [test | {"name": name} for name, test in numbers["tests"].items()]
    sections = [Section("Summary", [Text(_SIGNS), _overview(tests)])]
    for index, group in enumerate(_groups(tests)):
        tables = [results.table(test["name"]) for test in group]
        title = _kind_text(group[0]) + (f": {group[0]['name']}" if len(group) == 1 else "")
        sections.append(Section(title, [_curves(group, tables, index), _results(group)]))
    sections.append(Section("The inputs", [Listing(numbers["input"])]))
    subtitle = f"Element tests with {numbers['version']}"
    return Page(numbers["title"], subtitle, sections, numbers["cautions"])


def _kind_text(test: Numbers) -> str:
    words = ["cyclic"] if test["is_cyclic"] else []
    if test["kind"] in ("triaxial", "simple-shear"):
        words.append("drained" if test["drained"] else "undrained")
    words.append({"isotropic": "isotropic compression"}.get(test["kind"], test["kind"]))
    return " ".join(words).replace("-", " ").capitalize()


def _groups(tests: list[Numbers]) -> list[list[Numbers]]:
    """Monotonic tests of one kind share a figure. Loops would hide each other."""
    kinds: dict[tuple[str, str], list[Numbers]] = {}
    for test in tests:
        key = (_kind_text(test), test["name"] if test["is_cyclic"] else "")
        kinds.setdefault(key, []).append(test)
    return [
        group[first : first + _MOST_CURVES]
        for group in kinds.values()
        for first in range(0, len(group), _MOST_CURVES)
    ]


def _overview(tests: list[Numbers]) -> Table:
    rows = [
        [test["name"], _kind_text(test), test["material"], _ENDS[test["status"]]] for test in tests
    ]
    header = ["Test", "Kind", "Material", "Ended at"]
    return Table("The tests. Each has a table, NAME.csv.", header, rows, text_columns=4)


def _results(group: list[Numbers]) -> Table:
    rows = []
    for name in group[0]["results"]:
        title, factor = axis_of(name)
        values = [test["results"][name] for test in group]
        rows.append([title, *(number(value and round(factor * value, 6), 4) for value in values)])
    stress, strain = (group[0][f"driven_{part}"].replace("_", " ") for part in ("stress", "strain"))
    caption = f"The results. The stress is {stress}, and the strain is {strain}."
    return Table(caption, ["", *(test["name"] for test in group)], rows)


def _plots_of(test: Numbers, has_pores: bool) -> list[tuple[str, str]]:
    """The x and the y of each plot, as a laboratory would draw them."""
    strain, stress = test["driven_strain"], test["driven_stress"]
    if test["kind"] in ("oedometer", "isotropic"):
        plots = [(strain, stress), (stress, "void_ratio" if has_pores else strain)]
        return plots + [(stress, "radial_stress"), ("p", "q")] * (test["kind"] == "oedometer")
    normal = "p" if test["kind"] == "triaxial" else "axial_stress"
    response = "volumetric_strain" if test["drained"] else "excess_pore_pressure"
    if test["is_cyclic"]:
        return [(strain, stress), (normal, stress), ("cycle", response), ("cycle", strain)]
    return [(strain, stress), (normal, stress), (strain, response), (strain, "friction_angle")]


def _curves(group: list[Numbers], tables: list[Columns], index: int) -> Figure:
    first = group[0]
    plots = _plots_of(first, all(np.isfinite(table["void_ratio"][0]) for table in tables))
    canvas, panels = charts.panels(len(plots), 2, 2.3)
    for axes, (x, y) in zip(panels, plots, strict=True):
        (x_title, x_factor), (y_title, y_factor) = axis_of(x), axis_of(y)
        for test, table in zip(group, tables, strict=True):
            # Rounded, so that a constant shows as one, and not as its round-off.
            axes.plot(
                np.round(x_factor * table[x], 6),
                np.round(y_factor * table[y], 6),
                label=charts.label(test["name"]),
                lw=0.8 if test["is_cyclic"] else None,
                rasterized=len(table[x]) > 20_000,
            )
        axes.set(xlabel=x_title, ylabel=y_title)
        axes.locator_params(nbins=6)
        if y.endswith("_strain") and y != "shear_strain" and (x, y) != ("cycle", "axial_strain"):
            axes.invert_yaxis()
        if x == first["driven_stress"] and y in ("void_ratio", first["driven_strain"]):
            # An unloaded specimen would stretch the axis without end.
            most = x_factor * max(table[x].max() for table in tables)
            least = x_factor * min(table[x].min() for table in tables)
            if most > 0:
                axes.set(xscale="log", xlim=(0.9 * max(least, most / 1000), 1.1 * most))
        elif x in ("p", "axial_stress") and y != "radial_stress" and axes.get_xlim()[0] > 0:
            axes.set_xlim(0, 1.05 * axes.get_xlim()[1])
    if len(group) > 1:
        charts.legend_above(panels[0], 3)
        # It is wider than its plot, which must not shrink for it.
        panels[0].get_legend().set_in_layout(False)
        panels[0].set_title("\n" * ((len(group) - 1) // 3) + " ")
    return charts.finish(canvas, f"tests-{index}", f"{_kind_text(first)}.")

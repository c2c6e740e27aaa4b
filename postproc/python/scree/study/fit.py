"""What a calibration found, and how well that meets the observations."""

import numpy as np

from scree import charts
from scree.element.columns import axis_of
from scree.page import Figure, Numbers, Part, Section, Table
from scree.study import naming
from scree.wording import NONE, number

_USES = {False: ("Fitted", charts.BLUE), True: ("Left out", charts.RED)}


def fit_sections(study: Numbers) -> list[Section]:
    parts: list[Part] = [_values(study), _misses(study["fit"]["observed"]), _search(study)]
    if len(study["factors"]) > 1:
        parts.append(_correlations(study))
    sections = [Section("The fit", parts)]
    for index, observed in enumerate(study["fit"]["observed"]):
        if "axes" in observed:
            parts = [_curve(observed, index)]
        elif observed["comparisons"][0]["station"] is not None:
            parts = [_profile(observed, index)]
        else:
            parts = [_comparisons(observed)]
        if observed["spreads"]:
            parts.append(_spreads(observed, index))
        sections.append(Section(f"Observed: {observed['name']}", parts))
    if study["results"]:
        found = zip(study["results"], study["samples"][-1]["results"], strict=True)
        rows = [[naming.with_unit(result), naming.estimate_text(value)] for result, value in found]
        table = Table("In brackets are 95 % intervals, for the runs' chance.", ["", "Value"], rows)
        sections.append(Section("Results of the fitted case", [table]))
    return sections


def _values(study: Numbers) -> Table:
    fit = study["fit"]
    rows = [
        [naming.with_unit(factor), found["verdict"].capitalize(), naming.estimate_text(found)]
        for factor, found in zip(study["factors"], fit["factors"], strict=True)
    ]
    note = "In brackets are 95 % intervals, each with the other keys free."
    if fit["widening"] > 1.05:
        note += f" They are widened {fit['widening']:.2g} times, as the misses exceed the errors."
    caption = "The calibrated values. fitted.toml is the case with them."
    return Table(caption, ["", "Verdict", "Value"], rows, text_columns=2, note=note)


def _misses(sets: list[Numbers]) -> Table:
    rows = [
        [naming.with_unit(each)]
        + [
            number(each[use][kind], 2)
            for use in ("fitted", "left_out")
            for kind in ("size", "score")
        ]
        for each in sets
    ]
    return Table(
        "By how much the fitted case misses the observations, as root mean squares.",
        ["", "Fitted", "In standard errors", "Left out", "In standard errors"],
        rows,
        note="Chance alone gives about 1 standard error. Only what was left out is a prediction.",
    )


def _correlations(study: Numbers) -> Table:
    names = [factor["name"] for factor in study["factors"]]
    rows = [
        [name, *(f"{value:z.2f}".replace("-", "\N{MINUS SIGN}") for value in row)]
        for name, row in zip(names, study["fit"]["correlations"], strict=True)
    ]
    note = "Near 1 or \N{MINUS SIGN}1, one key can make up for another, so use them only together."
    return Table("Correlations of the calibrated values.", ["", *names], rows, note=note)


def _search(study: Numbers) -> Figure:
    samples = study["samples"]
    misfits = np.array([sample["misfit"] for sample in samples], dtype=np.float64)
    # A misfit of zero has no place on the axis.
    misfits = np.maximum(misfits, 0.01)
    rounds = [sample["round"] for sample in samples]
    canvas, panels = charts.panels(len(study["factors"]), 3, 2.2, sharey=True)
    for k, (axes, found) in enumerate(zip(panels, study["fit"]["factors"], strict=True)):
        x = naming.place_along_x(axes, study["factors"][k], [s["levels"][k] for s in samples])
        axes.axvspan(found["low"], found["high"], color=charts.ORANGE, alpha=0.25, lw=0)
        axes.scatter(x, misfits, s=8, lw=0, c=rounds, cmap="Blues", vmin=-0.6 * rounds[-1])
        axes.plot(x[-1], misfits[-1], "*", ms=9, color=charts.RED)
        axes.set_yscale("log")
    canvas.supylabel("Miss, in standard errors", fontsize="medium")
    caption = "The search. Later samples are darker. The star is the fit, in its 95 % interval."
    return charts.finish(canvas, "search", caption)


def _comparisons(observed: Numbers) -> Table:
    rows = [
        [
            each["name"],
            _USES[each["is_left_out"]][0],
            f"{each['count']:,}",
            number(each["observed"], 4 if each["error"] is None else _digits(each)),
            NONE if each["error"] is None else number(each["error"], 2),
            naming.estimate_text(each["simulated"]),
        ]
        for each in observed["comparisons"]
    ]
    caption = "Observed beside simulated" + (
        f", in {observed['unit']}." if observed["unit"] else "."
    )
    header = ["", "Use", "Count", "Observed", "Its error", "Simulated"]
    note = "The error is one standard error. In brackets are 95 % intervals."
    if len(observed["spreads"]) == 2:
        note += " Distances count from the centre of all the observed stops."
    return Table(caption, header, rows, text_columns=2, note=note)


def _digits(comparison: Numbers) -> int:
    return int(np.log10(max(abs(comparison["observed"]) / comparison["error"], 1))) + 2


def _spreads(observed: Numbers, index: int) -> Figure:
    canvas, panels = charts.panels(len(observed["spreads"]), 2, 2.4, sharey=True)
    for axes, spread in zip(panels, observed["spreads"], strict=True):
        for is_left_out, (name, colour) in _USES.items():
            if values := spread["left_out" if is_left_out else "fitted"]:
                shares = np.linspace(0, 100, len(values) + 1)
                axes.step([values[0], *values], shares, where="post", color=colour, label=name)
        simulated = np.array(spread["simulated"], dtype=np.float64)
        axes.plot(simulated, spread["per_cents"], "o--", ms=3, c=charts.INK, label="Simulated")
        axes.set_xlabel(charts.label(naming.with_unit(observed | {"name": spread["name"]}), 50))
    panels[0].set_ylabel("Share below (%)")
    charts.legend_above(panels[0])
    caption = "The observed distribution, and the percentiles of the fitted case."
    return charts.finish(canvas, f"observed-{index}", caption)


def _profile(observed: Numbers, index: int) -> Figure:
    points = sorted(observed["comparisons"], key=lambda each: float(each["station"]))
    canvas, axes = charts.start(2.6)
    _plot_places(axes, points)
    axes.set(xlabel="Distance (m)", ylabel="Height (m)")
    caption = "The last surface of the fitted case. Bars are the error of one measurement."
    return charts.finish(canvas, f"observed-{index}", caption)


def _curve(observed: Numbers, index: int) -> Figure:
    (x_title, x_factor), (y_title, y_factor) = (axis_of(observed["axes"][axis]) for axis in "xy")
    canvas, axes = charts.start(2.8)
    _plot_places(axes, observed["comparisons"], x_factor, y_factor)
    axes.set(xlabel=x_title, ylabel=y_title)
    caption = "The fitted test, at the observed places. Bars are the error of one measurement."
    return charts.finish(canvas, f"observed-{index}", caption)


def _plot_places(
    axes: charts.Axes, places: list[Numbers], x_factor: float = 1, y_factor: float = 1
) -> None:
    x, y = charts.xy([(each["station"], each["simulated"]["value"]) for each in places])
    axes.plot(x_factor * x, y_factor * y, color=charts.INK, label="Simulated", zorder=3)
    for is_left_out, (name, colour) in _USES.items():
        if own := [each for each in places if each["is_left_out"] == is_left_out]:
            x, y = charts.xy([(each["station"], each["observed"]) for each in own])
            errors = [y_factor * each["error"] for each in own]
            marker = "s" if is_left_out else "o"
            axes.errorbar(
                x_factor * x, y_factor * y, errors, fmt=marker, ms=3.5, c=colour, label=name
            )
    charts.legend_above(axes)

"""Where the energy and the mass go."""

import numpy as np

from scree import charts
from scree.charts import xy
from scree.page import Figure, Numbers, Section, Table
from scree.wording import UP, fixed, number, prefixed

_ENERGIES = {
    "potential": ("Potential", charts.BLUE),
    "kinetic": ("Kinetic", charts.RED),
    "elastic": ("Elastic", charts.GREEN),
    "lost": ("Dissipated or exited", charts.GREY),
}
_MASSES = {"present": ("Present", charts.BLUE), "exited": ("Exited", charts.RED)}


def ledgers(run: Numbers) -> Section:
    ledger = run["ledger"]
    which = f" of run {run['shown_run']}" if run["runs"] > 1 else ""
    return Section("Energy and mass", [_curves(ledger, which), _table(ledger)] if ledger else [])


def _energy_unit(ledger: Numbers) -> tuple[float, str]:
    curves = [xy(ledger[key])[1] for key in _ENERGIES if ledger[key]]
    return prefixed(np.nanmax(abs(np.concatenate(curves)), initial=0), "J")


def _mass_unit(ledger: Numbers) -> tuple[float, str]:
    return (1000, "t") if np.nanmax(xy(ledger["present"])[1]) >= 1e4 else (1, "kg")


def _curves(ledger: Numbers, which: str) -> Figure:
    canvas, (energy, mass) = charts.start(4, 2, sharex=True, height_ratios=[2, 1])
    for axes, names, title, (factor, unit) in (
        (energy, _ENERGIES, "Energy", _energy_unit(ledger)),
        (mass, _MASSES, "Mass", _mass_unit(ledger)),
    ):
        for key, (name, colour) in names.items():
            time, values = xy(ledger[key] or [])
            if values.any() or axes is mass:
                marker = "o" if time.size <= 2 else ""
                axes.plot(time, values / factor, color=colour, marker=marker, label=name)
        axes.set_ylabel(f"{title} ({unit})")
        charts.legend_above(axes)
    mass.set_xlabel("Time (s)")
    caption = (
        f"The ledgers{which}, of blocks and points together. Potential energy counts from the "
        "lowest level of their centre of mass."
    )
    if ledger["lost"]:
        caption += " What is dissipated is not measured: it is what the others lack of the start."
    return charts.finish(canvas, "ledgers", caption)


def _table(ledger: Numbers) -> Table:
    rows = []
    for names, title, (factor, unit) in (
        (_ENERGIES, "Energy", _energy_unit(ledger)),
        (_MASSES, "Mass", _mass_unit(ledger)),
    ):
        for key, (name, _) in names.items():
            if ledger[key]:
                values = xy(ledger[key])[1] / factor
                cells = (
                    fixed(value, 2, ",") for value in (values[0], np.nanmax(values), values[-1])
                )
                rows.append([f"{title}: {name.lower()} ({unit})", *cells])
    surplus = ledger["surplus"]
    if ledger["is_fed"]:
        source = "Inflows" if ledger["has_inflows"] else "Pieces of fixed blocks"
        note = f"{source} have added {number(surplus)} kg."
    elif surplus == 0:
        note = "The mass ledger closes exactly."
    else:
        note = f"The mass ledger closes to within {number(abs(surplus), 2, UP)} kg."
    end = f"At {number(ledger['present'][-1][0])} s"
    return Table("The ledgers in figures.", ["", "At the start", "Greatest", end], rows, note=note)

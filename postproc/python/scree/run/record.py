"""What it takes to repeat the run: its cost and its inputs."""

from scree import charts
from scree.page import Facts, Figure, Listing, Numbers, Part, Section, Text
from scree.wording import count, number

_PHASES = {
    "points": "Material points",
    "halo": "Exchange between ranks",
    "waiting": "Waiting for other ranks",
    "grains": "Grains",
    "coupling": "Coupling of blocks and points",
    "pressure": "Pressure solve",
}


def timings(run: Numbers) -> Section:
    summary = run["summary"]
    if not summary:
        return Section("Timings", [])
    total, stepping = (number(summary["seconds"][key]) for key in ("total", "stepping"))
    facts = [
        ("Wall time", f"{total} s, of which {stepping} s in stepping"),
        ("Steps", f"{summary['steps']:,}"),
    ]
    if "ranks" in summary:
        team = f"{count(summary['ranks'], 'rank')} of {count(summary.get('threads', 1), 'thread')}"
        facts.append(("Run on", f"{team}, with {summary.get('backend', 'Kokkos')}"))
    if "memory" in summary:
        facts.append(("Peak memory", f"{number(summary['memory']['peak_bytes'] / 1e6)} MB"))
    if "restarted_at" in summary:
        facts.append(("Restarted", "Yes: the ranks, memory and phases are of the last job alone"))
    parts: list[Part] = [Facts(facts)]
    if phases := {name: t["mean"] for name, t in summary.get("phases", {}).items() if t["mean"]}:
        parts.append(_phase_bars(phases, run["runs"]))
    return Section("Timings", parts)


def _phase_bars(phases: dict[str, float], runs: int) -> Figure:
    # Phases are timed in the run that is shown alone.
    titles = _PHASES | ({"other": "Further runs, and the rest"} if runs > 1 else {})
    least = 1e-3 * sum(phases.values())
    names = sorted((name for name in phases if phases[name] >= least), key=phases.__getitem__)
    seconds = [phases[name] for name in names]
    canvas, axes = charts.start(0.6 + 0.2 * len(names))
    bars = axes.barh([titles.get(name, name.capitalize()) for name in names], seconds, 0.65)
    axes.bar_label(bars, [number(value) for value in seconds], padding=3, fontsize=7)
    axes.set_xlabel("Wall time (s)")
    axes.margins(x=0.08)
    axes.grid(False, axis="y")
    return charts.finish(
        canvas, "timings", "The mean over the ranks of each phase that takes 0.1 % of the time."
    )


def inputs(run: Numbers) -> Section:
    lead = "The case as it was run, with every default filled in. Units are SI, and angles degrees."
    return Section(
        "Inputs", [Text(" ".join([lead, *run["hints"]])), Listing(run["inputs"].strip())]
    )

"""What was run, and its main results."""

from scree.page import Facts, Numbers, Section, Text
from scree.run import flows, lines, zones
from scree.wording import UP, count, number


def summary(run: Numbers) -> Section:
    facts = [("Status", run["status"].capitalize())]
    if totals := run["summary"]:
        facts += _totals(totals, run["runs"])
    if run_out := run["run_out"]:
        facts.append(("Longest run-out", f"{number(run_out['longest'], 3, UP)} m, in plan"))
    facts += [(lines.title(line), lines.headline(line)) for line in run["lines"] if line["shares"]]
    facts += [
        (f"Zone “{zone['zone']}”", zones.headline(zone)) for zone in run["tables"].get("zones", [])
    ]
    facts += flows.headlines(run)
    caution = (
        "The results hold for the terrain, ground and rock that are listed under Inputs. Intervals "
        "tell of sampling alone, and not of errors in those inputs or in the model."
    )
    return Section("Summary", [Facts(facts), Text(caution)])


def _totals(totals: Numbers, runs: int) -> list[tuple[str, str]]:
    time = f"{number(totals['time'])} s"
    facts = [("Simulated time", time)]
    if runs > 1:
        done = f"{runs:,}" if totals["runs"] == runs else f"{totals['runs']:,} of {runs:,}"
        facts = [("Runs", f"{done}, the longest of {time}")]
    if (blocks := totals["blocks"])["released"]:
        fates = (
            f"{blocks['released']:,} released: {blocks['stopped']:,} stopped, "
            f"{blocks['exited']:,} exited, {blocks['moving']:,} still moving"
        )
        facts.append(("Blocks", fates))
    points = totals.get("points", {})
    if points.get("initial") or points.get("added"):
        fates = (
            f"{points['initial']:,} at the start, {points.get('added', 0):,} added, "
            f"{points['exited']:,} exited, {points['final']:,} at the end"
        )
        facts.append(("Material points", fates))
    if grains := totals.get("grains"):
        fates = (
            f"{grains['placed']:,} placed, {grains['exited']:,} exited, {grains['final']:,} at the "
            f"end. They overlap by {100 * grains['mean_overlap']:.2g} % of a diameter on average"
        )
        facts.append(("Grains", fates))
    if stems := totals.get("stems"):
        strikes = f"{count(stems['struck'], 'strike')}, of which {stems['broken']:,} broke one"
        facts.append(("Forest", f"{count(stems['standing'], 'stem')}; {strikes}"))
    return facts

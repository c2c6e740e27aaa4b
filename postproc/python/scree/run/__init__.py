"""The page of a run or an ensemble. Its numbers come from postproc/report."""

from scree.page import Numbers, Page
from scree.run import (
    falls,
    flows,
    grains,
    land,
    ledgers,
    lines,
    maps,
    overview,
    plan,
    points,
    record,
    zones,
)


def run_page(run: Numbers) -> Page:
    version = (run["summary"] or {}).get("version")
    made_by = f"Scree {version}" if version else "Scree"
    of_stages = (land.summary, land.maps, land.volumes, land.falls, record.inputs)
    of_a_run = (
        overview.summary,
        plan.site,
        maps.flows,
        flows.counts,
        maps.hazard,
        lines.fences,
        zones.shares,
        falls.section,
        falls.motion,
        falls.run_out,
        maps.deposits,
        points.profiles,
        grains.slices,
        points.probes,
        ledgers.ledgers,
        record.timings,
        record.inputs,
    )
    return Page(
        run["title"] or run["folder"],
        f"Simulated with {made_by}. Results in “{run['folder']}”.",
        [section(run) for section in (of_stages if "volumes" in run else of_a_run)],
        run["warnings"],
    )

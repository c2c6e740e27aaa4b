"""The page of a study, from its study.json."""

from scree.page import Facts, Listing, Numbers, Page, Part, Section, Table
from scree.study.fit import fit_sections
from scree.study.levels import effects
from scree.study.naming import in_words, level_text
from scree.study.sensitivity import sensitivity_sections
from scree.wording import count, number

_METHODS = {
    "grid": "Every combination of the values",
    "list": "The listed values, side by side",
    "latin": "Latin hypercube",
    "morris": "Morris screening",
    "sobol": "Sobol indices",
    "calibrate": "Calibration",
}


def study_page(study: Numbers) -> Page:
    results = [result | {"name": in_words(result["name"])} for result in study["results"]]
    study = study | {"results": results}
    sections = [_overview(study)]
    warnings = list(study["cautions"])
    if study["status"] != "completed":
        warnings.insert(0, f"The study has no answer: {study['error']}")
    elif study["method"] == "calibrate":
        sections += fit_sections(study)
    elif study["method"] in ("grid", "list"):
        sections.append(effects(study))
    else:
        sections += sensitivity_sections(study)
    sections += [
        _failures(study),
        Section("The study's inputs", [Listing(study["inputs"]["study"])]),
        Section("The case, at one sample", [Listing(study["inputs"]["case"])]),
    ]
    return Page(study["title"], f"A study with {study['version']}", sections, warnings)


def _overview(study: Numbers) -> Section:
    each = count(study["tests"], "test") if study.get("tests") else count(study["runs"], "run")
    samples = f"{study['count']:,}, each of {each}"
    if study["runs"] > 1:
        samples += " with the same random draws"
    seconds = study["seconds"]
    facts = [
        ("Method", _METHODS[study["method"]]),
        ("Samples", samples),
        ("Failed", f"{study['failed']:,}" if study["failed"] else "None"),
        ("Time", f"{number(seconds['total'], 2)} s on {count(study['ranks'], 'rank')}"),
    ]
    rows = [
        [factor["name"], ", ".join(factor["keys"]), _values_text(factor)]
        for factor in study["factors"]
    ]
    varied = Table("What was varied.", ["Name", "Key", "Values"], rows, text_columns=3)
    return Section("Summary", [Facts(facts), varied])


def _values_text(factor: Numbers) -> str:
    if not factor["range"]:
        text = "; ".join(map(level_text, factor["levels"]))
    else:
        text = " to ".join(map(level_text, factor["range"]))
    if factor["unit"] and not any(isinstance(level, str) for level in factor["levels"]):
        text += f" {factor['unit']}"
    if factor["range"] and factor["levels"]:
        text += f", in {len(factor['levels']):,} steps"
    return text + (", logarithmic" if factor["log"] else "")


def _failures(study: Numbers) -> Section:
    rows = [
        [str(failure["number"]), ", ".join(failure["settings"]), failure["error"]]
        for failure in study["failures"]
    ]
    caption = f"{len(rows):,} of {study['failed']:,}. samples.csv has them all."
    table: Part = Table(caption, ["Sample", "Settings", "Cause"], rows, text_columns=3)
    return Section("Failed samples", [table] if rows else [])

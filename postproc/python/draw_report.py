"""Prints a report as HTML. `scree report` runs it, and writes the file.

    draw_report.py run < NUMBERS     with the JSON of postproc/report
    draw_report.py element FILE      with an element.json
    draw_report.py study FILE        with a study.json
    draw_report.py survey FILE       with a survey.json
    draw_report.py validation FILE   with a validation.json

The last line on standard error is shown to the user.
"""

import importlib
import json
import re
import sys
from pathlib import Path

UNFIT = 69  # as in api/report.cpp, which then tries another Python


def what_is_lacking() -> str:
    if sys.hexversion < 0x030B0000:
        return f"it is version {sys.version.split()[0]}"
    for name, least in (("matplotlib", [3, 6]), ("jinja2", [3, 0])):
        try:
            version = importlib.import_module(name).__version__
        except ImportError as error:
            return str(error)
        if [int(part) for part in re.findall(r"\d+", version)[:2]] < least:
            return f"its {name} is version {version}"
    return ""


def main() -> int:
    if lacking := what_is_lacking():
        print(lacking, file=sys.stderr)
        return UNFIT
    from scree import ResultsError, charts, page

    charts.use_style()
    if sys.argv[1] != "run":
        from scree.element import element_page
        from scree.study import study_page
        from scree.survey import survey_page
        from scree.validation import validation_page

        file = Path(sys.argv[2])
        make_page = {
            "element": lambda numbers: element_page(numbers, file.parent),
            "study": study_page,
            "survey": lambda numbers: survey_page(numbers, file.parent),
            "validation": validation_page,
        }[sys.argv[1]]
        try:
            content = make_page(json.loads(file.read_bytes()))
        except ResultsError as error:
            print(error, file=sys.stderr)
            return 2
        except (OSError, ValueError, LookupError, TypeError) as error:
            print(f"{sys.argv[2]} is cut off or damaged ({error!r})", file=sys.stderr)
            return 2
    else:
        from scree.run import run_page

        content = run_page(json.load(sys.stdin.buffer))
    sys.stdout.buffer.write(page.render(content).encode(errors="replace"))
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Opens all that scree.Results can read in a folder, and holds it against the summary."""

import sys

import numpy as np
import scree

results = scree.Results(sys.argv[1])
summary = results.summary()
assert results.case()["run"]["duration"] > 0

tables = {file.stem: results.table(file.stem) for file in results.folder.glob("*.csv")}
assert tables
if "blocks" in tables:
    assert tables["blocks"]["released"].sum() == summary["blocks"]["released"]

for file in results.folder.glob("maps/*.tif"):
    assert np.isfinite(results.map(file.stem).values).any(), file

if summary["points"]["final"] > 0:
    points = results.points()
    assert points["position"].shape == (summary["points"]["final"], 3)
    mass = points["mass"].sum() + tables["blocks"]["mass"].sum()
    if "woken" not in summary["points"]:  # The history leaves out what a layer has lent.
        assert np.isclose(mass, tables["history"]["mass"][-1], rtol=1e-9)

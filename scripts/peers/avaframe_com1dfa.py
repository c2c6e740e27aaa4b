"""AvaFrame's com1DFA on the terrain, the release and the Coulomb friction of a case of Scree.

avaframe_com1dfa.py CASE FOLDER

It leaves FOLDER/depth.tif, which has the greatest plumb depth, and prints the seconds that it took.
"""

import os
import shutil
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import rasterio
from avaframe.com1DFA import com1DFA
from avaframe.in3Utils import cfgUtils, initializeProject
from rasterio import features


def main() -> None:
    case = tomllib.loads(Path(sys.argv[1]).read_text())
    folder, fill = Path(sys.argv[2]).resolve(), case["fill"][0]
    initializeProject.initializeFolderStruct(str(folder), removeExisting=True)
    terrain = Path(os.path.expandvars(case["terrain"][0]["file"]))
    shutil.copy(terrain, folder / "Inputs")
    with rasterio.open(terrain) as source:
        heights, profile = source.read(1, masked=True).filled(np.nan), source.profile
    cell = profile["transform"].a

    # AvaFrame's thicknesses are normal to the slope, and Scree's depths are plumb.
    cosine = np.nan_to_num(1 / np.hypot(1, np.hypot(*np.gradient(heights, cell))), nan=1)
    outline = {"type": "Polygon", "coordinates": [[*fill["polygon"], fill["polygon"][0]]]}
    inside = features.rasterize([outline], heights.shape, transform=profile["transform"])
    with rasterio.open(folder / "Inputs/REL/release.tif", "w", **profile) as release:
        release.write(inside * fill["depth"] * cosine, 1)

    general = cfgUtils.getGeneralConfig()
    general["MAIN"].update(avalancheDir=str(folder), nCPU="1")
    general["FLAGS"].update(showPlot="False", savePlot="False", createReport="False")
    settings = cfgUtils.getModuleConfig(com1DFA, str(folder), toPrint=False)
    settings["GENERAL"].update(
        simTypeList="null",
        frictModel="Coulomb",
        mucoulomb=str(case["ground"]["default"]["friction"]),
        rho=str(case["material"][fill["material"]]["density"]),
    )
    start = time.perf_counter()
    com1DFA.com1DFAMain(general, cfgInfo=settings)
    seconds = time.perf_counter() - start

    with rasterio.open(next(folder.glob("Outputs/com1DFA/peakFiles/*_pft.tif"))) as peak:
        thickness = peak.read(1, masked=True).filled(0)
    with rasterio.open(folder / "depth.tif", "w", **profile) as depth:
        depth.write(thickness / cosine, 1)
    print(seconds)


if __name__ == "__main__":
    main()

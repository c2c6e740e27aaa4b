"""For pvbatch: writes shares.csv, with a row for each vertex that a rank has read of each frame."""

import sys
from pathlib import Path

from paraview import simple

# The filter runs on every rank, and this script only on the first.
TAG = """
from vtkmodules.vtkParallelCore import vtkMultiProcessController
rank = vtkMultiProcessController.GetGlobalController().GetLocalProcessId()
data = self.GetInputDataObject(0, 0)
with open(f"shares_{rank}.csv", "a") as table:
    for part in inputs[0] if data.IsA("vtkCompositeDataSet") else [inputs[0]]:
        for cell in range(part.GetNumberOfCells()):
            point = part.GetCell(cell).GetPointId(0)
            row = [FRAME, rank, part.PointData["id"][point], *part.GetPoint(point)]
            print(*row, sep=",", file=table)
"""

series = simple.OpenDataFile(sys.argv[1])
for frame, time in enumerate(series.TimestepValues):
    simple.ProgrammableFilter(series, Script=TAG.replace("FRAME", str(frame))).UpdatePipeline(time)
    # Gathering this waits for all ranks.
    simple.GetActiveSource().GetDataInformation()
rows = [file.read_text() for file in sorted(Path().glob("shares_*.csv"))]
Path("shares.csv").write_text("".join(["frame,rank,id,x,y,z\n", *rows]))

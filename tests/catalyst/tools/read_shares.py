"""For pvbatch --symmetric: lists in shares.csv each vertex that a rank has read of each frame."""

import sys
from pathlib import Path

from mpi4py import MPI
from paraview import simple

ranks = MPI.COMM_WORLD
series = simple.OpenDataFile(sys.argv[1])
rows = []
for frame, time in enumerate(series.TimestepValues):
    series.UpdatePipeline(time)
    data = series.GetClientSideObject().GetOutputDataObject(0)
    parts = [data]
    # ParaView 6 leaves the partitions apart.
    if data.IsA("vtkPartitionedDataSet"):
        parts = [data.GetPartition(p) for p in range(data.GetNumberOfPartitions())]
    for part in (each for each in parts if each):
        ids = part.GetPointData().GetArray("id")
        for cell in range(part.GetNumberOfCells()):
            point = part.GetCell(cell).GetPointId(0)
            row = [frame, ranks.rank, ids.GetValue(point), *part.GetPoint(point)]
            rows.append(",".join(map(str, row)) + "\n")

rows = ranks.allreduce(rows)
if ranks.rank == 0:
    Path("shares.csv").write_text("".join(["frame,rank,id,x,y,z\n", *rows]))

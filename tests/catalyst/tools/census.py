"""Writes census.csv: how the ranks share the data, and what slice.py has just written."""

from pathlib import Path
from typing import Any

import numpy as np
from mpi4py import MPI
from paraview import simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLPPolyDataReader

CELL = 0.1
ranks = MPI.COMM_WORLD
points = simple.TrivialProducer(registrationName="points")
grid = simple.TrivialProducer(registrationName="grid")


def with_cell_sizes(dataset: Any) -> Any:
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(dataset)
    sizes.Update()
    return WrapDataObject(sizes.GetOutput())


def slice_area(step: int) -> float:
    reader = vtkXMLPPolyDataReader()
    reader.SetFileName(f"slice/grid_{step:06d}.pvtp")
    reader.Update()
    return float(np.sum(with_cell_sizes(reader.GetOutput()).CellData["Area"]))


def catalyst_execute(info: Any) -> None:
    count = points.GetClientSideObject().GetOutputDataObject(0).GetNumberOfPoints()
    cells = with_cell_sizes(grid.GetClientSideObject().GetOutputDataObject(0))
    corners = [tuple(each) for each in np.rint(np.asarray(cells.Points) * 2 / CELL)]
    mass, columns = 0.0, []
    for i in range(cells.GetNumberOfCells()):
        mass += cells.CellData["density"][i] * cells.CellData["Volume"][i]
        columns.append(tuple(np.round(cells.GetCell(i).GetBounds()[::4], 6)))
    row = {
        "fewest_points": ranks.allreduce(count, MPI.MIN),
        "grid_mass": ranks.allreduce(mass),
        "grid_corners": ranks.allreduce(len(corners)),
        "distinct_grid_corners": ranks.allreduce(len(set(corners))),
        "grid_outline_area": len(set(ranks.allreduce(columns))) * CELL**2,
        "slice_area": slice_area(info.timestep),
    }
    if ranks.rank == 0:
        with Path("census.csv").open("a") as table:
            if info.timestep == 0:
                print(*row, sep=",", file=table)
            print(*row.values(), sep=",", file=table)

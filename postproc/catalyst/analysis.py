# script-version: 2.0
"""Adds a row about the points and the blocks to analysis.csv at every call. Needs no display."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from mpi4py import MPI
from paraview import catalyst, simple
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.vtkParallelCore import vtkMultiProcessController

TABLE = Path("analysis.csv")
MOVING = 0.01  # m/s

controller = vtkMultiProcessController.GetGlobalController()
ranks = MPI.COMM_SELF
if controller.GetNumberOfProcesses() > 1:  # A ParaView without MPI lacks this module.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    ranks = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())

points = simple.TrivialProducer(registrationName="points")
blocks = simple.TrivialProducer(registrationName="blocks")
options = catalyst.Options()
table_started = False


def local_data(source: Any) -> Any:
    """Catalyst 2 wraps a rank's grid in a partitioned dataset."""
    source.UpdatePipeline()
    data = source.GetClientSideObject().GetOutputDataObject(0)
    grid = data.GetPartition(0) if data.IsA("vtkPartitionedDataSet") else data
    return dataset_adapter.WrapDataObject(grid)


def values_of(grid: Any, name: str) -> Any:
    """Catalyst 2 gives a rank without points no arrays."""
    return np.asarray(grid.PointData[name] if grid.GetNumberOfPoints() else [])


# These two take a rank's own values, of which there may be none, and answer for all ranks.
def total(values: Any) -> float:
    return float(ranks.allreduce(float(np.sum(values))))


def largest(values: Any) -> float:
    return max(ranks.allreduce([float(np.max(values))] if len(values) else []), default=math.nan)


def measure(time: float, step: int) -> dict[str, float]:
    sand, rock = local_data(points), local_data(blocks)
    mass, speed = values_of(sand, "mass"), values_of(sand, "speed")
    position = np.asarray(sand.Points if len(mass) else []).reshape(-1, 3)
    all_mass = total(mass)
    centre = [total(mass * along) / all_mass if all_mass else math.nan for along in position.T]
    return {
        "time": time,
        "step": step,
        "points": round(total(len(mass))),
        "mass": all_mass,
        "moving_mass": total(mass[speed > MOVING]),
        "kinetic": total(mass * speed**2 / 2),
        "x": centre[0],
        "y": centre[1],
        "z": centre[2],
        "top_speed": largest(speed),
        "top_pressure": largest(values_of(sand, "pressure")),
        "blocks": round(total(len(np.unique(values_of(rock, "id"))))),
        "top_block_speed": largest(values_of(rock, "speed")),
    }


def start_table(header: str, time: float, step: int) -> None:
    """After a restart, keeps the rows from before this call. The later ones will come again."""

    def is_earlier(row: str) -> bool:
        # A killed run may leave half a row, and a stopped one a row whose step now comes again.
        cells = row.split(",")
        return row.endswith("\n") and float(cells[0]) < time and int(cells[1]) < step

    lines = TABLE.read_text().splitlines(keepends=True) if TABLE.exists() else []
    kept = filter(is_earlier, lines[1:])
    draft = TABLE.with_suffix(".part")
    draft.write_text("".join([header, "\n", *kept]))
    draft.replace(TABLE)


def catalyst_execute(info: Any) -> None:
    global table_started
    row = measure(info.time, info.timestep)
    if ranks.rank > 0:
        return
    if not table_started:
        start_table(",".join(row), info.time, info.timestep)
        table_started = True
    with TABLE.open("a") as table:
        print(*row.values(), sep=",", file=table)

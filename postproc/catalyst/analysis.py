# script-version: 2.0
"""Adds a row about the points and the blocks to analysis.csv at every call. Needs no display."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from paraview import catalyst, simple
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.vtkParallelCore import vtkMultiProcessController
from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

TABLE = Path("analysis.csv")
MOVING = 0.01  # m/s

ranks = vtkMPI4PyCommunicator.ConvertToPython(
    vtkMultiProcessController.GetGlobalController().GetCommunicator()
)
points = simple.TrivialProducer(registrationName="points")
blocks = simple.TrivialProducer(registrationName="blocks")
options = catalyst.Options()
table_started = False


def local_data(source: Any) -> Any:
    return dataset_adapter.WrapDataObject(source.GetClientSideObject().GetOutputDataObject(0))


# These two take a rank's own values, of which there may be none, and answer for all ranks.
def total(values: Any) -> float:
    return float(ranks.allreduce(float(np.sum(values))))


def largest(values: Any) -> float:
    return max(ranks.allreduce([float(np.max(values))] if len(values) else []), default=math.nan)


def measure(time: float, step: int) -> dict[str, float]:
    sand, rock = local_data(points), local_data(blocks)
    mass, speed = np.asarray(sand.PointData["mass"]), np.asarray(sand.PointData["speed"])
    position = np.asarray(sand.Points).reshape(-1, 3)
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
        "top_pressure": largest(np.asarray(sand.PointData["pressure"])),
        "blocks": round(total(len(np.unique(np.asarray(rock.PointData["id"]))))),
        "top_block_speed": largest(np.asarray(rock.PointData["speed"])),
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

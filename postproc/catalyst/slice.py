# script-version: 2.0
"""Cuts the grid, blocks, terrain and structures with one plane: slice/CHANNEL_STEP.pvtp.

Needs no display. With SCREE_CATALYST_LIVE=HOST:PORT it also serves Catalyst Live.
"""

import os
from typing import Any

from mpi4py import MPI
from paraview import catalyst, simple
from vtkmodules.vtkParallelCore import vtkMultiProcessController

NORMAL = [0, 1, 0]
ORIGIN: list[float] | None = None  # None is the middle of the grid, or else of the blocks

controller = vtkMultiProcessController.GetGlobalController()
ranks = MPI.COMM_SELF
if controller.GetNumberOfProcesses() > 1:  # A ParaView without MPI lacks this module.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    ranks = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())


def output_of(source: Any) -> Any:
    source.UpdatePipeline()
    return source.GetClientSideObject().GetOutputDataObject(0)


def plain_grid(channel: str) -> Any:
    """Catalyst 2 gives a partitioned dataset, which a .pvtp file cannot hold."""
    source = simple.TrivialProducer(registrationName=channel)
    if not output_of(source).IsA("vtkPartitionedDataSet"):
        return source
    return simple.MergeBlocks(source, registrationName=f"{channel} merged", MergePoints=0)


sources = {channel: plain_grid(channel) for channel in ("grid", "blocks", "terrain", "structures")}


def middle(channel: str) -> list[float] | None:
    part = output_of(sources[channel])
    boxes = ranks.allreduce([part.GetBounds()] if part.GetNumberOfPoints() else [])
    sides = list(zip(*boxes, strict=True))
    return [(min(sides[i]) + max(sides[i + 1])) / 2 for i in (0, 2, 4)] if boxes else None


origin = ORIGIN or middle("grid") or middle("blocks") or [0, 0, 0]
for channel, source in sources.items():
    cut = simple.Slice(source, registrationName=f"{channel} slice", Triangulatetheslice=0)
    cut.SliceType.Origin, cut.SliceType.Normal = origin, NORMAL
    extract = simple.CreateExtractor("VTP", cut, registrationName=f"{channel} extract")
    extract.Writer.FileName = channel + "_{timestep:06d}.pvtp"

options = catalyst.Options()
options.ExtractsOutputDirectory = "slice"

if viewer := os.environ.get("SCREE_CATALYST_LIVE"):
    options.EnableCatalystLive = 1
    options.CatalystLiveURL = viewer
    # The viewer is offered every source that there is.
    simple.TrivialProducer(registrationName="points")

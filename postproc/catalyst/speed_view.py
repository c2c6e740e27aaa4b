# script-version: 2.0
"""Draws the points and blocks, coloured by speed, on the terrain: view/speed_STEP.png."""

import itertools
import math
from typing import Any

import numpy as np
from mpi4py import MPI
from paraview import catalyst, simple
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkFiltersSources import vtkPolyPointSource
from vtkmodules.vtkParallelCore import vtkMultiProcessController

SIZE = [1280, 720]
EYE = [0.45, -1.0, 0.55]  # from where to look at the middle of the scene
TOP_SPEED: float | None = None  # m/s, of the deepest colour; None follows the fastest so far
SAND_TO_FIRE = [(0.0, 1.0, 0.85, 0.45), (0.4, 0.93, 0.45, 0.12), (1.0, 0.55, 0.03, 0.12)]
STONE = [0.8, 0.8, 0.8]
INK = [0.0, 0.0, 0.0]

controller = vtkMultiProcessController.GetGlobalController()
ranks = MPI.COMM_SELF
if controller.GetNumberOfProcesses() > 1:  # A ParaView without MPI lacks this module.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    ranks = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())

points = simple.TrivialProducer(registrationName="points")
blocks = simple.TrivialProducer(registrationName="blocks")
terrain = simple.TrivialProducer(registrationName="terrain")

view = simple.CreateRenderView(ViewSize=SIZE, OrientationAxesVisibility=0)
view.UseColorPaletteForBackground = 0
view.Background = [1, 1, 1]

colours = simple.GetColorTransferFunction("speed_view")
colours.AutomaticRescaleRangeMode = "Never"
colours.ColorSpace = "RGB"
fastest = 0.01

grains = simple.Show(points, view, Representation="Points", RenderPointsAsSpheres=1, Ambient=0.25)
for display in (grains, simple.Show(blocks, view)):
    display.ColorArrayName = ["POINTS", "speed"]
    display.LookupTable = colours
simple.Show(terrain, view, ColorArrayName=["POINTS", ""], DiffuseColor=STONE)

legend = simple.GetScalarBar(colours, view)
legend.Title, legend.ComponentTitle = "Speed (m/s)", ""
legend.TitleColor = legend.LabelColor = INK
legend.RangeLabelFormat = "%.3g"
legend.Visibility = 1
clock = simple.Text()
simple.Show(clock, view, Color=INK, FontSize=20)

picture = simple.CreateExtractor("PNG", view, registrationName="picture")
picture.Writer.FileName = "speed_{timestep:06d}.png"
picture.Writer.ImageResolution = SIZE

options = catalyst.Options()
options.ExtractsOutputDirectory = "view"


def output_of(source: Any) -> Any:
    source.UpdatePipeline()
    return source.GetClientSideObject().GetOutputDataObject(0)


def local_data(source: Any) -> Any:
    """Catalyst 2 wraps a rank's grid in a partitioned dataset."""
    data = output_of(source)
    return data.GetPartition(0) if data.IsA("vtkPartitionedDataSet") else data


def claim_whole_picture(middle: Any, half_height: float) -> None:
    """ParaView crops each rank's drawing to the bounds of its data, which cuts the outer grains.

    So each rank also shows two points, beyond opposite corners of the picture.
    """
    turn = view.GetActiveCamera().GetViewTransformMatrix()
    right, up = (np.array([turn.GetElement(row, i) for i in range(3)]) for row in (0, 1))
    beyond = 1.2 * half_height * (right * SIZE[0] / SIZE[1] + up)
    places = vtkPoints()
    places.SetDataTypeToDouble()
    for place in (middle - beyond, middle + beyond):
        places.InsertNextPoint(place)
    corners = vtkPolyPointSource()
    corners.SetPoints(places)
    corners.Update()
    source = simple.TrivialProducer(registrationName="picture corners")
    source.GetClientSideObject().SetOutput(corners.GetOutput())
    simple.Show(source, view)


def catalyst_initialize() -> None:
    """Frames all that there is at the first call, and keeps the camera still from then on."""
    parts = [local_data(source) for source in (points, blocks, terrain)]
    boxes = ranks.allreduce([part.GetBounds() for part in parts if part.GetNumberOfPoints()])
    corners = [at for box in boxes for at in itertools.product(box[0:2], box[2:4], box[4:6])]
    low, high = np.min(corners or [[0, 0, 0]], axis=0), np.max(corners or [[1, 1, 1]], axis=0)
    middle, distance = (low + high) / 2, 10 * np.linalg.norm(high - low)
    view.CameraParallelProjection, view.CameraViewUp = 1, [0, 0, 1]
    view.CameraFocalPoint = middle.tolist()
    view.CameraPosition = (middle + distance * np.array(EYE)).tolist()

    seen = map(view.GetActiveCamera().GetViewTransformObject().TransformPoint, corners)
    reach = max((max(abs(x) * SIZE[1] / SIZE[0], abs(y)) for x, y, _ in seen), default=1)
    spacing = output_of(points).GetFieldData().GetArray("spacing").GetValue(0)
    view.CameraParallelScale = half_height = 1.15 * reach + spacing
    # A little wider than their spacing, so that a bed looks closed.
    grains.PointSize = max(2, math.ceil(1.4 * spacing * SIZE[1] / (2 * half_height)))
    claim_whole_picture(middle, half_height)


def catalyst_execute(info: Any) -> None:
    global fastest
    for source in (points, blocks):
        if speeds := local_data(source).GetPointData().GetArray("speed"):
            fastest = max(fastest, speeds.GetRange()[1])
    # Each rank colours its own points, so all need the same scale.
    fastest = ranks.allreduce(fastest, MPI.MAX)
    top = TOP_SPEED or fastest
    colours.RGBPoints = [value for at, *rgb in SAND_TO_FIRE for value in (at * top, *rgb)]
    clock.Text = f"{info.time:.3f} s"

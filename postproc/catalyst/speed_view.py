# script-version: 2.0
"""Draws the points and blocks, coloured by speed, on the terrain: view/speed_STEP.png.

The camera follows what moves.
"""

import itertools
import math
from typing import Any

import numpy as np
from mpi4py import MPI
from paraview import catalyst, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkFiltersSources import vtkPolyPointSource
from vtkmodules.vtkParallelCore import vtkMultiProcessController

SIZE = [1280, 720]
EYE = [0.6, -1.0, 0.7]  # from where to look: down the slope, to the left of that, and up
LEVEL = 0.09  # Ground that rises by less counts as falling along x.
WHOLE_SCENE = False  # True frames all the terrain, and keeps the camera still
AROUND = 10  # Without points, so many widths of a block are shown on each side.
TOP_SPEED: float | None = None  # m/s, of the deepest colour; None follows the fastest so far
SAND_TO_FIRE = [(0.0, 1.0, 0.85, 0.45), (0.4, 0.93, 0.45, 0.12), (1.0, 0.55, 0.03, 0.12)]
STONE = [0.8, 0.8, 0.8]
FENCE_AND_BARK = [0, 0.1, 0.3, 0.55, 1, 0.25, 0.36, 0.18]
INK = [0.0, 0.0, 0.0]
NOWHERE = np.empty((0, 3))

controller = vtkMultiProcessController.GetGlobalController()
ranks = MPI.COMM_SELF
if controller.GetNumberOfProcesses() > 1:  # A ParaView without MPI lacks this module.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    ranks = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())

points = simple.TrivialProducer(registrationName="points")
blocks = simple.TrivialProducer(registrationName="blocks")
terrain = simple.TrivialProducer(registrationName="terrain")
structures = simple.TrivialProducer(registrationName="structures")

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
kinds = simple.GetColorTransferFunction("structure_kinds", AutomaticRescaleRangeMode="Never")
kinds.RGBPoints = FENCE_AND_BARK
# Their edges are drawn too, as a far stem is thinner than a pixel.
edges = simple.PassArrays(structures, PointDataArrays=["kind"])
for source, look in ((structures, "Surface"), (edges, "Wireframe")):
    display = simple.Show(source, view, Representation=look, Ambient=0.5, Diffuse=0.5)
    display.ColorArrayName, display.LookupTable = ["POINTS", "kind"], kinds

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


def places_of(source: Any) -> Any:
    data = local_data(source)
    return vtk_to_numpy(data.GetPoints().GetData()) if data.GetNumberOfPoints() else NOWHERE


def box_around(*parts: Any) -> Any:
    """The lowest and the highest corner of these places on all ranks, or no rows."""
    own = [corner(part, axis=0) for part in parts if len(part) for corner in (np.min, np.max)]
    corners = ranks.allreduce(own)
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)]) if corners else NOWHERE


def subject_box(scene: Any) -> Any:
    """Debris and structures may lie all over the slope, so they count only while they move."""
    rocks = first = places_of(blocks)
    if len(rocks):
        arrays = local_data(blocks).GetPointData()
        ids, kind, speed = (vtk_to_numpy(arrays.GetArray(name)) for name in ("id", "kind", "speed"))
        moves = (kind == 0) | (speed > 0)
        rocks, first = rocks[moves], rocks[ids == ids[moves.argmax()]]
    box = box_around(places_of(points), rocks)
    if len(box) and not len(box_around(places_of(points))):
        # A lone block would fill the picture, and hide where it is.
        middle, reach = box.mean(axis=0), AROUND * np.ptp(box_around(first), axis=0).max()
        box = box_around(box, np.clip([middle - reach, middle + reach], *scene))
    return box


def eye_for(middle: Any) -> Any:
    """Turns EYE, so that its x points down the plane through the ground nearest to the middle."""
    ground, down = places_of(terrain), np.array([1.0, 0.0])
    if len(ground):
        near = ground[np.linalg.norm((ground - middle)[:, :2], axis=1).argsort()[:400]]
        near = near - near.mean(axis=0)
        rise = np.linalg.lstsq(near[:, :2], near[:, 2], rcond=None)[0]
        if np.linalg.norm(rise) > LEVEL:
            down = -rise / np.linalg.norm(rise)
    eye = np.array([*(EYE[0] * down + EYE[1] * np.array([-down[1], down[0]])), EYE[2]])
    # The first rank has the terrain.
    return ranks.bcast(eye / np.linalg.norm(eye))


class Camera:
    """It stands still until the subject nears an edge. Then it follows, and widens if it must."""

    def __init__(self) -> None:
        self.scene = self.axes = NOWHERE
        self.middle, self.half_height = np.zeros(3), 0.0
        self.corners = vtkPolyPointSource()
        self.source = simple.TrivialProducer(registrationName="picture corners")

    def reach(self, box: Any) -> float:
        """The half height at which the box would just fit."""
        corners = np.array(list(itertools.product(*box.T))) - self.middle
        return float(np.max(abs(corners @ self.axes[:2].T) * [SIZE[1] / SIZE[0], 1]))

    def follow(self) -> None:
        is_first = not len(self.axes)
        if not len(self.scene):
            self.scene = box_around(*map(places_of, (points, blocks, terrain)))
        box = NOWHERE if WHOLE_SCENE else subject_box(self.scene)
        if not len(box):
            if not is_first:
                return
            box = self.scene if len(self.scene) else np.array([[0.0, 0, 0], [1, 1, 1]])
        if is_first:
            back = eye_for(box.mean(axis=0))
            right = np.array([-back[1], back[0], 0]) / np.hypot(back[0], back[1])
            self.axes = np.array([right, np.cross(back, right), back])
        spacing = output_of(points).GetFieldData().GetArray("spacing").GetValue(0)
        if not is_first and self.reach(box) + spacing <= 0.9 * self.half_height:
            return
        self.middle = box.mean(axis=0)
        self.half_height = max(self.half_height, 1.5 * (self.reach(box) + spacing))
        distance = 1.5 * np.linalg.norm(np.ptp(box_around(self.scene, box), axis=0)) + spacing
        view.CameraParallelProjection, view.CameraViewUp = 1, [0, 0, 1]
        view.CameraFocalPoint = self.middle.tolist()
        view.CameraPosition = (self.middle + distance * self.axes[2]).tolist()
        view.CameraParallelScale = self.half_height
        # A little wider than their spacing, so that a bed looks closed.
        grains.PointSize = max(2, math.ceil(1.4 * spacing * SIZE[1] / (2 * self.half_height)))
        self.claim_whole_picture()

    def claim_whole_picture(self) -> None:
        """ParaView crops each rank's drawing to the bounds of its data, which cuts outer grains.

        So each rank also shows two points, beyond opposite corners of the picture.
        """
        beyond = 1.2 * self.half_height * (self.axes[0] * SIZE[0] / SIZE[1] + self.axes[1])
        places = vtkPoints()
        places.SetDataTypeToDouble()
        for place in (self.middle - beyond, self.middle + beyond):
            places.InsertNextPoint(place)
        self.corners.SetPoints(places)
        self.corners.Update()
        self.source.GetClientSideObject().SetOutput(self.corners.GetOutput())
        self.source.MarkModified(self.source)
        simple.Show(self.source, view)


camera = Camera()


def catalyst_execute(info: Any) -> None:
    global fastest
    camera.follow()
    for source in (points, blocks):
        if speeds := local_data(source).GetPointData().GetArray("speed"):
            fastest = max(fastest, speeds.GetRange()[1])
    # Each rank colours its own points, so all need the same scale.
    fastest = ranks.allreduce(fastest, MPI.MAX)
    top = TOP_SPEED or fastest
    colours.RGBPoints = [value for at, *rgb in SAND_TO_FIRE for value in (at * top, *rgb)]
    clock.Text = f"{info.time:.3f} s"

"""Places the camera, so that what moves fills the picture and the slope does not hide it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy

# ParaView's proxies have no type information.
Proxy = Any
Places = NDArray[np.float64]

# From where to look, as distances down the slope, to the left of that, and up.
EYE = (1.0, -1.6, 1.1)
# Ground that is less steep counts as falling along x.
LEVEL = math.tan(math.radians(5))


def data_at(source: Proxy, time: float) -> Any:
    source.UpdatePipeline(time)
    return source.GetClientSideObject().GetOutputDataObject(0)


def places_of(data: Any) -> Places:
    if not data.GetNumberOfPoints():
        return np.empty((0, 3))
    return np.array(vtk_to_numpy(data.GetPoints().GetData()), dtype=np.float64)


def moving_places(data: Any, channel: str) -> Places:
    """Debris and structures may lie all over the slope, so they count only while they move."""
    places = places_of(data)
    if channel != "blocks" or not len(places):
        return places
    kind, speed = (vtk_to_numpy(data.GetPointData().GetArray(name)) for name in ("kind", "speed"))
    return np.array(places[(kind == 0) | (speed > 0)])


def eye_for(subject: Places, ground: Places) -> Places:
    """The slope is that of a plane through the ground around the subject."""
    middle = (subject.min(axis=0) + subject.max(axis=0)) / 2
    down = np.array([1.0, 0.0])
    if len(ground):
        distances = np.linalg.norm((ground - middle)[:, :2], axis=1)
        near = distances <= np.linalg.norm(np.ptp(subject, axis=0))
        around = ground[near] if near.sum() >= 100 else ground[distances.argsort()[:100]]
        around = around - around.mean(axis=0)
        rise = np.linalg.lstsq(around[:, :2], around[:, 2], rcond=None)[0]
        if np.linalg.norm(rise) > LEVEL:
            down = -rise / np.linalg.norm(rise)
    return np.array([*(EYE[0] * down + EYE[1] * np.array([-down[1], down[0]])), EYE[2]])


def keep_in_sight(view: Proxy, ground: Places) -> None:
    """ParaView cuts away what is nearer than a thousandth of the farthest ground."""
    if len(ground):
        eye = np.array(list(view.CameraPosition))
        near = 0.2 * np.linalg.norm(eye - list(view.CameraFocalPoint))
        far = np.linalg.norm(ground - eye, axis=1).max()
        for renderer in view.GetRenderWindow().GetRenderers():
            renderer.SetNearClippingPlaneTolerance(min(1e-3, float(near / far)))


def frame(view: Proxy, subject: Places, focus: Places, eye: Places) -> None:
    """Looks at the focus from that direction, from as far as it takes to show the subject."""
    back = eye / np.linalg.norm(eye)
    right = np.array([1e-9 - back[1], back[0], 0])
    right /= np.linalg.norm(right)
    seen = subject - focus
    width, height = view.ViewSize
    # The subject may fill this much of the half height, for each unit of distance.
    opening = 0.8 * math.tan(math.radians(view.CameraViewAngle / 2))
    aside = np.maximum(abs(seen @ right) * height / width, abs(seen @ np.cross(back, right)))
    distance = max(float(np.max(seen @ back + aside / opening)), 1e-3)
    view.CameraFocalPoint = focus.tolist()
    view.CameraPosition = (focus + distance * back).tolist()

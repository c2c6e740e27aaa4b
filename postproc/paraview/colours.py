"""Colours points, grains and blocks by any of their arrays."""

import itertools
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from camera import Proxy, data_at
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

# Colours, each with its place from 0 to 1.
Scale = list[tuple[float, float, float, float]]

SAND_TO_FIRE = [(0.0, 1.0, 0.87, 0.55), (0.35, 0.93, 0.5, 0.15), (1.0, 0.6, 0.05, 0.1)]
LOSS_TO_GAIN = [(0.0, 0.1, 0.25, 0.8), (0.5, 0.88, 0.88, 0.86), (1.0, 0.8, 0.1, 0.1)]
# The endings that name the parts of a vector and of a symmetric tensor, in their order.
PARTS = {3: ["x", "y", "z"], 6: ["xx", "yy", "zz", "xy", "yz", "xz"]}


def colour_by(source: Proxy, view: Proxy, array: str, scale: Scale, ends: Sequence[float]) -> Proxy:
    low, high = ends
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", array]
    display.LookupTable = colours = simple.GetColorTransferFunction(array)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.ColorSpace = "RGB"
    colours.RGBPoints = [value for at, *rgb in scale for value in (low + at * (high - low), *rgb)]
    return display


@dataclass(frozen=True)
class Tint:
    formula: str  # for ParaView's calculator
    scale: Scale
    ends: Sequence[float]
    title: str = ""  # Without one there is no legend.
    channels: Sequence[str] = ()  # that have a chosen array

    def show(self, source: Proxy, view: Proxy) -> Proxy:
        shown = simple.Calculator(source, ResultArrayName="shown", Function=self.formula)
        display = colour_by(shown, view, "shown", self.scale, self.ends)
        if self.title:
            legend = simple.GetScalarBar(display.LookupTable, view)
            legend.Title, legend.ComponentTitle = self.title, ""
            legend.TitleColor = legend.LabelColor = [0, 0, 0]
            legend.RangeLabelFormat = "%.3g"
            legend.Visibility = 1
        return display


def formulas_of(data: Any) -> dict[str, str]:
    """By the names that --colour takes. A vector stands for its length."""
    arrays, formulas = data.GetPointData(), {}
    for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
        name, width = array.GetName(), array.GetNumberOfComponents()
        if width in (1, 3):
            formulas[name] = f'mag("{name}")' if width == 3 else f'"{name}"'
        for index, part in enumerate(PARTS.get(width, [])):
            # The calculator has names of its own for the parts.
            formulas[f"{name}_{part}"] = f'"{name}_{array.GetComponentName(index) or part.upper()}"'
    return formulas


def tint_by_array(
    name: str, sources: dict[str, Proxy], times: list[float], ends: Sequence[float] | None
) -> Tint:
    """Unless they are given, the ends leave out a hundredth of the values on either side."""
    known: dict[str, dict[str, str]] = {channel: {} for channel in sources}
    for (channel, source), time in itertools.product(sources.items(), times):
        known[channel] |= formulas_of(data_at(source, time))
    channels = [channel for channel in sources if name in known[channel]]
    if not channels:
        names = ", ".join(sorted({key for formulas in known.values() for key in formulas}))
        sys.stderr.write(f"--colour {name}: the frames have no such array. They have {names}.\n")
        sys.stderr.flush()
        # In an orderly exit from here, ParaView's readers would bury that in errors of HDF5.
        os._exit(2)
    formula = known[channels[0]][name]
    if ends:
        low, high = ends
    else:
        parts = []
        for channel in channels:
            shown = simple.Calculator(sources[channel], ResultArrayName="shown", Function=formula)
            arrays = (data_at(shown, at).GetPointData().GetArray("shown") for at in times)
            parts += [vtk_to_numpy(array).copy() for array in arrays if array]
        values = np.concatenate(parts)
        low, high = np.nanpercentile(values, [1, 99])
        if low == high:
            low, high = np.nanmin(values), np.nanmax(values)
        # Where both signs matter, zero has the middle colour.
        if min(-low, high) > 0.1 * (high - low):
            low, high = -max(-low, high), max(-low, high)
    scale = LOSS_TO_GAIN if low == -high != 0 else SAND_TO_FIRE
    if high <= -low and scale is SAND_TO_FIRE and low < 0:  # Compression is negative.
        scale = [(1 - at, red, green, blue) for at, red, green, blue in reversed(scale)]
    return Tint(formula, scale, (low, high if high > low else low + 1), name, channels)

"""Draws a run at the given times: its points, its blocks with their paths, and what they meet.

Of a case with stages it draws the land: at its end, or at the frames with the given numbers.
"""

import argparse
import csv
import hashlib
import itertools
import json
import os
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from camera import Places, data_at, eye_for, frame, keep_in_sight, moving_places, places_of
from colours import LOSS_TO_GAIN, SAND_TO_FIRE, Tint, colour_by, tint_by_array
from land_view import light_by_sun, show_land, show_rocks, show_section, show_water
from paraview import simple, vtk

# ParaView's proxies have no type information.
Proxy = Any
Sources = dict[str, Proxy]  # by channel
NOWHERE = np.empty((0, 3))

# Beside the pictures, it lists the checksums of those that this script has drawn.
DRAWN = ".scree-pictures"

STONE = [0.78, 0.78, 0.76]
BLOCK = [0.35, 0.42, 0.55]
PATH = [0.8, 0.15, 0.1]
FENCE = [0.1, 0.3, 0.55]
BARK = [0.25, 0.36, 0.18]
PIT_TO_RIM = [(0.0, 0.6, 0.35, 0.15), (0.7, 1.0, 0.87, 0.55), (1.0, 1.0, 1.0, 0.9)]
WEAK_TO_STRONG = [(0, 0.9, 0.9, 0.9), (0.4, 0.95, 0.55, 0.1), (1, 0.4, 0, 0.1)]
SOUND_TO_BROKEN = [(0.0, 0.7, 0.74, 0.8), (0.5, 0.95, 0.7, 0.2), (1.0, 0.45, 0.0, 0.05)]
ENTRIES = [(0.0, 0.3, 0.42, 0.7), (0.5, 0.85, 0.4, 0.15), (1.0, 0.62, 0.58, 0.5)]
# ParaView's own spheres are black at the rim, which turns a whole bed dark.
GRAIN_SHADER = """//VTK::Color::Impl
float away = dot(offsetVCVSOutput.xy, offsetVCVSOutput.xy);
if (away > 1.0) discard;
diffuseColor *= 1.15 - 0.35 * away;
"""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/render", description=__doc__)
    add = parser.add_argument
    add("results", type=Path, help="a run's folder; the pictures go to its pictures/")
    add("--times", type=float, nargs="+", help="in s; the last frame if omitted")
    add("--focus", type=float, nargs=3, metavar=("X", "Y", "Z"), help="where to look")
    add("--eye", type=float, nargs=3, metavar=("X", "Y", "Z"), help="from where, past the focus")
    add("--whole", action="store_true", help="frame all the terrain, and not only what moves")
    add("--top-speed", type=float, default=3, help="in m/s, for the points' deepest colour")
    add("--heights", type=float, nargs=2, metavar=("LOW", "HIGH"), help="colour by z instead")
    add("--colour", "--color", metavar="ARRAY", help="as plastic_strain, or stress_xz")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of that array's colours")
    add("--blocks", choices=["plain", "entry", "damage", "marks", "none"], default="plain")
    add("--change", type=float, metavar="METRES", help="colour the terrain by its change, to this")
    add("--forces", type=float, metavar="N", help="show the grains' contacts, coloured to this")
    add("--size", type=int, nargs=2, default=[1280, 720], metavar=("WIDTH", "HEIGHT"))
    add("--cut", type=float, metavar="Y", help="leave out what is south of this, to look inside")
    add("--dry", action="store_true", help="leave out the land's water")
    options = parser.parse_args(os.environ["SCREE_RENDER_ARGUMENTS"].splitlines())
    options.is_land = (options.results / "volumes.csv").exists()
    if not (options.results / "frames").is_dir() and (options.times or not options.is_land):
        parser.error(f"{options.results} has no frames. Set output.frames in the case.")
    if options.range and not (options.colour and options.range[0] < options.range[1]):
        parser.error("--range needs --colour, and a LOW that is under its HIGH.")
    if options.colour and options.is_land:
        parser.error("--colour is for a run. Give the folder of a fall, which is in stages/.")
    return options


def show_solid(source: Proxy, view: Proxy, colour: list[float]) -> Proxy:
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", ""]
    display.DiffuseColor = display.AmbientColor = colour
    return display


def show_blocks(source: Proxy, view: Proxy, shown: str) -> None:
    formulas = {"entry": "2 * min(kind, 1) + (1 - min(kind, 1)) * min(entry, 1)", "marks": "marks"}
    if shown == "plain":
        show_solid(source, view, BLOCK)
    elif shown == "damage":
        colour_by(source, view, "damage", SOUND_TO_BROKEN, (0, 1))
    elif shown != "none":
        tinted = simple.Calculator(source, ResultArrayName="tint", Function=formulas[shown])
        colour_by(tinted, view, "tint", ENTRIES if shown == "entry" else SOUND_TO_BROKEN, (0, 2))


def show_structures(source: Proxy, view: Proxy) -> None:
    """Their edges are drawn too, as a far stem is thinner than a pixel. A net hides nothing."""
    for kind, colour, opacity in ((0, FENCE, 0.6), (1, BARK, 1.0)):
        part = simple.Threshold(source, Scalars=["POINTS", "kind"])
        part.LowerThreshold = part.UpperThreshold = kind
        show_solid(part, view, colour).Opacity = opacity
        edges = show_solid(simple.PassArrays(part), view, colour)
        edges.Representation, edges.Ambient, edges.Diffuse = "Wireframe", 1, 0


def show_points(source: Proxy, view: Proxy, tint: Tint | None, radius: float) -> Proxy:
    display = tint.show(source, view) if tint else show_solid(source, view, STONE)
    display.SetRepresentationType("Point Gaussian")
    display.GaussianRadius = radius
    display.ShaderPreset = "Custom"
    display.CustomShader = GRAIN_SHADER
    return display


def show_grains(source: Proxy, view: Proxy, tint: Tint | None) -> None:
    display = show_points(source, view, tint, radius=1)
    display.ScaleByArray = 1
    display.SetScaleArray = ["POINTS", "radius"]
    display.UseScaleFunction = 0


def show_contacts(source: Proxy, view: Proxy, strongest: float) -> None:
    colour_by(source, view, "normal_force", WEAK_TO_STRONG, (0, strongest)).LineWidth = 2


def point_radius(results: Path) -> float:
    """A little more than half the usual spacing, so that a bed looks closed."""
    return 0.42 * float(tomllib.loads((results / "case.toml").read_text())["grid"]["cell"])


def paths_until(results: Path, time: float) -> list[list[list[float]]]:
    file = results / "trajectories.csv"
    if not file.exists():
        return []
    with file.open() as stream:
        rows = [row for row in csv.DictReader(stream) if float(row["time"]) <= time]
    rows.sort(key=lambda row: (row["run"], row["id"]))
    blocks = itertools.groupby(rows, key=lambda row: (row["run"], row["id"]))
    return [[[float(row[axis]) for axis in "xyz"] for row in path] for _, path in blocks]


def as_lines(paths: list[list[list[float]]]) -> Proxy:
    """In one source, since each costs ParaView a large part of a second."""
    points, cells = vtk.vtkPoints(), vtk.vtkCellArray()
    points.SetDataTypeToDouble()
    for path in paths:
        cells.InsertNextCell(len(path), [points.InsertNextPoint(place) for place in path])
    lines = vtk.vtkPolyData()
    lines.SetPoints(points)
    lines.SetLines(cells)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(lines)
    return source


def aim(view: Proxy, options: argparse.Namespace, subject: Places, ground: Places) -> None:
    focus, eye = options.focus, options.eye
    view.CameraViewUp = [0, 0, 1]
    if len(subject) and not (focus and eye):
        middle = np.array(focus) if focus else (subject.min(axis=0) + subject.max(axis=0)) / 2
        frame(view, subject, middle, np.array(eye) if eye else eye_for(subject, ground))
        return
    view.CameraFocalPoint = focus or [0, 0, 0]
    view.CameraPosition = np.add(list(view.CameraFocalPoint), eye or [1.0, -1.6, 0.9]).tolist()
    if not (focus and eye):
        simple.ResetCamera(view)


def subject_of(sources: Sources, times: list[float], options: argparse.Namespace) -> Places:
    """The places of all that moves. Without any, the whole scene is shown."""
    if options.whole:
        return NOWHERE
    parts = [NOWHERE, *map(np.array, paths_until(options.results, max(times)))]
    for channel in sources.keys() & {"points", "grains", "contacts", "blocks"}:
        parts += [moving_places(data_at(sources[channel], time), channel) for time in times]
    return np.concatenate(parts)


def north_of(source: Proxy, cut: float | None) -> Proxy:
    if cut is None:
        return source
    part = simple.Clip(source, Invert=0)
    part.ClipType.Origin, part.ClipType.Normal = [0, cut, 0], [0, 1, 0]
    return part


def open_channels(options: argparse.Namespace) -> tuple[Sources, list[float]]:
    """Those that are drawn, and the times of their frames."""
    sources, times = {}, []
    for series in sorted((options.results / "frames").glob("*.hdf.series")):
        channel = series.name.removesuffix(".hdf.series")
        if channel in ("grid", "grains" if options.forces else "contacts"):
            continue
        times += [frame["time"] for frame in json.loads(series.read_text())["files"]]
        source = simple.OpenDataFile(str(series))
        sources[channel] = source if channel == "blocks" else north_of(source, options.cut)
    return sources, times


def tint_of(sources: Sources, times: list[float], options: argparse.Namespace) -> Tint:
    if options.colour:
        matter = {name: sources[name] for name in ("points", "grains", "blocks") if name in sources}
        return tint_by_array(options.colour, matter, times, options.range)
    if options.heights:
        return Tint("coordsZ", PIT_TO_RIM, options.heights)
    return Tint("mag(velocity)", SAND_TO_FIRE, (0, options.top_speed))


def show_channels(sources: Sources, view: Proxy, options: argparse.Namespace, tint: Tint) -> None:
    for channel, source in sources.items():
        # Points that lack the chosen array are left plain.
        own = tint if not options.colour or channel in tint.channels else None
        if channel == "points":
            show_points(source, view, own, point_radius(options.results))
        elif channel == "grains":
            show_grains(source, view, own)
        elif channel == "contacts":
            show_contacts(source, view, options.forces)
        elif channel == "blocks" and channel in tint.channels:
            tint.show(source, view)
        elif channel == "blocks":
            show_blocks(source, view, options.blocks)
        elif channel == "structures":
            show_structures(source, view)
        elif channel == "soil":
            reach = options.change or 0.3
            colour_by(source, view, "change", LOSS_TO_GAIN, (-reach, reach))
        elif "soil" in sources:  # The terrain is the soil's first top, and would hide every crater.
            show_solid(source, view, STONE).Opacity = 0.2
        elif "sand" in source.PointData.keys() and not options.change:  # noqa: SIM118, no dict
            show_land(source, view)
        elif not options.change:
            show_solid(source, view, STONE)
    if options.change and "soil" not in sources:
        ground = simple.OpenDataFile(str(options.results / "final/change.hdf"))
        colour_by(ground, view, "change", LOSS_TO_GAIN, (-options.change, options.change))


def render_last_land(view: Proxy, options: argparse.Namespace) -> None:
    def opened(name: str) -> Proxy | None:
        file = options.results / "final" / name
        return north_of(simple.OpenDataFile(str(file)), options.cut) if file.exists() else None

    show_land(opened("surface.hdf"), view)
    if rocks := opened("rocks.hdf"):
        show_rocks(rocks, view)
    if not options.dry and (water := opened("water.hdf")):
        show_water(water, view)
    if options.cut is not None:
        show_section(
            simple.OpenDataFile(str(options.results / "final/volume.vti")), view, options.cut
        )
    save(view, options, "land", NOWHERE, NOWHERE)


def place_for(folder: Path, name: str) -> Path:
    """The first of NAME.png, NAME-2.png and so on that is free, or is as this script drew it."""
    drawn = (folder / DRAWN).read_text().split() if (folder / DRAWN).exists() else []
    pictures = (folder / f"{name}{f'-{n}' if n > 1 else ''}.png" for n in itertools.count(1))
    return next(
        picture
        for picture in pictures
        if not picture.is_symlink() and (not picture.exists() or digest(picture) in drawn)
    )


def digest(picture: Path) -> str:
    return hashlib.sha256(picture.read_bytes()).hexdigest()


def save(
    view: Proxy, options: argparse.Namespace, name: str, subject: Places, ground: Places
) -> None:
    simple.Render(view)
    aim(view, options, subject, ground)
    keep_in_sight(view, ground)
    picture = place_for(options.results / "pictures", name)
    picture.parent.mkdir(exist_ok=True)
    simple.SaveScreenshot(str(picture), view, ImageResolution=options.size)
    with (picture.parent / DRAWN).open("a") as drawn:
        print(digest(picture), file=drawn)
    print(picture)


def main() -> None:
    options = parse_options()
    view = simple.CreateRenderView(ViewSize=options.size, OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    if options.is_land:
        light_by_sun(view)
        if not options.times:
            render_last_land(view, options)
            return

    sources, times = open_channels(options)
    wanted = [min((abs(t - at), t) for t in times)[1] for at in options.times or [max(times)]]
    tint = tint_of(sources, wanted, options)
    show_channels(sources, view, options, tint)
    # One camera serves all the times, so that the pictures can be compared.
    subject = subject_of(sources, wanted, options)
    ground = places_of(data_at(sources["terrain"], wanted[0])) if "terrain" in sources else NOWHERE
    for time in wanted:
        view.ViewTime = time
        paths = as_lines(paths_until(options.results, time))
        show_solid(paths, view, PATH).LineWidth = 2
        save(view, options, f"{time:08.3f}", subject, ground)
        simple.Delete(paths)


if __name__ == "__main__":
    main()

"""Shows a land's surface with a texture for each material, blended by the weights at its vertices.

In ParaView, open final/surface.hdf and run this from the Python shell. scripts/render uses it too.
"""

import json
import math
from typing import Any

from paraview import simple

# ParaView's proxies have no type information.
Proxy = Any

# Of bedrock, weak rock, rocks, sand and water, as the volume numbers them.
COLOURS = [
    (0.6, 0.58, 0.55),
    (0.68, 0.45, 0.33),
    (0.45, 0.44, 0.44),
    (0.9, 0.78, 0.52),
    (0.2, 0.45, 0.65),
]

# The textures are computed, so there are no pictures to ship. Each is projected along the three
# axes, and weighed by how squarely the surface faces them.
TEXTURES = """
in vec3 place;
float lot(vec2 cell) { return fract(sin(dot(cell, vec2(41.3, 289.1))) * 45758.5453); }
float mottle(vec2 at) {
  vec2 cell = floor(at), t = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(lot(cell), lot(cell + vec2(1, 0)), t.x),
             mix(lot(cell + vec2(0, 1)), lot(cell + vec2(1, 1)), t.x), t.y);
}
float pebbles(vec2 at) {
  float nearest = 9.0, tone = 0.0;
  for (int n = 0; n < 9; ++n) {
    vec2 cell = floor(at) + vec2(n % 3 - 1, n / 3 - 1);
    float away = distance(at, cell + vec2(lot(cell), lot(cell + 7.0)));
    if (away < nearest) { nearest = away; tone = lot(cell + 3.0); }
  }
  return (0.85 + 0.5 * tone) * (1.15 - 0.6 * nearest);
}
// The shades of bedrock, weak rock, rocks and sand. On a wall, bedrock is drawn out into beds.
vec4 shades(vec2 at, float bedding) {
  vec2 beds = at * vec2(1.0 / bedding, 1.0);
  float rock = 0.14 * mottle(0.7 * beds) + 0.08 * mottle(2.3 * at);
  return vec4(0.89 + rock, 0.8 + 0.35 * mottle(1.3 * beds),
              pebbles(1.2 * at), 0.95 + 0.1 * mottle(6.0 * at));
}
"""
BLEND = """
vec3 facing = pow(abs(normalize(cross(dFdx(place), dFdy(place)))), vec3(4.0));
vec4 shade = facing.x * shades(place.yz, 8.0) + facing.y * shades(place.xz, 8.0)
             + facing.z * shades(place.xy, 1.0);
vec3 given = vertexColorVSOutput.rgb;
vec4 weights = vec4(max(1.0 - given.r - given.g - given.b, 0.0), given);
diffuseColor = mat4x3(COLOURS) * (weights * shade) / (facing.x + facing.y + facing.z);
ambientColor = 0.3 * diffuseColor;
diffuseColor *= 0.85;
"""


def shader_changes(grain: float) -> str:
    colours = ", ".join(str(part) for colour in COLOURS[:4] for part in colour)
    changes = [
        ("vertex", "//VTK::Normal::Dec", "\nout vec3 place;\n"),
        ("vertex", "//VTK::Normal::Impl", f"\nplace = vertexMC.xyz / {grain:e};\n"),
        ("fragment", "//VTK::Normal::Dec", TEXTURES),
        ("fragment", "//VTK::Color::Impl", BLEND.replace("COLOURS", colours)),
    ]
    return json.dumps(
        [
            {"type": kind, "original": mark, "replacement": mark + more}
            for kind, mark, more in changes
        ]
    )


def show_land(source: Proxy, view: Proxy) -> None:
    source.UpdatePipeline()
    west, east, south, north, _, _ = source.GetDataInformation().GetBounds()
    weighed = simple.Calculator(
        source, ResultArrayName="cover", Function="weak * iHat + rocks * jHat + sand * kHat"
    )
    smooth = simple.GenerateSurfaceNormals(
        simple.ExtractSurface(weighed), Splitting=0, Consistency=0
    )
    display = simple.Show(smooth, view)
    display.ColorArrayName = ["POINTS", "cover"]
    display.LookupTable = simple.GetColorTransferFunction("cover")
    display.MapScalars = 0
    # Or the shader would get its places in other units.
    display.CoordinateShiftScaleMethod = "Disable"
    display.UseShaderReplacements = 1
    display.ShaderReplacements = shader_changes(math.hypot(east - west, north - south) / 250)


def show_plain(source: Proxy, view: Proxy, colour: tuple[float, float, float]) -> Proxy:
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", ""]
    display.DiffuseColor = display.AmbientColor = colour
    display.Ambient, display.Diffuse = 0.3, 0.85
    return display


def show_rocks(source: Proxy, view: Proxy) -> None:
    show_plain(source, view, COLOURS[0])


def show_water(source: Proxy, view: Proxy) -> None:
    show_plain(source, view, COLOURS[4]).Opacity = 0.6


def show_section(volume: Proxy, view: Proxy, y: float) -> None:
    """The solid in a plane through final/volume.vti."""
    plane = simple.Slice(volume)
    plane.SliceType.Origin, plane.SliceType.Normal = [0, y, 0], [0, 1, 0]
    solid = simple.Clip(plane, ClipType="Scalar", Scalars=["POINTS", "solid"], Value=0.5, Invert=0)
    show_plain(solid, view, (0.3, 0.27, 0.25))


def light_by_sun(view: Proxy) -> None:
    """Low in the south-west, which brings out relief, and a weak light from the eye for caves."""
    view.UseLight = 0
    sun = simple.AddLight(view)
    sun.Coords, sun.Position, sun.Intensity = "Scene", [-1, -0.6, 0.9], 0.9
    lamp = simple.AddLight(view)
    lamp.Coords, lamp.Intensity = "Headlight", 0.3


if __name__ == "__main__":
    show_land(simple.GetActiveSource(), simple.GetActiveViewOrCreate("RenderView"))
    simple.Render()

"""M1 as an MLS-MPM in Taichi, on one thread in double precision. Prints a line of JSON.

It is tuned: one pass gathers, deforms and scatters; no sum is atomic; points are in the order of
their tiles; the dense grid only just holds the sand; and Jacobi sweeps replace the library's SVD.
"""

import json
import math
import time

import taichi as ti
from taichi.math import ivec3, mat3, vec3, vec4

ti.init(arch=ti.cpu, default_fp=ti.f64, cpu_max_num_threads=1, offline_cache=False)

CELL, STEP, STEPS = 0.0125, 1.5e-4, 400
DENSITY, YOUNG, POISSON, FRICTION, GRAVITY = 1500, 1e6, 0.3, math.radians(30), 9.81
SHEAR, BULK = YOUNG / (2 + 2 * POISSON), YOUNG / (3 - 6 * POISSON)
POINTS, NODES = 64**3, (48, 48, 36)
CORNER = (8, 8, 1)  # the node at the cube's lowest corner

# `stretch` is the elastic left Cauchy-Green tensor, and `opened` the log of the volume gained.
points = ti.Struct.field({"cells": vec3, "stretch": mat3, "opened": float}, shape=POINTS)
velocities = ti.Vector.field(4, float, NODES)
momenta = ti.Vector.field(4, float, NODES)  # and mass


@ti.kernel
def seed():  # type: ignore[no-untyped-def]  # a kernel cannot be said to return None
    for n in points:
        tile, place = n // 512, n % 512
        corner = vec3(CORNER) + 4 * vec3(tile // 64, tile // 8 % 8, tile % 8)
        points[n].cells = corner + 0.25 + 0.5 * vec3(place // 64, place // 8 % 8, place % 8)
        points[n].stretch = ti.Matrix.identity(float, 3)


@ti.func
def diagonalised(tensor: mat3) -> tuple[vec3, mat3]:
    axes = ti.Matrix.identity(float, 3)
    sweeps = 0
    while sweeps < 3 and tensor[0, 1] ** 2 + tensor[0, 2] ** 2 + tensor[1, 2] ** 2 > 1e-16:
        sweeps += 1
        for p, q, r in ti.static(((0, 1, 2), (0, 2, 1), (1, 2, 0))):
            half, off = 0.5 * (tensor[q, q] - tensor[p, p]), tensor[p, q]
            root = ti.sqrt(half * half + off * off) + 1e-300
            tangent = off / (half + ti.select(half < 0, -root, root))
            cosine = ti.rsqrt(1 + tangent * tangent)
            turn = cosine * ti.Matrix([[1, -tangent], [tangent, 1]])
            tensor[p, p] -= tangent * off
            tensor[q, q] += tangent * off
            tensor[p, q] = tensor[q, p] = 0
            rest = turn @ ti.Vector([tensor[r, p], tensor[r, q]])
            tensor[r, p] = tensor[p, r] = rest[0]
            tensor[r, q] = tensor[q, r] = rest[1]
            for k in ti.static(range(3)):
                axes[k, p], axes[k, q] = turn @ ti.Vector([axes[k, p], axes[k, q]])
    return vec3(tensor[0, 0], tensor[1, 1], tensor[2, 2]), axes


@ti.func
def from_principal(values: vec3, axes: mat3) -> mat3:
    scaled = mat3(
        [[axes[i, j] * values[j] for j in ti.static(range(3))] for i in ti.static(range(3))]
    )
    return scaled @ axes.transpose()


@ti.func
def stress_after(n: int, change: mat3) -> mat3:
    """Hencky elasticity, and a return to the Drucker-Prager cone at constant volume."""
    gradient = ti.Matrix.identity(float, 3) + change
    squares, axes = diagonalised(gradient @ points[n].stretch @ gradient.transpose())
    strain = 0.5 * ti.log(squares)
    expansion = strain.sum() + points[n].opened
    dilation = ti.min(expansion, 0)
    distortion = strain - strain.sum() / 3
    strength = -ti.sin(FRICTION) * BULK * dilation
    distortion *= ti.min(strength / (ti.sqrt(2.0) * SHEAR * distortion.norm() + 1e-30), 1)
    points[n].opened = expansion - dilation
    points[n].stretch = from_principal(ti.exp(2 * (distortion + dilation / 3)), axes)
    return from_principal(2 * SHEAR * distortion + BULK * dilation, axes)


@ti.func
def stencil(cells: vec3) -> tuple[ivec3, vec3, mat3]:
    first = ti.cast(cells - 0.5, int)
    offset = cells - first
    weights = ti.Matrix.rows(
        [0.5 * (1.5 - offset) ** 2, 0.75 - (offset - 1) ** 2, 0.5 * (offset - 0.5) ** 2]
    )
    return first, offset, weights


@ti.func
def gathered(cells: vec3) -> tuple[vec3, mat3]:
    """The velocity, and its derivatives by cells as rows. The sums are nested, to save work."""
    first, offset, w = stencil(cells)
    value, by_x, by_y, by_z = vec3(0), vec3(0), vec3(0), vec3(0)
    for i in ti.static(range(3)):
        plane, plane_y, plane_z = vec3(0), vec3(0), vec3(0)
        for j in ti.static(range(3)):
            line, line_z = vec3(0), vec3(0)
            for k in ti.static(range(3)):
                share = w[k, 2] * velocities[first + ti.Vector([i, j, k])].xyz
                line += share
                line_z += k * share
            plane += w[j, 1] * line
            plane_y += j * w[j, 1] * line
            plane_z += w[j, 1] * line_z
        value += w[i, 0] * plane
        by_x += i * w[i, 0] * plane
        by_y += w[i, 0] * plane_y
        by_z += w[i, 0] * plane_z
    return value, 4 * (ti.Matrix.rows([by_x, by_y, by_z]) - offset.outer_product(value))


@ti.func
def scatter(cells: vec3, velocity: vec3, slopes: mat3) -> None:
    first, offset, w = stencil(cells)
    corner = velocity - offset @ slopes
    for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
        value = corner + i * slopes[0, :] + j * slopes[1, :] + k * slopes[2, :]
        node = first + ti.Vector([i, j, k])
        momenta[node] = momenta[node] + w[i, 0] * w[j, 1] * w[k, 2] * vec4(value, 1)


@ti.kernel
def advance():  # type: ignore[no-untyped-def]
    ti.loop_config(serialize=True)
    for n in range(POINTS):
        velocity, slopes = gathered(points[n].cells)
        points[n].cells = points[n].cells + STEP / CELL * velocity
        stress = stress_after(n, STEP / CELL * slopes.transpose())
        scatter(points[n].cells, velocity, slopes - 4 * STEP / (DENSITY * CELL) * stress)
    for node in ti.grouped(momenta):
        held = momenta[node]
        velocities[node] = 0
        if held.w > 0 and node.z > CORNER[2]:
            velocities[node] = held / held.w - vec4(0, 0, GRAVITY * STEP, 0)
        momenta[node] = 0


def main() -> None:
    seed()
    advance()  # compiles it, and makes the first scatter
    start = time.perf_counter()
    for _ in range(STEPS):
        advance()
    ti.sync()
    rate = 1e-6 * POINTS * STEPS / (time.perf_counter() - start)
    height = (points.cells.to_numpy()[:, 2].mean() - CORNER[2]) * CELL
    print(json.dumps({"rate": rate, "mean_height": height}))


if __name__ == "__main__":
    main()

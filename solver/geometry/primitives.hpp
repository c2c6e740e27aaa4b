// Shapes and terrain that are given by a few numbers.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// `size` is the bounding box.
Shape box_shape(Vec3 size);
// The test block of EOTA's guideline for rockfall nets: a cube with bevelled edges.
Shape eota_shape(Vec3 size);
// An angular fragment of rock with about twenty faces. The seed decides its form.
Shape angular_shape(std::uint64_t seed);
Shape sphere_shape(double radius);

// Extrudes a line of (x, z) points from y = -width/2 to width/2, into a welded, oriented mesh.
TriangleMesh extrude_profile(std::span<const std::array<double, 2>> profile, double width,
                             bool flip);

// Adds smooth bumps to an oriented mesh, about `wavelength` across and at most `height` up or down.
// Its triangles are first subdivided to show them. The same seed gives the same bumps.
TriangleMesh roughen(const TriangleMesh& mesh, double height, double wavelength, std::int64_t seed);

}  // namespace scree

// Shapes and terrain that are given by a few numbers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// `size` is the bounding box.
Shape box_shape(Vec3 size);
// The test block of EOTA's guideline for rockfall nets: a cube with bevelled edges.
Shape eota_shape(Vec3 size);
// An angular fragment of rock with about twenty faces. The seed decides its form.
Shape angular_shape(std::uint64_t seed);
// A rock with these extents, that is about as round as scanned ones. The seed decides its form.
// `fullness` is its volume over that of its box. To reach that, it is made more or less regular.
Shape natural_shape(Vec3 size, std::uint64_t seed, std::optional<double> fullness = {});
// The extents of rock n in a set whose proportions scatter as those of scanned rocks do.
Vec3 natural_proportions(int n, int count);
Shape sphere_shape(double radius);

// Extrudes a line of (x, z) points from y = -width/2 to width/2, into a welded, oriented mesh.
TriangleMesh extrude_profile(std::span<const std::array<double, 2>> profile, double width,
                             bool flip);

// Adds smooth bumps to an oriented mesh, about `wavelength` across and at most `height` up or down.
// Its triangles are first subdivided to show them. The same seed gives the same bumps.
TriangleMesh roughen(const TriangleMesh& mesh, double height, double wavelength, std::int64_t seed);

}  // namespace scree

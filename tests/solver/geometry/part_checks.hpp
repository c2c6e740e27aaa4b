// Hollow shapes, and what must hold of any shape's parts.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "scree/solver/geometry/convex_decomposition.hpp"
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/repair.hpp"

namespace scree::test {

using Cell = std::array<int, 3>;

// A rotation that takes every axis off the axes.
inline Vec3 askew(Vec3 p) {
  return Vec3{2 * p.x + 3 * p.y + 6 * p.z, 3 * p.x - 6 * p.y + 2 * p.z,
              6 * p.x + 2 * p.y - 3 * p.z} /
         7;
}

// Unit cubes, turned askew.
inline Shape cubes(const std::set<Cell>& cells) {
  const TriangleMesh cube = box_shape({1, 1, 1}).surface;
  TriangleMesh mesh;
  for (const Cell& cell : cells) {
    for (int t = 0; t < cube.triangle_count(); ++t) {
      const Vec3 normal = unit(cube.area_vector(t));
      Cell neighbour = cell;
      for (int axis = 0; axis < 3; ++axis) neighbour[axis] += std::lround(normal[axis]);
      if (cells.contains(neighbour)) continue;
      const int first = mesh.vertex_count();
      for (const int v : cube.triangles[t]) {
        mesh.vertices.push_back(
            askew(cube.vertices[v] + Vec3{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]}));
      }
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }
  weld(mesh, 1e-9);
  return shape_of_surface(mesh);
}

// A ball of about unit radius with deep dents.
inline Shape dented_ball() {
  TriangleMesh mesh = sphere_shape(1).surface;
  for (Vec3& p : mesh.vertices) p = (1 + 0.3 * std::sin(4 * p.x + 1) * std::cos(3 * p.y + p.z)) * p;
  return shape_of_surface(mesh);
}

// In the part that holds the point deepest. It is negative outside all of them.
inline double depth_in_parts(const Shape& shape, Vec3 point) {
  double depth = -kInfinity;
  for (const ConvexPart& part : shape.parts) {
    depth = max(depth, depth_in(part.hull, point - part.centre));
  }
  return depth;
}

// The most by which one hull reaches farther than the other, in any of 642 directions.
inline double deviation(const ConvexPolyhedron& a, const ConvexPolyhedron& b) {
  static const std::vector<Vec3> directions = sphere_shape(1).surface.vertices;
  double greatest = 0;
  for (const Vec3& direction : directions) {
    const auto along = [&](Vec3 p) { return dot(direction, p); };
    const auto reach = [&](const ConvexPolyhedron& hull) {
      return along(std::ranges::max(hull.vertices, {}, along));
    };
    greatest = max(greatest, fabs(reach(a) - reach(b)));
  }
  return greatest;
}

inline void expect_radii(const ConvexPolyhedron& hull, double inner, double outer) {
  EXPECT_NEAR(std::ranges::min(hull.faces, {}, &HullFace::offset).offset, inner, 1e-12 * outer);
  const Vec3 farthest = std::ranges::max(hull.vertices, {}, [](Vec3 p) { return norm(p); });
  EXPECT_NEAR(norm(farthest), outer, 1e-12 * outer);
  for (const HullFace& face : hull.faces) {
    EXPECT_NEAR(face.height(hull.vertices[hull.corners[face.first]]), 0, 1e-4 * outer);
  }
}

// The radii are right, and the parts are centred, bounded by the hull, and no slivers.
inline void expect_consistent(const Shape& shape) {
  expect_radii(shape.hull, shape.inner_radius, shape.outer_radius);
  for (const ConvexPart& part : shape.parts) {
    expect_radii(part.hull, part.inner_radius, part.outer_radius);
    EXPECT_LT(norm(centroid_of(part.hull)), 1e-9 * shape.outer_radius);
    EXPECT_GT(part.inner_radius, 0.09 * shape.inner_radius);
    for (const Vec3& vertex : part.hull.vertices) {
      ASSERT_GT(depth_in(shape.hull, part.centre + vertex), -1e-4 * shape.outer_radius);
    }
  }
}

// For a solid that holds the way from its centre to every vertex, out to that fraction of the way.
inline void expect_covered(const Shape& shape, double fraction) {
  for (const Vec3& vertex : shape.surface.vertices) {
    for (int k = 1; k <= 20; ++k) {
      ASSERT_GT(depth_in_parts(shape, fraction * k / 20 * vertex), -1e-4 * shape.outer_radius);
    }
  }
}

}  // namespace scree::test

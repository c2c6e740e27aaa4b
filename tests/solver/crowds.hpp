// Crowds for tests, and an overlap that is found without the solver's own search.
#pragma once

#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/tests/solver/runs.hpp"

namespace scree::test {

inline Scene crowd_scene(double duration, const Ground& ground = {}) {
  Scene scene = level_scene(duration, ground);
  scene.run.contacts = ContactMethod::kCrowd;
  return scene;
}

inline Scene space_scene(double duration) {
  Scene scene = empty_scene(duration);
  scene.run.gravity = {};
  scene.run.contacts = ContactMethod::kCrowd;
  return scene;
}

// With these eight fixed neighbours no block is part of a small island, so the crowd's iterative
// solver steps them all.
inline void add_escort(Scene& scene) {
  for (int n = 0; n < 8; ++n)
    add_block(scene, box_shape({400, 1, 1}), {0, 5.0 + 2 * n, 0.5}).is_fixed = true;
}

// Splinters about 0.3 m long, turned at random, so many along each axis from the origin on.
inline void add_lattice(Scene& scene, int across, int high, double spacing = 0.42) {
  const int first = static_cast<int>(scene.shapes.size());
  for (int n = 0; n < 8; ++n) scene.shapes.push_back(scaled(angular_shape(n), 0.3));
  for (int n = 0; n < across * across * high; ++n) {
    const int row = n / across, layer = row / across;
    scene.blocks.push_back(
        {.shape = first + n % 7,
         .position = spacing * Vec3{1.0 * (n % across), 1.0 * (row % across), layer + 0.6},
         .orientation =
             uniform_orientation(Draws{scene.run.seed, 0, n}(DrawPurpose::kOrientation))});
  }
}

struct Placed {
  ConvexPolyhedron hull;
  double size;

  Placed(const Shape& shape, const Pose& pose) : hull(shape.hull), size(std::cbrt(shape.volume)) {
    for (Vec3& vertex : hull.vertices) vertex = pose.to_world(vertex);
    for (HullFace& face : hull.faces) face.normal = pose.rotation * face.normal;
  }
  double lowest(Vec3 way) const {
    double least = kInfinity;
    for (const Vec3& vertex : hull.vertices) least = min(least, dot(way, vertex));
    return least;
  }
  Vec3 span(const HullEdge& edge) const {
    return hull.vertices[edge.to] - hull.vertices[edge.from];
  }
};

// The widest gap along any face's normal or across any two edges. Where that is negative it is the
// depth of their overlap. It stops at a gap over `enough`.
inline double widest_gap(const Placed& a, const Placed& b, double enough = 0) {
  double gap = -kInfinity;
  const auto try_axis = [&](Vec3 way) {
    if (norm(way) < 1e-9 || gap > enough) return;
    way = unit(way);
    gap = max(gap, max(a.lowest(way) + b.lowest(-way), a.lowest(-way) + b.lowest(way)));
  };
  for (const Placed* each : {&a, &b}) {
    for (const HullFace& face : each->hull.faces) try_axis(face.normal);
  }
  for (const HullEdge& one : a.hull.edges) {
    for (const HullEdge& other : b.hull.edges) try_axis(cross(a.span(one), b.span(other)));
  }
  return gap;
}

// Over the smaller one's size.
inline double deepest_overlap(const std::vector<Placed>& blocks) {
  std::vector<Box> boxes(blocks.size());
  double deepest = 0;
  for (std::size_t a = 0; a < blocks.size(); ++a) {
    for (const Vec3& vertex : blocks[a].hull.vertices) boxes[a].include(vertex);
    for (std::size_t b = 0; b < a; ++b) {
      if (!boxes[a].meets(boxes[b])) continue;
      const double size = min(blocks[a].size, blocks[b].size);
      deepest = max(deepest, -widest_gap(blocks[a], blocks[b], -deepest * size) / size);
    }
  }
  return deepest;
}

inline std::vector<Placed> placed(const Scene& scene, const std::vector<BlockRecord>& blocks) {
  std::vector<Placed> all;
  all.reserve(blocks.size());
  for (const BlockRecord& block : blocks) {
    all.emplace_back(scaled(block.release->shape_in(scene.shapes), block.release->scale),
                     Pose{block.position, rotation_matrix(block.orientation)});
  }
  return all;
}

}  // namespace scree::test

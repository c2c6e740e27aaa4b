// Cuts a source mass into convex fragments. The initial values are the case file's defaults.
#pragma once

#include <cstdint>
#include <optional>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {

// The upward normal of a plane that dips towards a bearing, clockwise from north, which is +y.
Vec3 dip_normal(double dip, double dip_direction);

struct JointSet {
  Vec3 normal;
  double spacing = 0;  // m
  double scatter = 0;  // degrees by which each joint may be turned
};

// Joints are cut first, and then Voronoi cells until the number of fragments is reached.
struct Cut {
  static constexpr double kMostFragments = 1e6;

  std::vector<Plane> planes;
  std::vector<JointSet> sets;
  double spacing_scatter = 0;  // the share by which each spacing may differ
  std::int64_t fragments = 1;
  std::int64_t levels = 1;  // of cells within cells
  double slab = 1;          // how many times thinner the cells are along `slab_normal`
  Vec3 slab_normal{0, 0, 1};
  std::optional<double> exponent;  // the number larger than V goes as V^-exponent
  double size_range = 1000;        // of that law: the largest volume over the least
  std::optional<double> thinnest;  // m

  bool is_wanted() const { return fragments > 1 || !planes.empty() || !sets.empty(); }
};

struct Pose;

// The cut is given in the world's coordinates, in which the mass has that pose. The fragments are
// in the mass's own frame, each with its place there as `given_centre`. Messages start with `key`.
// `poll` is called now and then, at the same points on every rank, and may throw.
std::vector<Shape> cut_up(
    const Shape& mass, const Pose& pose, const Cut& cut, std::uint64_t seed, const std::string& key,
    const Warn& warn, const std::function<void()>& poll = [] {});

}  // namespace scree

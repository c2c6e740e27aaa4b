// The collision hulls of some blocks, for the host and for kernels.
#pragma once

#include <span>

#include "scree/solver/core/device.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::dem {

class Hulls {
 public:
  // Blocks of one shape and scale share a hull.
  Hulls(std::span<const Shape> shapes, std::span<const BlockRelease> blocks);
  Hulls(const Hulls&) = delete;
  Hulls& operator=(const Hulls&) = delete;

  // For further blocks. It moves the others' hulls.
  void extend(std::span<const Shape> shapes, std::span<const BlockRelease> blocks);

  int index_of(int block) const { return indices_[block]; }
  const Hull& operator[](int index) const { return on_host_[index]; }
  const Hull* on_device() const { return on_device_.data(Side::kDevice); }
  const Hull* data(Side side) const { return side == Side::kHost ? on_host_.data() : on_device(); }

 private:
  void add(const Shape& shape, double scale);
  void add(const ConvexPolyhedron& polyhedron, double scale, Hull measures);
  void point_into(Side side, std::vector<Hull>& hulls, const Hull* first) const;

  std::vector<int> indices_;
  DualArray<Vec3> vertices_;
  DualArray<HullFace> faces_;
  DualArray<HullEdge> edges_;
  DualArray<int> corners_;
  DualArray<SimdVec3> vertex_lanes_;
  DualArray<SimdPlane> face_lanes_;
  // The parts of a hull follow it.
  std::vector<Hull> on_host_;
  DualArray<Hull> on_device_;
};

}  // namespace scree::dem

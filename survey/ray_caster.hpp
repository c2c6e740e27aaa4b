// Tests lines of sight against a mesh in a BVH. VTK's locators are far slower for the long, grazing
// rays of a scan.
#pragma once

#include "scree/solver/geometry/bvh.hpp"

namespace scree::survey {

class RayCaster {
 public:
  // The mesh must outlive it.
  explicit RayCaster(const TriangleMesh& mesh) : mesh_(mesh), bvh_(bvh_of(mesh, 1)) {}

  // Whether the segment from `start` to `start + way` meets a triangle, from either side.
  bool is_occluded(Vec3 start, Vec3 way) const;

 private:
  bool pierces(int triangle, Vec3 start, Vec3 way) const;

  const TriangleMesh& mesh_;
  Bvh bvh_;
};

}  // namespace scree::survey

// Triangles in a tree of boxes, for lines of sight. VTK's locators are far slower for the
// long, grazing lines of a scan.
#pragma once

#include <span>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::survey {

class RayCaster {
 public:
  // The mesh must outlive it.
  explicit RayCaster(const TriangleMesh& mesh);

  // Whether the segment from `start` to `start + way` meets a triangle, from either side.
  bool is_occluded(Vec3 start, Vec3 way) const;

 private:
  // Nodes are in depth-first order.
  struct Node {
    Box box;
    int next = 0;       // after its descendants
    int triangle = -1;  // of a leaf
  };
  struct Item {
    Box box;
    int triangle;
  };

  void add_subtree(std::span<Item> items);
  bool pierces(int triangle, Vec3 start, Vec3 way) const;

  const TriangleMesh& mesh_;
  std::vector<Node> nodes_;
};

}  // namespace scree::survey

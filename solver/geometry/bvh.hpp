// The bounding volume hierarchy (BVH): a binary tree of axis-aligned boxes, built from the top down
// (Ericson 2005, chapter 6). It serves the terrain's meshes, the broad phase of blocks and the
// survey's point clouds. dynamic_bvh.hpp refits one on the device, for items that move.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// Items are numbered in the order of the leaves. A leaf holds the items [first, first + count). A
// branch has a count of 0, and its children are the nodes `first` and `first` + 1.
struct BvhNode {
  Box box;
  int first = 0, count = 0;
};

// The queries, which run in kernels as well as on the host. Node 0 is the root.
struct BvhView {
  static constexpr int kMaxDepth = 36;

  const BvhNode* nodes = nullptr;  // null if there are no items

  // Calls visit(first, end) for the items of each leaf, in rising order, for whose box and whose
  // ancestors' boxes meets(box) is true.
  template <class Meets, class Visit>
  SCREE_INLINE void each_leaf(const Meets& meets, const Visit& visit) const {
    if (nodes == nullptr) return;
    int stack[kMaxDepth + 2];
    for (int n = 0, size = 0;;) {
      const BvhNode& node = nodes[n];
      const bool is_met = meets(node.box);
      if (is_met && node.count == 0) {
        n = node.first;
        stack[size++] = n + 1;
        continue;
      }
      if (is_met) visit(node.first, node.first + node.count);
      if (size == 0) return;
      n = stack[--size];
    }
  }

  // Calls visit(item) for all items that overlap the box, and for the others in their leaves.
  template <class Visit>
  SCREE_INLINE void each_near(const Box& box, const Visit& visit) const {
    if (nodes == nullptr) return;
    const auto overlaps = [&](int n) {
      const Vec3 gap = each_max(nodes[n].box.low - box.high, box.low - nodes[n].box.high);
      return max(max(gap.x, gap.y), gap.z) <= 0 ? 1 : 0;
    };
    int stack[kMaxDepth + 2];
    stack[0] = 0;
    for (int size = overlaps(0); size > 0;) {
      const BvhNode& node = nodes[stack[--size]];
      for (int item = node.first; item < node.first + node.count; ++item) visit(item);
      if (node.count > 0) continue;
      // A broad phase's queries are hard to predict, so children are kept or dropped branch-free.
      for (int child = node.first + 1; child >= node.first; --child) {
        stack[size] = child;
        size += overlaps(child);
      }
    }
  }

  // Branch and bound. Calls visit(item) in each leaf whose cost(box) is at most `limit`, which the
  // visitor may lower. The cheaper of two children goes first. A node is left out with all below it
  // if skips(cost, node) is true.
  template <class Cost, class Skips, class Visit>
  SCREE_INLINE void cheapest_first(const Cost& cost, const double& limit, const Skips& skips,
                                   const Visit& visit) const {
    if (nodes == nullptr) return;
    int stack[kMaxDepth + 2];
    double costs[kMaxDepth + 2];
    stack[0] = 0;
    costs[0] = cost(nodes[0].box);
    for (int size = 1; size > 0;) {
      --size;
      if (costs[size] > limit || skips(costs[size], stack[size])) continue;
      const BvhNode& node = nodes[stack[size]];
      for (int item = node.first; item < node.first + node.count; ++item) visit(item);
      if (node.count > 0) continue;
      const double left = cost(nodes[node.first].box), right = cost(nodes[node.first + 1].box);
      stack[size] = node.first + (left <= right ? 1 : 0);
      costs[size++] = max(left, right);
      stack[size] = node.first + (left <= right ? 0 : 1);
      costs[size++] = min(left, right);
    }
  }
};

// The box of a node from those of its items, box_of(item), or from those of its children.
template <class BoxOf>
SCREE_INLINE Box fitted_box(const BvhNode* nodes, int n, const BoxOf& box_of) {
  const BvhNode& node = nodes[n];
  Box box = node.count > 0 ? box_of(node.first) : nodes[node.first].box;
  if (node.count == 0) box.include(nodes[node.first + 1].box);
  for (int item = node.first + 1; item < node.first + node.count; ++item) box.include(box_of(item));
  return box;
}

// A tree on the host. Build it, and then give it its boxes with fit().
struct Bvh {
  std::vector<BvhNode> nodes;     // level by level, so that a kernel can refit a level at once
  std::vector<int> level_starts;  // in `nodes`, and then their end
  std::vector<int> order;         // for each item, its index among the centres

  Bvh() = default;
  // Splits the items at the median of their centres along the longest side, until they fit a leaf.
  Bvh(std::span<const Vec3> centres, int leaf_size);
  // For items that the caller has ordered, so `order` stays empty. split(first, end) returns where
  // the second half of that range starts.
  Bvh(int count, int leaf_size, const std::function<int(int, int)>& split);

  template <class BoxOf>
  void fit(const BoxOf& box_of) {
    for (int n = static_cast<int>(nodes.size()) - 1; n >= 0; --n)
      nodes[n].box = fitted_box(nodes.data(), n, box_of);
  }

  BvhView view() const { return {nodes.empty() ? nullptr : nodes.data()}; }
};

// Over the triangles, with its boxes fitted.
Bvh bvh_of(const TriangleMesh& mesh, int leaf_size);

}  // namespace scree

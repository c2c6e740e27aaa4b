// A BVH over items that move, as a broad phase needs it. It is built on the host now and then, and
// refitted on the device in every step. Refitting keeps queries correct, but they slow down as the
// items drift from where the tree was built.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/geometry/bvh.hpp"

namespace scree {

struct DynamicBvhView {
  BvhView tree;
  const int* ids = nullptr;  // of the items, in the order of the leaves

  // Calls visit(id) for each item whose box overlaps this one, and for some others nearby, which
  // the caller must rule out. Their order changes when the tree is built anew.
  template <class Visit>
  SCREE_INLINE void each_candidate(const Box& box, const Visit& visit) const {
    tree.each_near(box, [&](int item) { visit(ids[item]); });
  }
};

class DynamicBvh {
 public:
  // The item at centres[i] is known as ids[i], or as i if there are no ids.
  void build(std::span<const Vec3> centres, std::span<const int> ids = {}) {
    // Ruling out a dozen items in a row is faster than descending to each.
    constexpr int kLeafSize = 16;
    Bvh tree(centres, kLeafSize);
    for (int& index : tree.order) index = ids.empty() ? index : ids[index];
    nodes_.host = std::move(tree.nodes);
    ids_.host = std::move(tree.order);
    level_starts_ = std::move(tree.level_starts);
    nodes_.to_device();
    ids_.to_device();
  }

  // box_of(id) is called in a kernel. The view holds until the next build.
  template <class BoxOf>
  DynamicBvhView refit(const Space& space, const BoxOf& box_of) {
    if (ids_.host.empty()) return {};
    BvhNode* const nodes = nodes_.device().data();
    const int* const ids = ids_.data(Side::kDevice);
    for (std::size_t level = level_starts_.size() - 1; level-- > 0;) {
      parallel_for(space, "scree::bvh::refit", level_starts_[level + 1] - level_starts_[level],
                   Refit<BoxOf>{nodes, ids, level_starts_[level], box_of});
    }
    return {{nodes}, ids};
  }

  // The kernel for one level, whose nodes start at `first`.
  template <class BoxOf>
  struct Refit {
    BvhNode* nodes;
    const int* ids;
    int first;
    BoxOf box_of;

    SCREE_INLINE void operator()(int n) const {
      nodes[first + n].box =
          fitted_box(nodes, first + n, [&](int item) { return box_of(ids[item]); });
    }
  };

 private:
  DualArray<BvhNode> nodes_;
  DualArray<int> ids_;
  std::vector<int> level_starts_;
};

}  // namespace scree

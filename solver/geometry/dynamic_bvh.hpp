// A BVH over items that move, as a broad phase needs it. It is built now and then, and
// refitted in every step. Refitting keeps queries correct, but they slow down as the
// items drift from where the tree was built.
#pragma once

#include <numeric>

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/geometry/bvh.hpp"
#include "scree/solver/parallel/morton.hpp"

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
  // Both of these take the items with the ids from `first` to `end`, and call centre_of(id) in a
  // kernel. The first splits them at medians, on the host. That gives the tighter boxes.
  template <class CentreOf>
  void build_by_medians(const Space& space, int first, int end, const CentreOf& centre_of) {
    DualArray<Vec3> centres;
    const Array<Vec3> found = centres.resize(end - first);
    parallel_for(
        space, "scree::bvh::centres", end - first,
        KOKKOS_LAMBDA(int n) { found(n) = centre_of(first + n); });
    Bvh tree(centres.to_host(space), kLeafSize);
    for (int& index : tree.order) index += first;
    ids_.host = std::move(tree.order);
    ids_.to_device();
    take_nodes(std::move(tree));
  }

  // This one sorts them on the device, along a Morton curve through cells of that edge. The nodes
  // halve that list, so they change only with the number of items.
  template <class CentreOf>
  void build_along_curve(const Space& space, int first, int end, const CentreOf& centre_of,
                         double edge) {
    const int count = end - first;
    if (count != ids_.size())
      take_nodes(Bvh(count, kLeafSize, [](int from, int to) { return std::midpoint(from, to); }));
    const auto order = reserve_view(order_, "scree::bvh::order", count);
    const Array<int> ids = ids_.resize(count);
    parallel_for(
        space, "scree::bvh::keys", count, KOKKOS_LAMBDA(int n) {
          order(n) = {morton_key(centre_of(first + n), edge), 0, 0, first + n};
        });
    sort_items(space, order);
    parallel_for(
        space, "scree::bvh::ids", count, KOKKOS_LAMBDA(int n) { ids(n) = order(n).index; });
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
  // Ruling out a dozen items in a row is faster than descending to each.
  static constexpr int kLeafSize = 16;

  void take_nodes(Bvh tree) {
    nodes_.host = std::move(tree.nodes);
    level_starts_ = std::move(tree.level_starts);
    nodes_.to_device();
  }

  Array<SortItem> order_;
  DualArray<BvhNode> nodes_;
  DualArray<int> ids_;
  std::vector<int> level_starts_;
};

}  // namespace scree

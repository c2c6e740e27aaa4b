// Finds the blocks near a place: a tree of boxes, four to a node.
#pragma once

#include "scree/solver/dem/crowd/state.hpp"

namespace scree::crowd {

struct FourBoxes {
  SimdVec3 low, minus_high;
};

class BoxTree {
 public:
  static constexpr int kMostLevels = 14;

  // Node n has the nodes 4n to 4n + 3 of the level below, or on level 0 those blocks.
  struct Nodes {
    FourBoxes* boxes = nullptr;
    const int* ids = nullptr;
    int count = 0, levels = 0;
    int starts[kMostLevels + 1] = {};

    // Calls visit(id), in an order that changes when the tree is built anew.
    template <class Visit>
    SCREE_INLINE void each_meeting(const Box& box, const Visit& visit) const {
      int stack[3 * kMostLevels + kSimdWidth], top = 0;
      if (count > 0) stack[top++] = levels - 1;
      while (top > 0) {
        --top;
        const int level = stack[top] & 15, node = stack[top] >> 4;
        const auto& [low, minus_high] = boxes[starts[level] + node];
        const Simd4 miss = each_max(
            each_max(
                each_max(low.x + broadcast4(-box.high.x), minus_high.x + broadcast4(box.low.x)),
                each_max(low.y + broadcast4(-box.high.y), minus_high.y + broadcast4(box.low.y))),
            each_max(low.z + broadcast4(-box.high.z), minus_high.z + broadcast4(box.low.z)));
        const int first = top;
        SCREE_UNROLL
        for (int lane = 0; lane < kSimdWidth; ++lane) {
          stack[top] = (kSimdWidth * node + lane) << 4 | ((level - 1) & 15);
          top += miss[lane] <= 0;
        }
        while (level == 0 && top > first) visit(ids[stack[--top] >> 4]);
      }
    }
  };

  // Groups the blocks by place. That holds, if ever less well, while they move.
  void build(std::span<const int> ids, std::span<const BoundingSphere> balls);
  const Nodes& fit(const Space& space, const BoundingSphere* balls);

 private:
  DualArray<int> ids_;
  Array<FourBoxes> boxes_;
  Nodes nodes_;
};

}  // namespace scree::crowd

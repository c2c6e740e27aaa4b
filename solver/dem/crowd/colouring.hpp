// Graph colouring of a crowd's constraints, in kernels. No moving block is twice in a colour.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem::crowd {

// All the constraints of one manifold.
struct ManifoldConstraint {
  int a, b;
  int manifold;  // index into the pool
  int first_row;
  int bond;  // index into the bond constraints, or -1
  short row_count;
  bool moves_a, moves_b;
  bool is_isolated = false;  // Its moving blocks have no other constraint.
  bool has_rolling = false, is_struck = false;
  Vec3 offset;  // from the centre of b to that of a
};

class Colouring {
 public:
  // What finds no free colour goes to kOverflow, and is solved in one thread. The ground comes
  // last, so that no iteration ends with a block pressed into it.
  static constexpr int kOverflow = 63, kGroundColour = 64, kColours = 65;

  // Copies the constraints in the order of their colours, and marks the isolated ones. Either one
  // thread colours them greedily in their order, or all threads do in rounds. Neither result
  // depends on the number of threads.
  void sort(const Space& space, const Array<ManifoldConstraint>& found, int body_count,
            bool in_parallel, const Array<ManifoldConstraint>& sorted);
  // Where a colour starts in that order. After the last comes their end.
  int start(int colour) const { return starts_.host[colour]; }

  // What a moving block has of the colours.
  struct Palette {
    std::uint64_t taken = 0;  // a bit for each up to kOverflow
    bool has_ground = false;
  };

 private:
  Array<Palette> palettes_;
  Array<signed char> colours_;
  Array<std::uint64_t> bids_;
  Array<int> counts_;
  DualArray<int> starts_;
};

}  // namespace scree::dem::crowd

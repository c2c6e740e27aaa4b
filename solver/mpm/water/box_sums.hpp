// Sums over the nodes in some boxes, such as those of the blocks or of the probes.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::water {

class BoxSums {
 public:
  struct Share {
    int box, tile;
  };

  void set_boxes(const mpm::Grid& grid, std::span<const Box> boxes) {
    box_count_ = boxes.size();
    shares_.host.clear();
    for (int box = 0; box < std::ssize(boxes); ++box) {
      for (const int tile : grid.tiles_in(boxes[box])) {
        if (grid.owns(tile)) shares_.host.push_back({box, tile});
      }
    }
    shares_.to_device();
  }

  // Collective. Calls add(box, node, sum) in a kernel, for each node of the tiles that meet a box.
  template <class Add>
  std::vector<dem::Wrench> sum(const Space& space, const Communicator& ranks, const char* label,
                               const Add& add) {
    const Array<Share> shares = shares_.device();
    const Array<dem::Wrench> parts = parts_.resize(shares_.size());
    parallel_for(
        space, label, shares_.size(), KOKKOS_LAMBDA(int s) {
          dem::Wrench part;
          for (int n = 0; n < mpm::kTileNodes; ++n)
            add(shares(s).box, shares(s).tile * mpm::kTileNodes + n, part);
          parts(s) = part;
        });
    std::vector<dem::Wrench> totals(box_count_);
    for (int s = 0; const dem::Wrench& part : parts_.to_host(space)) {
      dem::Wrench& total = totals[shares_.host[s++].box];
      total = {total.force + part.force, total.torque + part.torque};
    }
    ranks.allreduce({reinterpret_cast<double*>(totals.data()), 6 * box_count_}, Reduction::kSum);
    return totals;
  }

 private:
  std::size_t box_count_ = 0;
  DualArray<Share> shares_;
  DualArray<dem::Wrench> parts_;
};

}  // namespace scree::water

// The linear system of a pressure projection, divided among the ranks by rows.
#pragma once

#include <cstdint>
#include <span>

#include "scree/physics/tensor.hpp"

namespace scree::pressure {

inline constexpr int kNeighbours = 6;
inline constexpr int kNone = -1;

// One node's balance of volume. The columns count over all ranks, in their order.
struct Row {
  std::int64_t columns[kNeighbours];  // or kNone
  double conductances[kNeighbours];   // minus the matrix's entries
  double diagonal;
  double residual;
  int block;          // whose surface borders the node, or kNone
  Vec3 area, moment;  // of that surface, facing into the block
};

// How a block gives way to the pressure. It adds J G J^T to the matrix, where J's rows are the
// areas and moments above.
struct BlockGive {
  double linear;
  Mat3 angular;
};

class Solver {
 public:
  virtual ~Solver() = default;
  // Collective. Returns the number of iterations. A residual of `negligible` counts as none. Throws
  // a numerical failure if it does not converge.
  virtual int solve(std::span<const Row> rows, std::span<const BlockGive> blocks, double negligible,
                    std::span<double> solution) = 0;
};

}  // namespace scree::pressure

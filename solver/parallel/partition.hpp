// The partition of points, blocks and grains among the ranks, by recursive coordinate bisection
// (Berger and Bokhari 1987). Each cut halves a group of ranks and divides its weight to match, so
// every rank gets nearly a box, which has little surface for its volume.
#pragma once

#include <cstdint>

#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/parallel/morton.hpp"

namespace scree {

struct WeightedCell {
  Cell cell;
  double weight;  // a whole number, so that its sums are exact
};

// A cut across an axis. It may have a step, since cells in its plane are ordered by the other axes.
struct Bisection {
  static constexpr int kBits = 21, kBias = 1 << (kBits - 1);

  std::uint64_t key = 0;  // of the first cell beyond it
  int axis = 0;

  // The axis of a key's nth part. The vertical comes last, because deposits are flat.
  SCREE_INLINE int axis_of_part(int n) const { return n == 0 ? axis : n <= axis ? n - 1 : n; }
  SCREE_INLINE std::uint64_t key_of(Cell cell) const {
    std::uint64_t parts = 0;
    for (int n = 0; n < 3; ++n) parts = parts << kBits | (cell[axis_of_part(n)] + kBias);
    return parts;
  }
  SCREE_INLINE bool is_before(Cell cell) const { return key <= key_of(cell); }
};

// What one rank owns, for kernels.
struct Subdomain {
  static constexpr int kMostCuts = 24;

  Bisection cuts[kMostCuts];
  int count = 0;
  unsigned beyond = 0;  // a bit for each cut beyond which it lies

  // A key grows with each coordinate, so the corners of a box decide for all its cells.
  SCREE_INLINE bool contains(Cell low, Cell high) const {
    for (int n = 0; n < count; ++n) {
      if ((beyond >> n & 1) == 1 ? !cuts[n].is_before(low) : cuts[n].is_before(high)) return false;
    }
    return true;
  }
};

class Partition {
 public:
  // The columns of a row in cuts().
  static constexpr int kCutColumns = 3;

  explicit Partition(const Communicator& ranks) : ranks_(ranks) {}

  int owner(Cell cell) const;
  Subdomain subdomain() const;

  // Collective. Places the cuts, from the weights alone. Any rank may bring weight for any cell.
  void divide(std::vector<WeightedCell> weights);
  // Collective. Moves the cuts if the busiest rank has too much, or if there are none yet, and
  // returns whether it has.
  bool rebalance(std::vector<WeightedCell> weights);

  // For checkpoints, each cut is its axis and the two halves of its key, which doubles hold
  // exactly.
  std::vector<double> cuts() const;
  void set_cuts(std::span<const double> rows);

 private:
  void bisect(std::vector<WeightedCell> weights);

  const Communicator& ranks_;
  std::vector<Bisection> cuts_;  // The nth has rank n as the last before it.
};

}  // namespace scree

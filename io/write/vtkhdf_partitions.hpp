// How the cells of a VTKHDF file are cut into partitions, which ParaView deals out to its ranks.
#pragma once

#include <algorithm>
#include <cstdint>

namespace scree::io {

// Runs of consecutive cells, whose sizes differ by one at most.
class EvenPartitions {
 public:
  EvenPartitions(std::int64_t cells, std::int64_t count) : cells_(cells), count_(count) {}

  std::int64_t count() const { return count_; }
  std::int64_t start(std::int64_t partition) const { return partition * cells_ / count_; }
  std::int64_t size(std::int64_t partition) const {
    return start(partition + 1) - start(partition);
  }
  std::int64_t of(std::int64_t cell) const { return ((cell + 1) * count_ - 1) / cells_; }

 private:
  std::int64_t cells_, count_;
};

// The cut depends on the number of cells alone, so the ranks that write leave no trace in it. There
// are few partitions, as ParaView 5.11 copies all that a rank has read for each further one. None
// is empty unless the file is, as later versions of ParaView misread what follows an empty one.
inline EvenPartitions partitions_for_readers(std::int64_t cells) {
  constexpr std::int64_t kFewest = 4, kMostCells = 1 << 21;
  std::int64_t count = kFewest;
  while (count * kMostCells < cells) count *= 2;
  return {cells, std::clamp<std::int64_t>(cells, 1, count)};
}

}  // namespace scree::io

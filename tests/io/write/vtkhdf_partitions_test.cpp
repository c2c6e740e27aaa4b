#include "scree/io/write/vtkhdf_partitions.hpp"

#include <gtest/gtest.h>

namespace scree::io {
namespace {

TEST(VtkhdfPartitions, CoverTheCellsEvenlyAndAreNeverEmpty) {
  constexpr std::int64_t kMillion = 1 << 20;
  const std::pair<std::int64_t, std::int64_t> counts[] = {
      {1, 1}, {3, 3}, {7, 4}, {8 * kMillion, 4}, {8 * kMillion + 1, 8}, {10'000'000'019, 8192}};
  for (const auto& [cells, count] : counts) {
    const EvenPartitions partitions = partitions_for_readers(cells);
    ASSERT_EQ(partitions.count(), count) << cells;
    EXPECT_EQ(partitions.start(0), 0);
    EXPECT_EQ(partitions.start(count), cells);
    for (std::int64_t p = 0; p < count; ++p) {
      const std::int64_t first = partitions.start(p), size = partitions.size(p);
      ASSERT_TRUE(size == cells / count || size == cells / count + 1) << cells;
      ASSERT_EQ(partitions.of(first), p) << cells;
      ASSERT_EQ(partitions.of(first + size - 1), p) << cells;
    }
  }
}

}  // namespace
}  // namespace scree::io

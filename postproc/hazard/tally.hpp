// The distribution of a quantity, in memory that does not grow with the number of samples.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace scree::hazard {

// Reads back what was packed into doubles.
class Unpacker {
 public:
  explicit Unpacker(std::span<const double> values) : values_(values) {}

  bool empty() const { return values_.empty(); }
  double real();
  std::int64_t whole() { return static_cast<std::int64_t>(real()); }

 private:
  std::span<const double> values_;
};

// 2^bits bins to each doubling. The bits of a positive double rise with its value, and nearly as
// its logarithm. Bin 0 takes all under a millionth, or a block that dies down would fill ever more.
struct LogBins {
  int bits;

  std::uint32_t of(double value) const;
  double start(std::uint32_t bin) const;
};

// From 1: of the least sample that so many per cent do not exceed.
inline std::int64_t rank_of(int per_cent, std::int64_t count) {
  return (per_cent * count + 99) / 100;
}

// A sparse histogram. It holds only whole numbers, so it has the same bits in whatever order it was
// filled and merged. A negative sample counts as 0.
class Tally {
 public:
  void add(double value);

  std::int64_t count() const;
  double least() const { return least_; }
  double most() const { return most_; }

  // The sample of that rank, from 1, lies between these. They differ by under 0.1 %.
  struct Bounds {
    double low, high;
  };
  Bounds ranked(std::int64_t rank) const;
  Bounds percentile(int per_cent) const { return ranked(rank_of(per_cent, count())); }

  void pack(std::vector<double>& values) const;
  void merge(Unpacker& packed);

 private:
  double least_ = 0, most_ = 0;
  std::map<std::uint32_t, std::int64_t> counts_;
};

}  // namespace scree::hazard

// Intervals that hold the true value in 95 % of ensembles, if the samples are independent.
#pragma once

#include <cstdint>

namespace scree::hazard {

struct ShareInterval {
  double low, high;
};

// Wilson's, which does not shrink to nothing when no block arrives.
ShareInterval share_interval(std::int64_t count, std::int64_t total);

struct Share {
  double value, low, high;
};

// Of `total` blocks, of which `unknown` were lost before it could be seen whether they count. The
// value leaves those out, and the interval holds whether none of them counts or all do. The value
// is NaN if nothing is known.
Share censored_share(std::int64_t count, std::int64_t total, std::int64_t unknown);

// Ranks from 1. With too few samples to bound it, `low` is 0 or `high` is total + 1.
struct RankInterval {
  std::int64_t low, high;
};

// The samples between which a percentile lies, whatever their distribution.
RankInterval percentile_interval(int per_cent, std::int64_t total);

}  // namespace scree::hazard

// Finds the point at which a noisy model meets its targets.
//
// Rockfall is chaotic, so a result is ragged in every parameter, and an optimiser that is let loose
// on it ends in the first dent. Each round therefore samples a region, lays smooth surfaces through
// the results, optimises on those, and narrows the region around what is still plausible.
#pragma once

#include <functional>

#include "scree/postproc/study/design.hpp"
#include "scree/postproc/study/statistics.hpp"

namespace scree::study {

struct Target {
  double value, error;  // a standard error, above 0
};

// For each point, an estimate of each target, and then of any design values. A point that lacks a
// target is not used.
using Model = std::function<std::vector<std::vector<Estimate>>(const Design&)>;

struct Search {
  std::size_t factors, rounds;
  std::optional<std::size_t> samples;  // in each round
  std::int64_t seed = 0;

  std::size_t fewest_samples() const;
  std::size_t samples_in_a_round() const;
};

// A design value at the best point, and over all that fit the targets as well at 95 %. It is NaN if
// too few samples have it.
struct Prediction {
  double value = NAN, low = NAN, high = NAN;

  // No plausible fit changes it by more than this share.
  static constexpr double kTolerance = 0.2;
  bool is_determined() const { return max(high - value, value - low) <= kTolerance * fabs(value); }
};

struct Fit {
  Point best;
  // 95 % intervals, each with the other factors free. One that the samples do not close reaches to
  // the end of the range, 0 or 1.
  Point low, high;
  std::vector<Point> correlations;
  // By how much they were widened, since the targets are missed by more than their errors.
  double widening = 1;
  std::vector<Prediction> predictions;
};

// A numerical failure, if too few samples can be used.
Fit fit(const Search& search, std::span<const Target> targets, const Model& model);

}  // namespace scree::study

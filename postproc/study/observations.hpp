// What a calibration is held against, as numbers that a sample can be measured for.
#pragma once

#include "scree/io/case/study.hpp"
#include "scree/postproc/study/fit.hpp"
#include "scree/postproc/study/trial.hpp"

namespace scree::study {

struct Comparison {
  std::string name;
  std::size_t measure;  // in the experiment
  Target observed;
  bool is_left_out;
  std::size_t count = 1;  // of the observations behind it
  double station = NAN;   // along a profile or a curve
};

// Observed values that belong to no run in particular, so that only their distribution can be met.
struct Spread {
  std::string name;
  Values fitted, left_out;               // sorted
  std::vector<std::size_t> percentiles;  // the measures of kPercentiles
};
inline constexpr int kPercentiles[] = {1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99};

struct Observations {
  std::string name, unit;
  std::size_t experiment;
  std::vector<Comparison> comparisons;
  std::vector<Spread> spreads;

  struct Axes {
    std::string x, y;  // columns of a test
  };
  std::optional<Axes> axes;  // of a curve, whose comparisons are in its order
};

// Reads the files of one entry, and adds the measures that it needs. `input` is its own case, and
// `place` that case's terrain's. The caller sets the experiment's number.
Observations observe(const io::Study& study, std::size_t entry, const StudiedCase& input,
                     const io::Georeference& place, std::vector<Measure>& measures,
                     const Warn& warn);

}  // namespace scree::study

// A study that has passed every check that needs no run.
#pragma once

#include "scree/postproc/study/levels.hpp"
#include "scree/postproc/study/observations.hpp"

namespace scree::study {

struct Plan {
  io::Study study;
  Design design;  // empty for a calibration
  // The first is the study's own case, and its first measures are the study's results.
  std::vector<Experiment> experiments;
  std::vector<Observations> observations;
  StudiedCase example;  // the first experiment's, at some sample
  io::Paths inputs;     // of the study, and of its cases
  // Differs if a trial with the same settings could find something else.
  std::string fingerprint;

  // One for each experiment that has measures.
  std::vector<Trial> trials_at(const Point& point) const;
  Search search() const;
};

// Reads a case to run with these settings and all its files, or throws.
using Rehearsal = std::function<io::Georeference(std::span<const std::string> settings)>;

// Reads the case with each key at each listed value, and at the ends of each range.
void check_values(const io::Study& study);

Plan make_plan(io::Study given, std::string_view version, const Rehearsal& rehearse,
               const Warn& warn);

// A sample, and what each experiment found there.
struct Sample {
  Point point;
  std::vector<Finding> findings;
  int round = 0;  // of a calibration, from 1

  Estimate value(std::size_t experiment, std::size_t measure) const {
    const std::vector<Estimate>& values = findings[experiment].values;
    return measure < values.size() ? values[measure] : Estimate{};
  }
  // The counts and seconds of all, and their first messages.
  Finding total() const;
};

}  // namespace scree::study

// What a study can measure in a sample.
#pragma once

#include <functional>

#include "scree/postproc/hazard/ledger.hpp"
#include "scree/postproc/study/statistics.hpp"
#include "scree/postproc/study/studied_case.hpp"

namespace scree::study {

using Values = std::vector<double>;

// A run between two steps, on all its ranks.
struct RunState {
  const Scene& scene;
  const World& world;
  const Simulation& simulation;
  const Communicator& ranks;
  bool is_last;
};

struct TestOutcome {
  element::Test test;
  element::Result result;
};

// It has one of the four functions. The first two add values, of which a statistic is taken.
struct Quantity {
  std::string name, unit;
  std::function<void(const Scene&, const RunRecord&, Values&)> of_run;
  std::function<void(const RunState&, Values&)> of_state;  // collective
  std::function<Estimate(const hazard::Ledger&)> share;
  bool needs_paths = false;
  std::function<double(std::span<const TestOutcome>)> of_tests;
  bool needs_map = false;
  bool is_over_time = false;  // a run gives it a value for each moment

  bool takes_statistic() const { return of_run || of_state; }
};

// All that have a name in a study of this case.
std::vector<Quantity> quantities_of(const StudiedCase& studied);

// How far each block ends from `origin` along a unit direction. With a polygon, only those in it.
Quantity stop_along(Vec2 origin, Vec2 direction, const Polyline& within);
// Tells whether a place is in the polygon. An empty one holds all places.
std::function<bool(Vec2)> inside_of(const Polyline& polygon);
// The last height of the points there, or else of the ground.
Quantity surface_at(Vec2 place);

struct Measure {
  std::string name;
  Quantity quantity;
  Statistic statistic;

  // The points and times of one run are no independent draws.
  bool has_interval() const {
    return quantity.share ||
           (quantity.of_run && !quantity.is_over_time && statistic.has_interval());
  }
};

// As "run_out.p95" or "zone.track.stayed".
std::optional<Measure> measure_named(const std::string& name, std::span<const Quantity> known);
// The cure for a name that is none.
std::string suggest_measure(const std::string& name, std::span<const Quantity> known);

}  // namespace scree::study

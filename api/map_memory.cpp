#include "scree/api/map_memory.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "scree/api/console.hpp"
#include "scree/solver/driver/ensemble/runs.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::api {
namespace {

// The expected bytes of a cell whose passages have a Poisson distribution with this mean.
double cell_bytes(double passages) {
  // Its record in a hash table, and its share of the buffers of the last checkpoint.
  constexpr double kRecord = 380;
  // Each of three quantities has a word for each bin in use, in a string with room to grow.
  constexpr double kBinsInUse = 100, kBin = 3 * 4 * 1.5, kAllocation = 24;
  if (!(passages > 0)) return 0;
  const double once = -std::expm1(-passages), twice = once - passages * exp(-passages);
  return once * kRecord + twice * kAllocation +
         twice / once * kBin * kBinsInUse * -std::expm1(-passages / kBinsInUse);
}

struct Visits {
  double passages = 0;
  std::size_t last_run = 0;
  int runs = 0;
};
using Squares = std::map<std::pair<int, int>, Visits>;

Squares squares_of(std::span<const std::vector<int>> paths, int columns, int side) {
  Squares squares;
  for (std::size_t run = 0; run < paths.size(); ++run) {
    for (const int cell : paths[run]) {
      Visits& visits = squares[{cell / columns / side, cell % columns / side}];
      visits.runs += visits.runs == 0 || visits.last_run != run ? 1 : 0;
      visits.last_run = run, ++visits.passages;
    }
  }
  return squares;
}

// The share of further passages that would fall outside these squares, by the Good-Turing estimate
// (Good, 1953).
double share_unseen(const Squares& squares) {
  double lone = 0, all = 0;
  for (const auto& [place, visits] : squares)
    lone += visits.runs == 1 ? visits.passages : 0, all += visits.passages;
  return all > 0 ? lone / all : 0;
}

}  // namespace

// The blocks spread over a fan, as far as a reach angle of 30 degrees or the time allows.
MapMemory::MapMemory(const PreparedCase& prepared) {
  const Scene& scene = prepared.loaded.scene;
  const PlanGrid& map = scene.watch.map;
  cells_ = static_cast<double>(map.columns) * map.rows;
  blocks_ = static_cast<double>(scene.blocks.size());
  if (cells_ * blocks_ == 0) return;
  Box start;
  for (const BlockRelease& block : scene.blocks) start.include(block.position);
  const double foot = prepared.world->origin().z + prepared.world->on_host().extent.low.z;
  const double cell = norm(map.next_column);
  const double way = max(min(std::numbers::sqrt3 * (start.high.z - foot),
                             0.5 * norm(scene.run.gravity) * square(scene.run.duration)) /
                             cell,
                         1.0);
  const double width = norm(plan(start.size())) / cell + way / 4;
  const double fan = clamp(way * width, 1.0, cells_);
  patches_ = {{fan, blocks_ * min(way, sqrt(cells_)) / fan}};
}

// The passages are averaged over squares so wide that further runs would seldom leave them.
void MapMemory::try_runs(const PreparedCase& prepared) {
  constexpr std::int64_t kMostRuns = 40, kFewestRuns = 4;
  constexpr double kPatience = 1.5;  // s
  constexpr double kMostUnseen = 0.1;
  if (patches_.empty() || prepared.divides_a_run() || prepared.input.ensemble.runs < kFewestRuns)
    return;
  const EnsembleContext context{prepared.loaded.scene, prepared.world, *prepared.release_sampler};
  const std::unique_ptr<Communicator> alone = single_rank();
  const Stopwatch clock;
  std::vector<std::vector<int>> paths;
  try {
    for (std::int64_t run = 0; run < min(kMostRuns, prepared.input.ensemble.runs); ++run) {
      const auto record = run_scene(
          context, run, *alone, [&] { return clock.seconds() > kPatience; }, ignore_warning);
      if (!record) break;
      std::vector<int>& path = paths.emplace_back();
      for (const Event& event : record->events) {
        if (event.kind == EventKind::kPassage && event.index >= 0) path.push_back(event.index);
      }
    }
  } catch (const Error&) {
    // The ensemble will meet that failure itself, and tell of it.
    return;
  }
  if (std::ssize(paths) < kFewestRuns) return;

  const PlanGrid& map = prepared.loaded.scene.watch.map;
  int side = 1;
  Squares squares = squares_of(paths, map.columns, side);
  while (share_unseen(squares) > kMostUnseen && side < max(map.columns, map.rows))
    squares = squares_of(paths, map.columns, side *= 2);
  patches_.clear();
  const double cells = square(1.0 * side);
  for (const auto& [place, visits] : squares)
    patches_.push_back({cells, visits.passages / cells / static_cast<double>(paths.size())});
}

double MapMemory::bytes(double runs) const {
  double sum = 0;
  for (const auto [cells, passages] : patches_) sum += cells * cell_bytes(passages * runs);
  return min(sum, most_bytes(runs));
}

double MapMemory::most_bytes(double runs) const {
  return cells_ > 0 ? cells_ * cell_bytes(runs * blocks_ / sqrt(cells_)) : 0;
}

}  // namespace scree::api

#include "scree/solver/dem/observers/wear.hpp"

#include <algorithm>

namespace scree::dem {
namespace {

constexpr const char* kTable = "wear/obstacle_absorbed";  // may be absent

struct Load {
  Event event;
  int rank;
};

}  // namespace

Wear::Wear(BlockSet& set, const Scene& scene) : set_(set) {
  for (const Stem& stem : scene.stems) capacities_.push_back(stem.capacity);
  for (const Line& line : scene.lines) capacities_.push_back(line.role.capacity);
  set.around.map_features.is_shared = set.around_on_host.map_features.is_shared = true;
}

Wear::Changes Wear::add_loads(std::size_t first_event, const Communicator& ranks) {
  const auto is_load = [](const Event& event) { return event.kind == EventKind::kLoad; };
  const int stems = set_.around.map_features.stem_count;
  Changes changes;
  // A block that is let through may be at the next net already.
  for (;;) {
    std::vector<Load> loads;
    const std::span fresh = std::span(set_.events).subspan(first_event);
    for (const Event& event : fresh) {
      if (is_load(event)) loads.push_back({event, ranks.rank()});
    }
    set_.events.resize(set_.events.size() - std::ranges::remove_if(fresh, is_load).size());
    if (!ranks.any(!loads.empty())) return changes;
    changes.any = true;
    loads = ranks.allgather(loads);
    std::ranges::stable_sort(loads, {}, [](const Load& load) {
      return std::pair(load.event.moment.time, load.event.block);
    });
    absorbed_.host.resize(capacities_.size());
    set_.around_on_host.map_features.absorbed = absorbed_.host.data();
    for (const auto& [load, rank] : loads) {
      if (load.outcome == Outcome::kHeld && rank == ranks.rank()) {
        meet_net(load);
        changes.blocks.push_back(load.block);
      }
      const double capacity = capacities_[load.index];
      double& absorbed = absorbed_.host[load.index];
      const bool stood = absorbed < capacity;
      absorbed =
          load.outcome == Outcome::kBroke ? capacity : min(absorbed + load.absorbed, capacity);
      if (load.index < stems && stood && absorbed == capacity)
        changes.broken_stems.push_back(load.point);
    }
    publish();
  }
}

// Takes the block over the last bit of its way to the line, as if it had the fence to itself.
void Wear::meet_net(const Event& load) {
  Block& block = set_.blocks.host[load.block];
  MotionState to = load.moment;
  to.position = block.position = load.point;
  block.held_by = -1;
  block.calm = 0;
  follow_on_host(
      set_, load.block, load.moment, to,
      {.map = set_.watch.map, .cleared = load.index - set_.around.map_features.stem_count},
      set_.events);
}

void Wear::publish() {
  set_.around.map_features.absorbed = absorbed_.to_device().data();
  set_.around_on_host.map_features.absorbed = absorbed_.host.data();
}

void Wear::save(Snapshot& snapshot) const {
  std::vector<double> rows;
  for (int n = 0; n < absorbed_.size(); ++n) {
    if (absorbed_.host[n] > 0) rows.insert(rows.end(), {static_cast<double>(n), absorbed_.host[n]});
  }
  if (!rows.empty()) snapshot.add(kTable, 2, std::move(rows));
}

void Wear::restore(const SavedState& saved) {
  if (saved.rows(kTable) == 0) return;
  const std::vector<double> rows = saved.read_all(kTable, 2);
  absorbed_.host.resize(capacities_.size());
  for (std::size_t n = 0; n < rows.size(); n += 2)
    absorbed_.host.at(static_cast<std::size_t>(rows[n])) = rows[n + 1];
  publish();
}

}  // namespace scree::dem

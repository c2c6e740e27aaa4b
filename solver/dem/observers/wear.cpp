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
  set.world.map_features.is_shared = set.world_on_host.map_features.is_shared = true;
}

bool Wear::add_loads(std::size_t first_event, const Communicator& ranks) {
  const auto is_load = [](const Event& event) { return event.kind == EventKind::kLoad; };
  const int stems = set_.world.map_features.stem_count;
  // A block that is let through may be at the next net already.
  for (bool any = false;; any = true) {
    std::vector<Load> loads;
    const std::span fresh = std::span(set_.events).subspan(first_event);
    for (const Event& event : fresh) {
      if (is_load(event)) loads.push_back({event, ranks.rank()});
    }
    set_.events.resize(set_.events.size() - std::ranges::remove_if(fresh, is_load).size());
    if (!ranks.any(!loads.empty())) return any;
    loads = ranks.allgather(loads);
    std::ranges::stable_sort(loads, {}, [](const Load& load) {
      return std::pair(load.event.moment.time, load.event.block);
    });
    absorbed_.host.resize(capacities_.size());
    set_.world_on_host.map_features.absorbed = absorbed_.host.data();
    for (const auto& [load, rank] : loads) {
      if (load.outcome == Outcome::kHeld && rank == ranks.rank()) meet_net(load);
      const double capacity = capacities_[load.index];
      double& absorbed = absorbed_.host[load.index];
      const bool stood = absorbed < capacity;
      absorbed =
          load.outcome == Outcome::kBroke ? capacity : min(absorbed + load.absorbed, capacity);
      if (load.index < stems && stood && absorbed == capacity) wake_blocks_near(load.point);
    }
    publish();
  }
}

// Takes the block over the last bit of its way to the line, as if it had the fence to itself.
void Wear::meet_net(const Event& load) {
  const int index = set_.bodies.find(load.block);
  Block& block = set_.bodies.blocks()[index];
  MotionState to = load.moment;
  to.position = block.position = load.point;
  block.held_by = -1;
  block.rest_time = 0;
  set_.observe_on_host(
      index, load.moment, to,
      {.map = set_.settings.map, .cleared = load.index - set_.world.map_features.stem_count});
}

// A stem is upright, so whatever leant on it lies within its diameter of there in plan.
void Wear::wake_blocks_near(Vec3 broken_stem) const {
  const double reach = 2 * set_.world.map_features.stem_grid.widest;
  for (Block& block : set_.bodies.blocks()) {
    const double distance = norm(plan(block.position - broken_stem));
    if (!block.is_fixed && distance < reach + set_.hulls[block.shape].outer_radius)
      block.rest_time = 0;
  }
}

void Wear::publish() {
  set_.world.map_features.absorbed = absorbed_.to_device().data();
  set_.world_on_host.map_features.absorbed = absorbed_.host.data();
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

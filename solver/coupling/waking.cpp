#include "scree/solver/coupling/waking.hpp"

#include <algorithm>

#include "scree/solver/coupling/held_blocks.hpp"

namespace scree::soil {
namespace {

using mpm::Batch;
using mpm::kAsleep;

// Stands for the quiet steps of a block that has no points or soil near it.
constexpr double kAlone = kAsleep + 1;

PlotKey plot_of(const Batch& batch) { return {batch.tile.x, batch.tile.y}; }

}  // namespace

Waking::Waking(const Scene& scene, const World& world, mpm::Continuum& points, dem::Blocks& blocks,
               const Communicator& ranks, double block_dt)
    : points_(points),
      blocks_(blocks),
      ranks_(ranks),
      top_(world.on_host()),
      spacing_(points.grid().spacing()),
      lookahead_(1.25 * max(block_dt,
                            mpm::kSleepInterval * min(block_dt, scene.grid.step.value_or(
                                                                    points.limits().cfl_dt(0))))) {
  fewest_points_ = 4 * std::pow(scene.grid.points_per_edge, 3);
  if (!scene.mantle.empty()) soil_.emplace(scene, world);
}

void Waking::save(Snapshot& snapshot) const {
  snapshot.add_one("waking", *this);
  if (soil_) soil_->save(snapshot);
}

void Waking::restore(const SavedState& saved) {
  saved.restore_one("waking", *this);
  if (soil_) soil_->restore(saved);
}

void Waking::after_step(bool have_stepped, bool is_shaking) {
  is_shaking_ = is_shaking;
  if (have_stepped && ++unreviewed_ < mpm::kSleepInterval) return;
  review();
}

void Waking::support_blocks(Vec3 gravity) {
  for (dem::Block& block : blocks_.all()) {
    block.is_supported = block.is_supported && has_rested(block.rest_time);
    if (!block.is_supported || block.is_fixed) continue;
    block.velocity = block.angular_momentum = {};
    block.load = {-block.mass * gravity - block.contact_wrench.force, -block.contact_wrench.torque};
  }
}

template <class Visit>
void Waking::each_plot(Vec3 centre, double radius, const Visit& visit) const {
  const mpm::Tile low = spacing_.tile_of_point(centre - uniform(radius)),
                  high = spacing_.tile_of_point(centre + uniform(radius));
  mpm::for_tiles({low.x, low.y, 0}, {high.x, high.y, 0}, [&](mpm::Tile tile) {
    const Box box = spacing_.points_of(tile);
    if (box.distance_squared(at_height(plan(centre), box.low.z)) <= square(radius))
      visit(PlotKey{tile.x, tile.y});
  });
}

// Soil yields to about one and a half times the size of the crater that takes up the impact.
Waking::Reach Waking::reach_of(const dem::Block& block) const {
  if (block.is_gone()) return {};
  const double size = blocks_.hulls()[block.shape].outer_radius;
  const double margin =
      (mpm::kSplineReach + 0.5) * spacing_.cell + norm(block.velocity) * lookahead_;
  Reach reach{block.position, size + margin, size + margin};
  if (!soil_) return reach;
  double rise = -kInfinity;
  each_plot(block.position, reach.near, [&](PlotKey key) {
    if (soil_->has_soil(key)) rise = max(rise, soil_->rise(key));
  });
  if (rise == -kInfinity) return reach;
  const SignedDistance ground = top_.terrain.signed_distance(block.position);
  const double approach = max(-dot(block.velocity, ground.normal), 0.0);
  reach.is_over_layer = ground.distance - rise < reach.near;
  const double crater = 0.5 * block.mass * square(approach) / soil_->bearing(plan(block.position));
  if (reach.is_over_layer) reach.radius = margin + clamp(1.5 * std::cbrt(crater), size, 4 * size);
  return reach;
}

bool Waking::holds(const Reach& reach, const Batch& batch) const {
  const Box box = spacing_.points_of(batch.tile);
  const Vec3 axis = at_height(plan(reach.centre), min(box.low.z, reach.centre.z));
  return box.distance_squared(axis) < square(reach.radius);
}

std::vector<double> Waking::quiet_steps_of(std::span<const Reach> reaches) const {
  // For each block: the fewest quiet steps of the batches that it holds, and then 0 if it is near
  // any.
  std::vector<double> found(2 * reaches.size(), kAlone);
  for (std::size_t id = 0; id < reaches.size(); ++id) {
    const Reach& reach = reaches[id];
    for (const Batch& batch : points_.batches()) {
      if (!holds(reach, batch)) continue;
      found[2 * id] = min<double>(found[2 * id], batch.quiet_steps);
      if (spacing_.points_of(batch.tile).distance_squared(reach.centre) < square(reach.near))
        found[2 * id + 1] = 0;
    }
  }
  if (points_.stats().present > 0) ranks_.allreduce(found, Reduction::kMin);
  std::vector<double> quiet_steps(reaches.size(), kAlone);
  for (std::size_t id = 0; id < reaches.size(); ++id) {
    if (found[2 * id + 1] > 0 && !reaches[id].is_over_layer) continue;
    quiet_steps[id] =
        has_rested(blocks_.all()[id].rest_time) ? clamp<double>(found[2 * id], 0, kAsleep) : 0;
  }
  return quiet_steps;
}

// A ring of sleeping plots holds up the sides of those that are awake.
std::set<PlotKey> Waking::plots_wanted(std::span<const Reach> reaches,
                                       std::span<const double> quiet_steps) const {
  struct Want {
    int x, y, ring;
    auto operator<=>(const Want&) const = default;
  };
  std::set<Want> own;
  for (const Batch& batch : points_.batches()) {
    if (!soil_->is_soil(batch.material) || (!batch.is_asleep() && batch.count >= fewest_points_))
      own.insert({batch.tile.x, batch.tile.y, batch.is_asleep() ? 0 : 1});
  }
  std::vector<Want> wants(own.begin(), own.end());
  if (points_.stats().present > 0) wants = ranks_.allgather(wants);
  for (std::size_t id = 0; id < reaches.size(); ++id) {
    if (quiet_steps[id] >= kAsleep) continue;
    each_plot(reaches[id].centre, reaches[id].radius,
              [&](PlotKey key) { wants.push_back({key.first, key.second, 1}); });
  }
  std::set<PlotKey> wanted;
  for (const auto [x, y, ring] : wants) {
    mpm::for_tiles({x - ring, y - ring, 0}, {x + ring, y + ring, 0},
                   [&](mpm::Tile tile) { wanted.emplace(tile.x, tile.y); });
  }
  return wanted;
}

// Outside the woken plots, a batch of soil settles once it sleeps or lands.
std::vector<int> Waking::settle(bool& any) {
  struct BatchHeader {
    int rank, batch, count;
    bool is_asleep;
  };
  std::vector<int> listed;
  std::vector<BatchHeader> headers;
  for (int b = 0; b < std::ssize(points_.batches()); ++b) {
    const Batch& batch = points_.batches()[b];
    if (!soil_->is_soil(batch.material) || soil_->woken().contains(plot_of(batch))) continue;
    listed.push_back(b);
    headers.push_back({ranks_.rank(), b, batch.count, batch.is_asleep()});
  }
  headers = ranks_.allgather(headers);
  if (headers.empty()) return {};
  const std::vector<mpm::SettlingPoint> settling_points =
      ranks_.allgather(points_.settling_points(listed));

  // All are judged before any settles, so that their order plays no part.
  std::vector<std::span<const mpm::SettlingPoint>> settling;
  std::vector<int> own;
  std::span rest(settling_points);
  for (const BatchHeader& header : headers) {
    const std::span batch = rest.first(header.count);
    rest = rest.subspan(header.count);
    const auto is_within = [&](double height) {
      return [=, this](const mpm::SettlingPoint& point) {
        return soil_->is_within(point.position, height);
      };
    };
    if (!std::ranges::all_of(batch, is_within(kInfinity)) ||
        !(header.is_asleep || std::ranges::any_of(batch, is_within(spacing_.cell))))
      continue;
    settling.push_back(batch);
    if (header.rank == ranks_.rank()) own.push_back(header.batch);
  }
  for (const std::span<const mpm::SettlingPoint> batch : settling) {
    for (const mpm::SettlingPoint& point : batch) soil_->settle(point);
  }
  any = !settling.empty();
  return own;
}

void Waking::exchange_points(const std::set<PlotKey>& wanted) {
  for (const PlotKey& key : std::set(soil_->woken())) {
    if (!wanted.contains(key)) soil_->release(key);
  }
  std::vector<mpm::NewPoint> woken;
  for (const PlotKey& key : wanted) {
    if (soil_->woken().contains(key)) continue;
    std::vector<std::pair<const Hull*, Pose>> near;
    const Box box = spacing_.points_of({key.first, key.second, 0});
    for (const dem::Block& block : blocks_.all()) {
      const Hull& hull = blocks_.hulls()[block.shape];
      const double distance = box.distance_squared(at_height(plan(block.position), box.low.z));
      if (!block.is_gone() && distance < square(hull.outer_radius) &&
          coupling::is_resolved(hull.thickness, spacing_.cell))
        near.emplace_back(&hull, block.pose());
    }
    const auto is_taken = [&](Vec3 site) {
      return std::ranges::any_of(near, [&](const std::pair<const Hull*, Pose>& block) {
        return block.first->clearance(block.second.to_body(site)).distance < 0;
      });
    };
    soil_->wake(key, is_taken, points_.stats().woken, woken);
  }

  bool any_settled = false;
  const std::vector<int> settled =
      points_.stats().present > 0 ? settle(any_settled) : std::vector<int>{};
  if (any_settled || !woken.empty()) points_.exchange_points(settled, woken);
}

void Waking::review() {
  points_.update_sleep(std::exchange(unreviewed_, 0));
  std::vector<Reach> reaches;
  for (const dem::Block& block : blocks_.all()) reaches.push_back(reach_of(block));
  const std::vector<double> quiet_steps = quiet_steps_of(reaches);
  for (std::size_t id = 0; id < quiet_steps.size(); ++id)
    blocks_.all()[id].is_supported = quiet_steps[id] == kAsleep;
  if (soil_) exchange_points(plots_wanted(reaches, quiet_steps));
  if (points_.stats().present == 0) return;

  std::vector<int> held;
  for (const Batch& batch : points_.batches()) {
    const bool is_shaken = is_shaking_ && !(soil_ && soil_->is_soil(batch.material));
    held.push_back(is_shaken ? min(batch.quiet_steps, 0) : batch.quiet_steps);
  }
  for (std::size_t id = 0; id < quiet_steps.size(); ++id) {
    for (std::size_t b = 0; b < held.size() && quiet_steps[id] < kAsleep; ++b) {
      if (holds(reaches[id], points_.batches()[b]))
        held[b] = min(held[b], static_cast<int>(quiet_steps[id]));
    }
  }
  points_.set_quiet_steps(held);
}

}  // namespace scree::soil

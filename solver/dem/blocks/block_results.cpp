#include <numeric>

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/observers/lost.hpp"
#include "scree/solver/dem/observers/talus_apex.hpp"

namespace scree::dem {
namespace {

SCREE_INLINE Fate fate_of(const Block& block) {
  if (block.is_broken) return Fate::kBroken;
  if (block.exited) return Fate::kExited;
  return block.is_held() || has_rested(block.rest_time) ? Fate::kStopped : Fate::kMoving;
}

BlockCensus take_census(const Bodies& bodies, int count) {
  BlockCensus census{};
  if (count == 0) return census;
  parallel_reduce_to(
      Space(), "scree::dem::take_census", count,
      KOKKOS_LAMBDA(int i, double& present, double& moving) {
        present += bodies.blocks[i].is_gone() ? 0 : 1;
        moving += fate_of(bodies.blocks[i]) == Fate::kMoving ? 1 : 0;
      },
      census.present, census.moving);
  return census;
}

}  // namespace

void Blocks::conclude() {
  if (crowd_) crowd_->release_scratch();
  const std::size_t known = set_.events.size();
  strikes_.conclude(Space(), set_);
  drop_unwanted_impacts(known);
  const Bodies bodies = set_.bodies.view(Side::kHost);
  for (int i = 0; i < set_.bodies.size(); ++i) {
    const Block& block = bodies.blocks[i];
    const Passage passage = std::exchange(bodies.tracks[i].passage, {});
    if (passage.kinetic < 0) continue;
    set_.events.push_back(
        passage_event(block.id, set_.settings.map.cell_at(plan(block.position)), passage));
  }
}

std::vector<Event> Blocks::take_events() {
  std::vector<Event> events = std::exchange(set_.events, {});
  if (owners().size() > 1) events = ranks_.allgather(events);
  if (events.empty()) return {};
  // Threads note them in any order of blocks.
  std::vector<std::size_t> next(releases_.size() + 1);
  for (const Event& event : events) ++next[event.block + 1];
  std::inclusive_scan(next.begin(), next.end(), next.begin());
  std::vector<Event> sorted(events.size());
  for (Event& event : events) {
    event.moment.position += world_.origin();
    event.point += world_.origin();
    sorted[next[event.block]++] = event;
  }
  return sorted;
}

Totals Blocks::totals() const {
  Totals totals;
  for (const Block& block : set_.bodies.blocks()) {
    if (block.is_broken || block.is_fixed) continue;
    const Vec3 momentum = block.mass * block.velocity;
    totals += block.exited ? Totals{.exited_mass = block.mass}
                           : Totals{block.mass,
                                    block.kinetic(block.spin()),
                                    -block.mass * dot(set_.world.gravity, block.position),
                                    0,
                                    momentum,
                                    cross(block.position, momentum) + block.angular_momentum};
  }
  owners().allreduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>}, Reduction::kSum);
  return totals;
}

CrowdStats Blocks::crowd_stats() { return crowd_ ? crowd_->stats() : CrowdStats{}; }

std::vector<BlockRecord> Blocks::records(double time) const {
  // Ranks send their blocks a few at a time, so that none needs room for all of them.
  constexpr int kBatchSize = 4096;
  adopt_replica();
  std::vector<BlockRecord> found(releases_.size());
  const Bodies bodies = set_.bodies.view(Side::kHost);
  for (int end = kBatchSize, i = 0; end - kBatchSize < std::ssize(found); end += kBatchSize) {
    struct Tracked {
      Block block;
      Track track;
    };
    std::vector<Tracked> batch;
    for (; i < set_.bodies.size() && bodies.blocks[i].id < end; ++i)
      batch.push_back({bodies.blocks[i], bodies.tracks[i]});
    for (const auto& [block, track] : owners().allgather(batch))
      found[block.id] = record(block, track, time);
  }
  return found;
}

BlockRecord Blocks::record(const Block& block, const Track& track, double time) const {
  const int id = block.id;
  const Vec3 origin = world_.origin(), spin = block.spin();
  const double height = plumb_height(block, block.position, set_.world_on_host);
  const FractureMap& damage = *releases_[id]->damage;
  BlockRecord record{id,
                     fate_of(block),
                     block.mass,
                     block.volume,
                     origin + block.position,
                     block.orientation,
                     block.velocity,
                     spin,
                     block.kinetic(spin),
                     height < kInfinity ? height : std::numeric_limits<double>::quiet_NaN(),
                     origin + track.start,
                     std::nullopt,
                     block.held_by,
                     block.is_released,
                     releases_[id],
                     damage.blows.empty() ? 0 : damage.peak(time) / damage.rock.fracture};
  record.impulse = track.impulse, record.angular_impulse = track.angular_impulse;
  const WorldView& around = set_.world_on_host;
  if (block.exited && track.is_over_gap) record.lost_at = origin + track.adrift_at;
  if (record.fate != Fate::kStopped || block.is_held() || block.is_fixed) return record;
  if (!block.is_supported && lies_in_gap(around, block.position + 2 * block.scar_offset,
                                         set_.hulls[block.shape].outer_radius))
    record.lost_at = record.position;
  if (record.lost_at || height == kInfinity || !record.is_far_from(record.start)) return record;
  std::optional<Vec3> apex = track.has_apex ? std::optional(track.apex) : std::nullopt;
  if (!around.map_features.has_apex) apex = talus_apex(around, track.start, block.position);
  if (apex && record.is_far_from(origin + *apex) &&
      apex->z - block.position.z > std::cbrt(block.volume))
    record.apex = origin + *apex;
  return record;
}

const BlockCensus& Blocks::census() const {
  if (!census_) census_ = take_census(set_.bodies.view(Side::kDevice), set_.bodies.size());
  return *census_;
}

}  // namespace scree::dem

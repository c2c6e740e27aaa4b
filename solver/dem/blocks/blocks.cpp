#include "scree/solver/dem/blocks/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/observers/lost.hpp"
#include "scree/solver/dem/observers/talus_apex.hpp"
#include "scree/solver/dem/observers/wear.hpp"

namespace scree::dem {
namespace {

SCREE_INLINE Fate fate_of(const Block& block) {
  if (block.is_broken) return Fate::kBroken;
  if (block.exited) return Fate::kExited;
  return block.is_held() || has_rested(block.rest_time) ? Fate::kStopped : Fate::kMoving;
}

// Debris settles in a scene without the layers, and so on their top.
TerrainLevel level_for(const Scene& scene) {
  return scene.mantle.empty() ? TerrainLevel::kTop : TerrainLevel::kSubstrate;
}

// It waits at both ends.
Vec3 place_on(std::span<const Waypoint> path, double time) {
  const auto next = std::ranges::upper_bound(path, time, {}, &Waypoint::time);
  if (next == path.begin()) return path.front().position;
  if (next == path.end()) return path.back().position;
  const Waypoint& last = next[-1];
  return last.position +
         (time - last.time) / (next->time - last.time) * (next->position - last.position);
}

constexpr const char* kDebris = "debris/kinds";  // may be absent

// The shape and the scale of each block of debris, which tell one heap from another.
std::vector<double> debris_kinds(const Releases& releases) {
  std::vector<double> kinds;
  for (const auto& block : releases) {
    if (block->kind == BlockKind::kDebris && block->parent < 0)
      kinds.insert(kinds.end(), {static_cast<double>(block->shape), block->scale});
  }
  return kinds;
}

// Settling is chaotic, so on another build other blocks may leave the terrain meanwhile.
void require_same_blocks(const SavedState& saved, const Releases& releases) {
  const auto are_alike = [](double a, double b) { return fabs(a - b) <= 1e-9 * fabs(a); };
  if (saved.rows("blocks/position") == std::ssize(releases) &&
      (saved.rows(kDebris) == 0 ||
       std::ranges::equal(saved.read_all(kDebris, 2), debris_kinds(releases), are_alike)))
    return;
  throw bad_input(
      "The checkpoint holds other blocks than this run, as when debris has settled otherwise on "
      "another build. Restart with the build that wrote it");
}

// The scene's own releases are not copied, as there may be millions.
std::shared_ptr<const std::vector<BlockRelease>> shared(std::span<const BlockRelease> releases,
                                                        const Scene& scene) {
  if (releases.data() == scene.blocks.data() && releases.size() == scene.blocks.size())
    return {std::shared_ptr<void>(), &scene.blocks};
  return std::make_shared<const std::vector<BlockRelease>>(releases.begin(), releases.end());
}

bool has_fence(const Scene& scene) {
  return std::ranges::any_of(scene.lines, [](const Line& line) { return line.role.height > 0; });
}

// The world is asked for the stems, because debris settles among them in a scene that lists none.
bool has_barriers(const Scene& scene, const World& world) {
  return has_fence(scene) || !world.on_host().map_features.stem_grid.empty();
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

void add_impulses(const Space& space, const Bodies& bodies, int count, double dt) {
  parallel_for(
      space, "scree::dem::add_impulses", count,
      KOKKOS_LAMBDA(int i) { bodies.tracks[i].impulse += dt * bodies.blocks[i].load.force; });
}

void clear_loads(const Space& space, const Bodies& bodies, int count) {
  parallel_for(
      space, "scree::dem::clear_loads", count,
      KOKKOS_LAMBDA(int i) { bodies.blocks[i].load = {}; });
}

}  // namespace

Blocks::Blocks(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
               const Communicator& ranks, const Warn& warn, bool is_coupled)
    : scene_(scene),
      world_(world),
      ranks_(ranks),
      slowest_impact_(scene.watch.slowest_impact),
      is_coupled_(is_coupled),
      is_crowd_(is_crowd(scene.run, releases)),
      needs_replica_(is_coupled && (scene.has_grains() || scene.tiles_sleep())),
      set_{world.on_device(level_for(scene)),
           world.on_host(level_for(scene)),
           {scene.watch.map.shifted(plan(-world.origin())), slowest_impact_},
           {scene.shapes, releases},
           {set_.hulls, has_barriers(scene, world)}},
      given_(shared(releases, scene)) {
  releases_.reserve(releases.size());
  for (const BlockRelease& given : *given_) {
    if (!given.supports->path.empty()) driven_.push_back(static_cast<int>(releases_.size()));
    releases_.emplace_back(given_, &given);
  }
  const std::vector<bool> is_own = own_blocks(nullptr);
  set_.bodies.resize(static_cast<int>(std::ranges::count(is_own, true)));
  const Bodies bodies = set_.bodies.view(Side::kHost);
  int stored = 0;
  release(scene, releases, world, set_.hulls, warn, [&](const Block& block) {
    if (!is_own[block.id]) return;
    bodies.blocks[stored] = block;
    bodies.tracks[stored++] = {.start = block.position, .probed_at = block.position};
  });
  if (std::ranges::any_of(releases,
                          [](auto& given) { return given.damage->rock.takes_damage(); })) {
    fractures_.emplace(set_, releases_, scene, world);
    set_.settings.slowest_impact = min(slowest_impact_, Fractures::kSlowestImpact);
  }
  const bool are_several =
      fractures_ || (releases.size() > 1 && releases.front().run == releases.back().run);
  if (are_several && (has_fence(scene) || !scene.stems.empty()))
    wear_ = std::make_unique<Wear>(set_, scene);
  for (int axis = 0; axis < 2; ++axis) {
    if (!scene.domain || !scene.domain->repeats(axis)) continue;
    period_.low[axis] = scene.domain->box.low[axis] - world.origin()[axis];
    period_.high[axis] = scene.domain->box.high[axis] - world.origin()[axis];
  }
  if (is_crowd_)
    crowd_ = std::make_unique<crowd::Crowd>(set_, releases, scene, ranks);
  else
    islands_.emplace(set_, true);
  replicate();
}

Blocks::~Blocks() = default;

const Communicator& Blocks::owners() const {
  static const std::unique_ptr<Communicator> kAlone = single_rank();
  return is_crowd_ ? ranks_ : *kAlone;
}

std::vector<bool> Blocks::own_blocks(const SavedState* saved) const {
  return is_crowd_ ? crowd::Crowd::own_blocks(releases_.size(), ranks_, saved)
                   : std::vector<bool>(releases_.size(), true);
}

void Blocks::save(Snapshot& snapshot) {
  adopt_replica();
  set_.bodies.each_field([&]<class Field>(const std::vector<Field>& field) {
    snapshot.add_lazily<Field>("blocks", field, owners().size() > 1);
  });
  if (std::vector<double> kinds = debris_kinds(releases_); !kinds.empty())
    snapshot.add(kDebris, 2, std::move(kinds));
  if (fractures_) fractures_->save(snapshot);
  if (wear_) wear_->save(snapshot);
  crowd_ ? crowd_->save(snapshot) : islands_->save(snapshot);
}

void Blocks::restore(const SavedState& saved) {
  if (fractures_) fractures_->restore(saved);
  require_same_blocks(saved, releases_);
  const std::vector<bool> is_own = own_blocks(&saved);
  set_.bodies.resize(0);
  set_.bodies.resize(static_cast<int>(std::ranges::count(is_own, true)));
  const std::span own = set_.bodies.blocks();
  for (std::size_t id = 0, i = 0; id < is_own.size(); ++id) {
    // A brittle block's release has been scaled since, which would round its mass otherwise.
    const BlockRelease& given = id < given_->size() ? (*given_)[id] : *releases_[id];
    if (is_own[id]) own[i++] = make_block(static_cast<int>(id), given, scene_, set_.hulls, world_);
  }
  // Scree 0.1 stored no ids, and had its rows in their order.
  std::vector<double> ids(releases_.size());
  std::iota(ids.begin(), ids.end(), 0);
  if (saved.rows("blocks/id") > 0) ids = saved.read_all("blocks/id");
  set_.bodies.each_field([&]<class Field>(std::vector<Field>& field) {
    saved.restore_rows<Field>("blocks", std::ssize(ids), [&](std::int64_t row) {
      const int i = set_.bodies.find(static_cast<int>(ids[row]));
      return i < 0 ? nullptr : &field[i];
    });
  });
  if (wear_) wear_->restore(saved);
  // Another version may have chosen another origin.
  const std::vector<double> origin = saved.read_all("simulation/origin", 3);
  for (Block& block : set_.bodies.blocks())
    block.position += Vec3{origin.at(0), origin.at(1), origin.at(2)} - world_.origin();
  crowd_ ? crowd_->restore(saved, is_own) : islands_->restore(saved);
  census_.reset();
  replicate();
}

template <class Change>
void Blocks::edit(std::span<const Change> changes) {
  if (changes.empty()) return;
  census_.reset();
  auto* const listed = reinterpret_cast<Change*>(
      reserve_view(changes_, "scree::dem::changes", changes.size_bytes()).data());
  upload(Space(), changes.data(), listed, changes.size());
  apply_changes(Space(), set_.bodies, Array<Change>(listed, changes.size()));
  for (const Change& change : replica_.empty() ? changes.first(0) : changes)
    change(replica_[change.id]);
}

void Blocks::drive(double time, double dt) {
  std::vector<DrivenVelocity> changes;
  changes.reserve(driven_.size());
  for (const int id : driven_) {
    const std::vector<Waypoint>& path = releases_[id]->supports->path;
    changes.push_back({id, (place_on(path, time + dt) - place_on(path, time)) / dt,
                       time < path.back().time ? 0 : kRestTime});
  }
  edit<DrivenVelocity>(changes);
}

void Blocks::set_velocities(std::span<const BlockVelocity> changes) {
  edit(changes);
  if (crowd_) crowd_->notice_changes(Space());
}

OwnedBlocks Blocks::owned() {
  adopt_replica();
  return {set_.bodies.view(Side::kDevice),
          is_crowd_ || ranks_.rank() == 0 ? set_.bodies.size() : 0};
}

void Blocks::add_loads(const Space& space, const Wrench* loads) {
  const OwnedBlocks mine = owned();
  Block* const blocks = mine.bodies.blocks;
  const int count = mine.count;
  if (ranks_.size() == 1 || (is_crowd_ && replica_.empty())) {
    parallel_for(
        space, "scree::dem::add_loads", count,
        KOKKOS_LAMBDA(int i) { blocks[i].load += loads[i]; });
    return;
  }
  // Other ranks have copies of the blocks, which must stay alike.
  const Array<AddedLoad> own = added_loads_.collect(
      space, "scree::dem::list_loads", count,
      KOKKOS_LAMBDA(int i, const Appender<AddedLoad>& append) {
        if (loads[i].force != Vec3{} || loads[i].torque != Vec3{}) append({blocks[i].id, loads[i]});
      });
  edit<AddedLoad>(ranks_.allgather(copy_to_host(own)));
}

std::vector<Block> Blocks::gathered() const {
  adopt_replica();
  const std::span own = set_.bodies.blocks();
  return owners().allgather(std::vector(own.begin(), own.end()));
}

void Blocks::step(const Space& space, double time, double dt) {
  if (!any_present()) return;
  adopt_replica();
  census_.reset();
  if (is_coupled_) add_impulses(space, set_.bodies.view(Side::kDevice), set_.bodies.size(), dt);
  const std::size_t known = set_.events.size();
  if (const auto failure = crowd_ ? crowd_->step(space, time, dt) : islands_->step(space, time, dt))
    throw too_fast(*failure);
  if (period_ != kAllSpace) require_within_period();
  bool has_changed = wear_ && wear_->add_loads(known, owners());
  std::vector<DrivenPosition> driven;
  driven.reserve(driven_.size());
  for (const int id : driven_)
    driven.push_back({id, place_on(releases_[id]->supports->path, time + dt) - world_.origin()});
  edit<DrivenPosition>(driven);
  if (!crowd_) return;

  if (fractures_ && fractures_->add_impacts(known, time + dt, owners())) {
    has_changed = true;
    if (wear_) wear_->add_loads(known, owners());
  }
  // Fracture needs impacts that the results do not.
  const auto unwanted =
      std::ranges::remove_if(std::span(set_.events).subspan(known), [&](const Event& event) {
        return event.kind == EventKind::kImpact &&
               (event.approach <= slowest_impact_ || !event.is_released);
      });
  set_.events.resize(set_.events.size() - unwanted.size());
  // The loads on the blocks that did not move are spent too.
  if (is_coupled_) clear_loads(space, set_.bodies.view(Side::kDevice), set_.bodies.size());
  if (has_changed) crowd_->notice_changes(space);
  replicate();
}

// Takes over what grains and sleeping points have changed through all().
void Blocks::adopt_replica() const {
  if (replica_.empty()) return;
  for (Block& block : set_.bodies.blocks()) block = replica_[block.id];
}

void Blocks::replicate() {
  if (!needs_replica_ || owners().size() == 1) return;
  const std::span own = set_.bodies.blocks();
  replica_.resize(releases_.size());
  for (const Block& block : ranks_.allgather(std::vector(own.begin(), own.end())))
    replica_[block.id] = block;
}

// Only grains come back in at the other side.
void Blocks::require_within_period() const {
  ranks_.fail_together([&] {
    for (const Block& block : set_.bodies.blocks()) {
      if (block.is_fixed || block.is_gone() || period_.contains(block.position)) continue;
      throw bad_input(text("domain.periodic acts only on grains, but ",
                           releases_[block.id]->key(block.id),
                           " has crossed a periodic side. Widen domain.box, or close its sides"));
    }
  });
}

void Blocks::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  census_.reset();
  if (const auto failure = islands_->run_alone(space, runs)) throw too_fast({0, failure->position});
}

Error Blocks::too_fast(const StepFailure& failure) const {
  return numerical_failure(text("block ", failure.id, " at ",
                                place_text(world_.origin() + failure.position),
                                ", or one that it touches, moves too fast to follow. Check its "
                                "velocity and spin, or shorten run.step"));
}

void Blocks::conclude() {
  if (crowd_) crowd_->release_scratch();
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
  record.impulse = track.impulse;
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

bool Blocks::any_present() const { return crowd_ ? crowd_->any_present() : census().present > 0; }

bool Blocks::at_rest() const { return crowd_ ? crowd_->at_rest() : census().moving == 0; }

StepRequest step_request(const Scene& scene, std::span<const BlockRelease> blocks) {
  // A small share of the time in which the smallest block would fall its own radius. A crowd's few
  // smallest do not decide.
  const bool in_crowd = is_crowd(scene.run, blocks);
  std::vector<double> radii;
  for (const BlockRelease& block : blocks)
    radii.push_back(block.scale * block.shape_in(scene.shapes).outer_radius);
  std::ranges::sort(radii);
  double dt = in_crowd ? 4e-3 : 2e-3;
  if (!radii.empty())
    dt = min(dt, 0.02 * sqrt(radii[in_crowd ? radii.size() / 10 : 0] / norm(scene.run.gravity)));
  dt = scene.run.step.value_or(dt);
  return {dt, scene.run.step.has_value(), alignment_for(dt)};
}

}  // namespace scree::dem

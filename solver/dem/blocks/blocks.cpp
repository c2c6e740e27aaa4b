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

Fate fate_of(const Block& block) {
  if (block.is_broken) return Fate::kBroken;
  if (block.exited) return Fate::kExited;
  return block.is_held() || has_rested(block.calm) ? Fate::kStopped : Fate::kMoving;
}

// Debris settles in a scene without the layers, and so on their top.
TerrainLevel level_for(const Scene& scene) {
  return scene.mantle.empty() ? TerrainLevel::kTop : TerrainLevel::kBed;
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

}  // namespace

Blocks::Blocks(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
               const Communicator& ranks, const Warn& warn)
    : world_(world),
      ranks_(ranks),
      slowest_impact_(scene.watch.slowest_impact),
      set_{world.on_device(level_for(scene)),
           world.on_host(level_for(scene)),
           {scene.watch.map.shifted(plan(-world.origin())), slowest_impact_},
           {scene.shapes, releases}} {
  set_.blocks.host = release(scene, releases, world, set_.hulls, warn);
  for (const BlockRelease& given : releases) {
    if (!given.path.empty()) driven_.push_back(static_cast<int>(releases_.size()));
    releases_.push_back(std::make_shared<BlockRelease>(given));
  }
  if (std::ranges::any_of(releases, [](auto& given) { return given.damage.rock.takes_damage(); })) {
    fractures_.emplace(set_, releases_, scene.shapes, world.origin());
    set_.watch.slowest_impact = min(slowest_impact_, Fractures::kSlowestBlow);
  }
  const bool has_fence =
      std::ranges::any_of(scene.lines, [](const Line& line) { return line.role.height > 0; });
  const bool are_several =
      fractures_ || (releases.size() > 1 && releases.front().run == releases.back().run);
  if (are_several && (has_fence || !scene.stems.empty()))
    wear_ = std::make_unique<Wear>(set_, scene);
  for (int axis = 0; axis < 2; ++axis) {
    if (!scene.domain || !scene.domain->repeats(axis)) continue;
    period_.low[axis] = scene.domain->box.low[axis] - world.origin()[axis];
    period_.high[axis] = scene.domain->box.high[axis] - world.origin()[axis];
  }
  if (is_crowd(scene.run, releases))
    crowd_ = std::make_unique<crowd::Crowd>(set_, releases, scene.run, ranks);
  else
    islands_.emplace(set_, true);
}

Blocks::~Blocks() = default;

void Blocks::save(Snapshot& snapshot) {
  gather();
  snapshot.add_all<Block>("blocks", all());
  if (std::vector<double> kinds = debris_kinds(releases_); !kinds.empty())
    snapshot.add(kDebris, 2, std::move(kinds));
  if (fractures_) fractures_->save(snapshot);
  if (wear_) wear_->save(snapshot);
  crowd_ ? crowd_->save(snapshot) : islands_->save(snapshot);
}

void Blocks::restore(const SavedState& saved) {
  if (fractures_) fractures_->restore(saved);
  require_same_blocks(saved, releases_);
  saved.restore_all("blocks", all());
  if (wear_) wear_->restore(saved);
  // Another version may have chosen another origin.
  const std::vector<double> origin = saved.read_all("simulation/origin", 3);
  for (Block& block : all())
    block.position += Vec3{origin.at(0), origin.at(1), origin.at(2)} - world_.origin();
  crowd_ ? crowd_->restore(saved) : islands_->restore(saved);
}

void Blocks::drive(double time, double dt) {
  for (const int id : driven_) {
    Block& block = all()[id];
    const std::vector<Waypoint>& path = releases_[id]->path;
    block.velocity = (place_on(path, time + dt) - place_on(path, time)) / dt;
    block.calm = time < path.back().time ? 0 : kRestTime;
  }
}

void Blocks::step(const Space& space, double time, double dt) {
  if (!any_present()) return;
  const std::size_t known = set_.events.size();
  const auto failed = crowd_ ? crowd_->step(space, time, dt) : islands_->step(space, time, dt);
  if (failed) throw too_fast(*failed);
  if (period_ != kAllSpace) require_within_period();
  add_loads(known);
  for (const int id : driven_)
    all()[id].position = place_on(releases_[id]->path, time + dt) - world_.origin();
  if (!crowd_) return;
  const auto blows = fractures_ ? fractures_->blows_in(known) : std::vector<Fractures::BlowOn>();
  const auto unwanted =
      std::ranges::remove_if(std::span(set_.events).subspan(known), [&](const Event& event) {
        return event.kind == EventKind::kImpact &&
               (event.approach <= slowest_impact_ || !event.is_released);
      });
  set_.events.resize(set_.events.size() - unwanted.size());
  if (fractures_) shatter(fractures_->take_blows(ranks_.allgather(blows), time + dt), time + dt);
}

void Blocks::shatter(std::span<const int> ids, double time) {
  if (ids.empty()) return;
  gather();
  const int first = set_.blocks.size();
  const std::size_t known = set_.events.size();
  const std::vector<int> parents = fractures_->shatter(ids, time);
  for (int n = 0; n < std::ssize(parents); ++n) {
    const std::vector<Event> events =
        fractures_->part(first + n, n == 0 || parents[n - 1] != parents[n], time);
    if (crowd_->owns(parents[n]))
      set_.events.insert(set_.events.end(), events.begin(), events.end());
  }
  if (!parents.empty()) crowd_->add_pieces(parents);
  add_loads(known);
}

void Blocks::add_loads(std::size_t first_event) {
  if (!wear_) return;
  // Without a crowd, every rank has noted them all.
  static const std::unique_ptr<Communicator> kAlone = single_rank();
  const Wear::Changes changes = wear_->add_loads(first_event, crowd_ ? ranks_ : *kAlone);
  if (crowd_ && changes.any) crowd_->rouse(changes.blocks, changes.broken_stems);
}

// Only grains come back in at the other side.
void Blocks::require_within_period() const {
  ranks_.fail_together([&] {
    for (int id = 0; id < set_.blocks.size(); ++id) {
      const Block& block = all()[id];
      if (block.is_fixed || block.is_gone() || period_.contains(block.position)) continue;
      throw bad_input(text("domain.periodic acts only on grains, but ", releases_[id]->key(id),
                           " has crossed a periodic side. Widen domain.box, or close its sides"));
    }
  });
}

void Blocks::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  if (islands_->run_alone(space, runs)) throw too_fast(0);
}

void Blocks::gather() {
  if (crowd_) crowd_->gather();
}

void Blocks::set_velocities(std::span<const BlockVelocity> changes) {
  std::vector<int> own;
  for (const auto& [id, velocity, spin] : changes) {
    Block& block = all()[id];
    block.velocity = velocity;
    if (spin != block.spin())
      block.angular_momentum = inverse(block.world_inverse_inertia()) * spin;
    block.calm = block.clear_for = 0;
    if (crowd_ && crowd_->owns(id)) own.push_back(id);
  }
  if (crowd_) crowd_->rouse(own, {});
}

std::vector<BlockRecord> Blocks::records(double time) {
  gather();
  std::vector<BlockRecord> found(all().size());
  for (int id = 0; id < std::ssize(found); ++id) found[id] = record(id, time);
  return found;
}

Error Blocks::too_fast(int id) const {
  return numerical_failure(text("block ", id, " at ", place_text(world_.origin() + set_.lost_at),
                                ", or one that it touches, moves too fast to follow. Check its "
                                "velocity and spin, or shorten run.step"));
}

void Blocks::conclude() {
  gather();
  for (int id = 0; id < set_.blocks.size(); ++id) {
    Block& block = all()[id];
    if (block.passage.kinetic >= 0 && (!crowd_ || crowd_->owns(id))) {
      set_.events.push_back(
          passage_event(id, set_.watch.map.cell_at(plan(block.position)), block.passage));
    }
    block.passage = {};
  }
}

std::vector<Event> Blocks::take_events() {
  std::vector<Event> events = std::exchange(set_.events, {});
  if (crowd_) events = ranks_.allgather(events);
  if (events.empty()) return {};
  // Threads note them in any order of blocks.
  std::vector<std::size_t> next(set_.blocks.size() + 1);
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
  for (int id = 0; id < set_.blocks.size(); ++id) {
    const Block& block = all()[id];
    if (block.is_broken || block.is_fixed || (crowd_ && !crowd_->owns(id))) continue;
    const Vec3 momentum = block.mass * block.velocity;
    totals += block.exited ? Totals{.exited_mass = block.mass}
                           : Totals{block.mass,
                                    block.kinetic(block.spin()),
                                    -block.mass * dot(set_.around.gravity, block.position),
                                    0,
                                    momentum,
                                    cross(block.position, momentum) + block.angular_momentum};
  }
  if (crowd_)
    ranks_.allreduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>}, Reduction::kSum);
  return totals;
}

CrowdStats Blocks::crowd_ledger() { return crowd_ ? crowd_->ledger() : CrowdStats{}; }

BlockRecord Blocks::record(int id, double time) const {
  const Block& block = all()[id];
  const Vec3 origin = world_.origin(), spin = block.spin();
  const double height = plumb_height(block, block.position, set_.around_on_host);
  const FractureMap& damage = releases_[id]->damage;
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
                     origin + block.start,
                     std::nullopt,
                     block.held_by,
                     block.is_released,
                     releases_[id],
                     damage.blows.empty() ? 0 : damage.peak(time) / damage.rock.fracture};
  const WorldView& around = set_.around_on_host;
  if (block.exited && block.is_over_gap) record.lost_at = origin + block.adrift_at;
  if (record.fate != Fate::kStopped || block.is_held() || block.is_fixed) return record;
  if (!block.is_supported &&
      lies_in_gap(around, block.position + 2 * block.sink, set_.hulls[block.shape].outer_radius))
    record.lost_at = record.position;
  if (record.lost_at || height == kInfinity || !record.is_far_from(record.start)) return record;
  std::optional<Vec3> apex = block.has_apex ? std::optional(block.apex) : std::nullopt;
  if (!around.map_features.has_apex) apex = talus_apex(around, block.start, block.position);
  if (apex && record.is_far_from(origin + *apex) &&
      apex->z - block.position.z > std::cbrt(block.volume))
    record.apex = origin + *apex;
  return record;
}

bool Blocks::any_present() const {
  return crowd_ ? crowd_->any_present() : !std::ranges::all_of(all(), &Block::is_gone);
}

bool Blocks::at_rest() const {
  if (crowd_) return crowd_->at_rest();
  return std::ranges::none_of(all(),
                              [](const Block& block) { return fate_of(block) == Fate::kMoving; });
}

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
  return {dt, scene.run.step.has_value(), tick_for(dt)};
}

}  // namespace scree::dem

#include "scree/solver/dem/blocks/blocks.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/observers/wear.hpp"

namespace scree::dem {
namespace {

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

bool takes_damage(const BlockRelease& block) { return block.damage->rock.takes_damage(); }

// Probes show one run, so blocks of several have no reactions.
OptionalFields fields_for(const Scene& scene, std::span<const BlockRelease> releases,
                          const World& world, bool is_coupled) {
  const bool is_one_run = !releases.empty() && releases.front().run == releases.back().run;
  return {.barriers = has_barriers(scene, world),
          .reactions = is_one_run && std::ranges::any_of(scene.probes, &Probe::is_load),
          .pulses = is_coupled && (scene.watch.slowest_impact < kInfinity ||
                                   std::ranges::any_of(releases, takes_damage))};
}

void add_impulses(const Space& space, const Bodies& bodies, int count, double dt) {
  parallel_for(
      space, "scree::dem::add_impulses", count, KOKKOS_LAMBDA(int i) {
        bodies.tracks[i].impulse += dt * bodies.blocks[i].load.force;
        bodies.tracks[i].angular_impulse += dt * bodies.blocks[i].load.torque;
      });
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
           GroundMotion(scene),
           {scene.shapes, releases},
           {set_.hulls, fields_for(scene, releases, world, is_coupled)}},
      probes_(set_, scene, world),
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
  if (std::ranges::any_of(releases, takes_damage)) {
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

void Blocks::add_loads(const Space& space, const Wrench* loads, Medium medium) {
  const OwnedBlocks mine = owned();
  const Bodies bodies = mine.bodies;
  const int count = mine.count;
  if (ranks_.size() == 1 || (is_crowd_ && replica_.empty())) {
    parallel_for(
        space, "scree::dem::add_loads", count,
        KOKKOS_LAMBDA(int i) { apply_change(AddedLoad{i, loads[i], medium}, bodies, i); });
    return;
  }
  // Other ranks have copies of the blocks, which must stay alike.
  add_loads(list_loads(space, loads, medium));
}

std::vector<AddedLoad> Blocks::list_loads(const Space& space, const Wrench* loads, Medium medium) {
  const OwnedBlocks mine = owned();
  const Bodies bodies = mine.bodies;
  const Array<AddedLoad> own = added_loads_.collect(
      space, "scree::dem::list_loads", mine.count,
      KOKKOS_LAMBDA(int i, const Appender<AddedLoad>& append) {
        if (loads[i].force != Vec3{} || loads[i].torque != Vec3{})
          append({bodies.blocks[i].id, loads[i], medium});
      });
  return ranks_.allgather(copy_to_host(own));
}

void Blocks::add_loads(std::span<const AddedLoad> loads) { edit(loads); }

void Blocks::add_load(int id, const Wrench& load, Medium medium) {
  all()[id].load += load;
  if (!set_.bodies.fields().pulses) return;
  if (const int i = set_.bodies.find(id); i >= 0)
    set_.bodies.view(Side::kHost).pulses[i].add(load, medium);
}

std::vector<Block> Blocks::gathered() const {
  adopt_replica();
  const std::span own = set_.bodies.blocks();
  return owners().allgather(std::vector(own.begin(), own.end()));
}

void Blocks::step(const Space& space, double time, double dt) {
  probes_.begin_step(space, dt, is_crowd_);
  if (any_present()) move(space, time, dt);
  probes_.end_step(space, time, dt, owners());
}

void Blocks::move(const Space& space, double time, double dt) {
  adopt_replica();
  census_.reset();
  if (is_coupled_) add_impulses(space, set_.bodies.view(Side::kDevice), set_.bodies.size(), dt);
  const std::size_t known = set_.events.size();
  strikes_.follow(space, set_, set_.ground.apparent(set_.world.gravity, time, dt), time, dt);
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
  drop_unwanted_impacts(known);
  // The loads on the blocks that did not move are spent too.
  if (is_coupled_) clear_loads(space, set_.bodies.view(Side::kDevice), set_.bodies.size());
  if (has_changed) crowd_->notice_changes(space);
  replicate();
}

// Fracture needs impacts that the results do not.
void Blocks::drop_unwanted_impacts(std::size_t first_event) {
  const auto unwanted =
      std::ranges::remove_if(std::span(set_.events).subspan(first_event), [&](const Event& event) {
        return event.kind == EventKind::kImpact &&
               (event.approach <= slowest_impact_ || !event.is_released);
      });
  set_.events.resize(set_.events.size() - unwanted.size());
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

// Only points and grains come back in at the other side.
void Blocks::require_within_period() const {
  ranks_.fail_together([&] {
    for (const Block& block : set_.bodies.blocks()) {
      if (block.is_fixed || block.is_gone() || period_.contains(block.position)) continue;
      throw bad_input(text("domain.periodic acts only on points and grains, but ",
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

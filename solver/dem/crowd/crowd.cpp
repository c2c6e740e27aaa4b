#include "scree/solver/dem/crowd/crowd.hpp"

#include "scree/solver/dem/crowd/broad_phase.hpp"
#include "scree/solver/dem/crowd/contact_solver.hpp"
#include "scree/solver/dem/crowd/integrate.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"
#include "scree/solver/dem/crowd/sleep.hpp"

namespace scree::dem::crowd {
namespace {

// The steps between two rebalancings of the ranks, and between two builds of the BVH.
constexpr int kRebuildEvery = 16;

struct CentreOfSphere {
  const BoundingSphere* spheres;

  SCREE_INLINE Vec3 operator()(int i) const { return spheres[i].centre; }
};

struct BoxOfSphere {
  const BoundingSphere* spheres;

  SCREE_INLINE Box operator()(int i) const { return spheres[i].box(); }
};

template <class T>
Array<T> slice(const Array<T>& array, int first, int end) {
  return Array<T>(array.data() + first, end - first);
}

Array<int> list_range(const Space& space, int first, int end, Collection<int>& list) {
  return list.collect(
      space, "scree::dem::crowd::list_range", end - first,
      KOKKOS_LAMBDA(int n, const Appender<int>& append) { append(first + n); });
}

double volume_of(const BlockRelease& block, const Scene& scene) {
  return block.shape_in(scene.shapes).volume * std::pow(block.scale, 3);
}

double mean_size(std::span<const BlockRelease> releases, const Scene& scene) {
  double sum = 0;
  for (const BlockRelease& block : releases) sum += std::cbrt(volume_of(block, scene));
  return sum / static_cast<double>(releases.size());
}

}  // namespace

Crowd::Crowd(BlockSet& set, std::span<const BlockRelease> releases, const Scene& scene,
             const Communicator& ranks)
    : set_(set),
      ranks_(ranks),
      iterations_(static_cast<int>(scene.run.sweeps)),
      may_sleep_(scene.run.may_sleep),
      as_on_gpu_(scene.run.as_on_gpu || !kRunsOnHost),
      block_size_(mean_size(releases, scene)),
      decomposition_(ranks, block_size_, scene.has_points()),
      ghosts_(ranks),
      islands_(set, false),
      before_observing_(set.bodies.for_copies()) {
  double lightest = kInfinity, heaviest = 0;
  for (const BlockRelease& block : releases) {
    const double mass = block.density * volume_of(block, scene);
    heaviest = max(heaviest, mass);
    lightest = block.damage->rock.takes_damage() ? 0 : min(lightest, mass);
  }
  max_island_ = heaviest > kStiffMassRatio * lightest ? SmallIsland::kMaxMembers : kMaxInFlight;

  CrowdTables tables = pack();
  for (auto& [id, ground] : tables.manifolds) {
    if (!releases[id].supports->anchor.holds()) continue;
    ground.bond = 0;
    tables.bonds.push_back({id, {releases[id].supports->anchor}});
  }
  unpack(tables);
}

std::optional<StepFailure> Crowd::step(const Space& space, double time, double dt) {
  dt_ = dt;
  gravity_ = set_.ground.apparent(set_.world.gravity, time, dt);
  const bool may_sleep = may_sleep_ && !set_.ground.lasts_beyond(time);
  wake_moving_blocks(space, view(), may_sleep);
  list_awake(space, view(), set_.bodies.size(), awake_);
  if (!ranks_.any(awake_.size() > 0)) return finish(space, std::nullopt);
  if (!is_balanced_ || steps_ % kRebuildEvery == 0) {
    rebalance(space);
    list_awake(space, view(), set_.bodies.size(), awake_);
  }

  prepare_bodies(space);
  find_pairs(space);
  solve_contacts(space);
  resolve_impacts(space, time);
  const std::optional<StepFailure> failure = move(space, time);
  block_steps_ += update_wake_levels(space, view(), own_awake(), may_sleep);
  ++steps_;
  return finish(space, failure);
}

CrowdView Crowd::view() const {
  return {.bodies = set_.bodies.view(Side::kDevice),
          .own_count = set_.bodies.size(),
          .manifolds = manifolds_.view(),
          .states = states_.data(),
          .surroundings = surroundings_.data(),
          .wake_levels = wake_levels_.data(),
          .incoming_levels = incoming_levels_.data(),
          .spheres = spheres_.data(),
          .step_motions = step_motions_.data(),
          .frames = frames_.data() + 1,
          .compressed = compressed_.data() + 1,
          .solver_bodies = solver_bodies_.data() + 1,
          .changed = changed_.data() + 1,
          .dt = dt_,
          .gravity = gravity_};
}

void Crowd::reserve(int body_count) {
  if (body_count < static_cast<int>(frames_.size())) return;
  const int size = body_count + (body_count - set_.bodies.size()) / 4 + body_count / 64 + 1;
  const auto grow = [size](auto&... arrays) { (Kokkos::resize(arrays, size), ...); };
  grow(surroundings_, wake_levels_, incoming_levels_, spheres_, step_motions_, frames_, compressed_,
       solver_bodies_, changed_);
  fill_array(Space(), slice(changed_, 0, 1), int{kUnchanged});
}

void Crowd::release_scratch() {
  const auto shrink = [](auto&... arrays) { (Kokkos::realloc(arrays, 1), ...); };
  shrink(surroundings_, spheres_, step_motions_, frames_, compressed_, solver_bodies_);
  constraints_ = {};
  is_stale_ = true;
}

Array<int> Crowd::own_awake() const {
  return slice(awake_.items(), 0, awake_.size() - ghosts_.count());
}

// Updates the frames of the blocks that are awake, and fetches the ghosts.
void Crowd::prepare_bodies(const Space& space) {
  const int own = set_.bodies.size();
  reserve(own);
  update_frames(space, view(), is_stale_ ? list_range(space, 0, own, chosen_) : awake_.items());
  if (std::exchange(is_stale_, false) || steps_ % kRebuildEvery == 0)
    rebuild(space, own_tree_, 0, own);
  if (ranks_.size() == 1) return;

  read_on_host(slice(spheres_, 0, own), [&](auto spheres) {
    read_on_host(slice(wake_levels_, 0, own), [&](auto levels) { ghosts_.find(spheres, levels); });
  });
  set_.bodies.reserve_ghosts(ghosts_.count());
  reserve(body_count());
  ghosts_.fetch(space, view());
  update_frames(space, view(), list_range(space, own, body_count(), chosen_));
  rebuild(space, ghost_tree_, own, body_count());
}

void Crowd::rebuild(const Space& space, DynamicBvh& tree, int first, int end) const {
  const CentreOfSphere centres{spheres_.data()};
  if (as_on_gpu_)
    tree.build_along_curve(space, first, end, centres, block_size_);
  else
    tree.build_by_medians(space, first, end, centres);
}

// Runs the broad phase on the blocks that are awake, and then on those that they wake in turn.
void Crowd::find_pairs(const Space& space) {
  const BoxOfSphere boxes{spheres_.data()};
  const DynamicBvhView own = own_tree_.refit(space, boxes),
                       ghosts = ghost_tree_.refit(space, boxes);
  for (Array<int> list = awake_.items();; list = chosen_.items()) {
    do {
      broad_phase(space, view(), list, own, ghosts);
    } while (manifolds_.grow_if_full(space));
    ghosts_.share_incoming_levels(space, view());
    wake_neighbours(space, view(), body_count(), chosen_);
    if (!ranks_.any(chosen_.size() > 0)) break;
  }
  list_awake(space, view(), body_count(), awake_);
  // Bonds are made from the manifolds of the first step, so every pair must be in the crowd then.
  find_small_islands(space, view(), own_awake(), steps_ == 0 ? 1 : max_island_, small_islands_);
}

// The first iterations change the velocities, and with them which contacts may close. So the narrow
// phase runs a second time after a quarter of the iterations.
void Crowd::solve_contacts(const Space& space) {
  // The first step has no forces to warm start from, and gets more iterations.
  constexpr int kFirstStepFactor = 30, kPositionIterations = 3;
  const bool is_first_step = steps_ == 0;
  const int iterations = is_first_step ? kFirstStepFactor * iterations_ : iterations_;
  const Array<int> own = own_awake(), all = awake_.items();
  const WorldView& world = set_.world;
  integrate_velocities(space, view(), all);
  for (const bool is_second : {false, true}) {
    manifolds_.reserve_for_narrow_phase(space, is_first_step);
    const CrowdView now = view();
    collide_pairs(space, now, own);
    if (is_first_step && !is_second) make_bonds(space, now, own);
    collide_ground(space, now, own, world, is_second);
    constraints_.build(space, now, own, body_count(), as_on_gpu_);
    ghosts_.split_masses(space, now, constraints_);
    if (is_second || ranks_.size() > 1) integrate_velocities(space, now, all);
    constraints_.prepare(space, now, world);
    warm_start(space, now, constraints_);
    ghosts_.average(space, now);
    iterate(space, is_second ? iterations - iterations / 4 : iterations / 4, 1);
    constraints_.store_forces(space, now);
    if (!is_second) ghosts_.update_velocities(space, now);
  }
  constraints_.finish(space, view(), world, is_first_step);
  for (int n = 0; n < kPositionIterations; ++n) {
    correct_positions(space, view(), constraints_);
    ghosts_.average(space, view());
  }
  record_velocities(space, view(), all, step_motions_.data());
}

void Crowd::resolve_impacts(const Space& space, double time) {
  constexpr int kIsolatedRepeats = 50;
  const int iterations = max(iterations_ / 6, 2);
  const CrowdView now = view();
  const bool is_struck =
      ranks_.any(impacts_.begin_compression(space, now, constraints_, set_.world.gravity) > 0);
  if (is_struck) iterate(space, iterations, kIsolatedRepeats);
  forget_reactions(space, now, own_awake());
  note_reactions(space, now, constraints_, set_.world, 1);
  if (!is_struck) return;

  record_velocities(space, now, awake_.items(), now.compressed);
  const auto [absorbed, rebounding] = impacts_.begin_restitution(space, now, constraints_);
  double scale = 1;
  if (ranks_.any(rebounding > 0)) {
    iterate(space, iterations, kIsolatedRepeats);
    const EnergyChange added = Impacts::restitution_energy(space, now, constraints_);
    std::array sums{added.linear, added.quadratic, absorbed};
    ranks_.allreduce(sums, Reduction::kSum);
    scale = EnergyChange{sums[0], sums[1]}.scale_to_add(max(sums[2], 0.0));
    if (scale < 1) scale_restitution(space, now, awake_.items(), scale);
    note_reactions(space, now, constraints_, set_.world, scale);
  }
  const double slowest = set_.settings.slowest_impact;
  if (slowest < kInfinity)
    impacts_.report(space, now, constraints_, time, slowest, scale, set_.events);
}

void Crowd::iterate(const Space& space, int iterations, int isolated_repeats) {
  // A test for convergence makes the ranks, or a GPU, wait.
  constexpr int kTestEvery = 4;
  const CrowdView now = view();
  flag_.host = {-1};
  int* const last_unconverged = flag_.to_device().data();
  for (int n = 0; n < iterations; ++n) {
    solve_velocities(space, now, constraints_,
                     {n, n == 0 ? isolated_repeats : 1, last_unconverged});
    ghosts_.average(space, now);
    if (n % kTestEvery == 0 && !ranks_.any(flag_.to_host(space)[0] == n)) return;
  }
}

std::optional<StepFailure> Crowd::move(const Space& space, double time) {
  const Array<int> own = own_awake();
  integrate_positions(space, view(), own, set_.world, flag_.zeroed(space, 1).data(), ccd_fallback_);
  if (const int failed = flag_.to_host(space)[0]; failed > 0) {
    const BoundingSphere sphere = copy_to_host(slice(spheres_, failed - 1, failed))[0];
    return StepFailure{sphere.id, sphere.centre};
  }
  // The copies that can undo the observer are made for a few blocks at a time, to save memory.
  constexpr int kBatchSize = kRunsOnHost ? 1024 : 65536;
  const int count = Observer::is_needed(set_.world, {.map = set_.settings.map}) ? own.size() : 0;
  for (int first = 0; first < count; first += kBatchSize) {
    const Array<int> batch = slice(own, first, min(first + kBatchSize, count));
    const int size = static_cast<int>(batch.size());
    if (before_observing_.size() < size) before_observing_.resize(size);
    for (bool is_repeated = false;; is_repeated = true) {
      observe_motion(space, view(), batch, set_.world, events_.open(set_.settings, size), time,
                     before_observing_.view(Side::kDevice), is_repeated);
      if (events_.close(space, set_.events)) break;
    }
  }
  if (const auto failure = islands_.step(space, ccd_fallback_.items(), time, dt_)) return failure;
  return islands_.step(space, small_islands_.items(), time, dt_);
}

// Lets all ranks know whether blocks remain, whether they rest, and whether any has failed.
std::optional<StepFailure> Crowd::finish(const Space& space, std::optional<StepFailure> failure) {
  const BlockCounts counts = count_blocks(space, view());
  std::array flags{counts.present, counts.restless, failure ? 1.0 : 0.0};
  ranks_.allreduce(flags, Reduction::kMax);
  any_present_ = flags[0] > 0;
  at_rest_ = flags[1] == 0;
  if (flags[2] == 0) return std::nullopt;
  return ranks_.allgather(std::vector(failure ? 1 : 0, failure.value_or(StepFailure{}))).front();
}

void Crowd::notice_changes(const Space& space) {
  // A fracture on any rank moves the hulls, to which the frames point.
  is_stale_ = true;
  // Even a fixed piece is woken once, so that it wakes what lay on the block that broke.
  if (set_.bodies.size() > static_cast<int>(states_.size())) unpack(pack(kFastLevel));
  wake_moving_blocks(space, view(), true);
  finish(space, std::nullopt);
}

CrowdStats Crowd::stats() const {
  return {steps_, static_cast<std::int64_t>(ranks_.sum(static_cast<double>(block_steps_))),
          ranks_.max(deepest_overlap(Space(), view()))};
}

}  // namespace scree::dem::crowd

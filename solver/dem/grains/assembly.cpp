#include "scree/solver/dem/grains/assembly.hpp"

#include "scree/solver/core/text.hpp"

namespace scree::grains {
namespace {

// The grains are sorted and migrated once in so many builds of the Verlet list.
constexpr int kListsPerMigration = 12;
constexpr int kSlowUpdateSteps = 4 * kReviewSteps;

// Kokkos starts a reduction from the default value, and joins its parts with +=.
struct Bounds {
  Box box;

  SCREE_INLINE void operator+=(const Bounds& other) { box.include(other.box); }
};

Box bounds_of(const Space& space, const StoreView& store) {
  Bounds all;
  parallel_reduce_to(
      space, "scree::grains::bounds", store.sphere_count,
      KOKKOS_LAMBDA(int n, Bounds& own) { own.box.include(store.spheres[n].position); }, all);
  return all.box;
}

}  // namespace

Assembly::Assembly(const ModuleContext& context)
    : scene_(context.scene),
      clock_(context.clock),
      blocks_(*find_solver<dem::Blocks>(context.earlier)),
      ranks_(context.ranks),
      timings_(context.timings),
      origin_(context.world.origin()),
      scales_(scene_),
      request_{scales_.step, scene_.granular.settings.step.has_value(),
               alignment_for(scales_.step)},
      params_(scene_, scales_),
      body_forces_(scene_, origin_),
      store_(params_),
      walls_(scene_, scales_, context.world),
      partition_(ranks_),
      ghost_search_(ranks_),
      insertion_(scene_, scales_, context.world, params_.on_host(), ranks_),
      meters_(scene_, context.world, store_, params_.on_host().mass, ranks_),
      sleep_(scene_, scales_, params_.on_host().period, origin_, ranks_) {
  for (const Population& population : scene_.granular.populations) {
    if (population.moisture != scene_.granular.populations.front().moisture)
      is_water_spreading_ = true;
    const Vec3 size = room_of(population, scene_.domain).size();
    if (population.motion == MotionType::kLid) lid_.weight = population.pressure * size.x * size.y;
  }
  crushed_.zeroed(space_, 1);
}

void Assembly::store_history() {
  const int ids = insertion_.placed() * scales_.max_pebbles;
  pairs_.store_history(space_, store_.view(), ids);
  walls_.store_history(space_, store_.view(), ids);
}

void Assembly::redistribute(const std::vector<Grain>& arrivals) {
  store_history();
  std::vector<Grain> grains = store_.present(space_);
  for (std::size_t n = ranks_.rank(); n < arrivals.size(); n += ranks_.size())
    grains.push_back(arrivals[n]);
  distribute(std::move(grains));
}

void Assembly::build_lists() {
  // A build costs as much for a sleeper as for a moving grain. With many sleepers, a wider skin
  // therefore pays, because it makes the list last longer.
  std::array counts{1.0 * store_.awake().count, 1.0 * store_.view().grain_count};
  ranks_.allreduce(counts, Reduction::kSum);
  params_.set_verlet_skin(min(0.2 * sqrt(counts[1] / max(counts[0], 1.0)) + 0.01, 0.6) *
                          min(scales_.mean, 2 * scales_.finest));
  find_ghosts();
  const StoreView held = store_.view();
  const double edge =
      min(scales_.coarsest, 1.3 * scales_.mean) + held.params.gap + held.params.verlet_skin;
  pairs_.build(
      space_, held,
      CellGrid(bounds_of(space_, held), edge, held.params.period, 8.0 * held.sphere_count));
  walls_.build(space_, held);
  skip_sleepers();
  travel_ = 0;
  ++lists_;
}

void Assembly::skip_sleepers() {
  pairs_.skip_sleepers(space_, store_.view());
  walls_.skip_sleepers(space_, store_.view());
}

void Assembly::review() {
  const bool is_slow_update = steps_ % kSlowUpdateSteps == 0;
  if (is_slow_update) slow_update(body_forces_.at(time_, scales_.step));
  bool has_changed = is_slow_update && is_water_spreading_;
  if (const auto arrivals = insertion_.pour(space_, store_.view(), blocks_); !arrivals.empty()) {
    redistribute(arrivals);
    sleep_.activate(space_, arrivals, time_);
  }
  if (!body_forces_.is_steady(time_)) sleep_.activate_all(time_);
  has_changed = insertion_.remove_exited(space_, store_.view()) || has_changed;
  has_changed = sleep_.review(space_, store_.view(), walls_.view(), time_) || has_changed;
  // The integrator never clears the loads on ghosts and sleepers, so this does.
  store_.refresh(space_);
  if (!ranks_.any(has_changed)) return;
  update_ghosts();
  skip_sleepers();
}

void Assembly::start() {
  const std::vector<Grain> grains = insertion_.at_start(blocks_);
  for (const Grain& grain : grains) {
    if (params_.on_host().species_of(grain.sphere).motion == MotionType::kLid)
      lid_.mass += grain.sphere.mass;
  }
  walls_.update_bodies(blocks_, scales_.step);
  redistribute(grains);
  review();
}

// In a continuum, the grains subcycle.
StepRequest Assembly::stable_step(const StepRequest& earlier) {
  if (!scene_.has_points()) return request_.max_dt < earlier.max_dt ? request_ : earlier;
  StepRequest request = earlier;
  request.max_substep = min(earlier.max_substep, request_.max_dt);
  return request;
}

void Assembly::load_bodies(const TimeStep& step) {
  const double dt = step.dt;
  const auto timed = timings_.time(Phase::kGrains);
  const StoreView store = store_.view();
  pairs_.add_forces(space_, store, dt, crushed_.device().data());
  walls_.add_forces(space_, store, dt, crushed_.device().data());
  walls_.load_blocks(space_, params_.on_host(), ranks_, blocks_);
  walls_.load_probes(space_, params_.on_host(), ranks_, step.end, dt);
  std::array worst{integrate(step.start, dt), 1.0 * crushed_.to_host(space_)[0]};
  store_.follow_clumps(space_);
  grain_steps_ += store_.awake().count;
  ++steps_;

  const auto waiting = timings_.time(Phase::kWaiting);
  ranks_.allreduce(worst, Reduction::kMax);
  travel_ += dt * worst[0];
  pairs_.note_displacement(dt * worst[0]);
  if (worst[1] > 0) {
    throw numerical_failure(
        text("grain ", (static_cast<int>(worst[1]) - 1) / scales_.max_pebbles,
             " is pressed in by nearly half its diameter, so it is too soft for "
             "this load or speed. Raise its `young`"));
  }
  if (dt * worst[0] > scales_.finest / 2) {
    throw numerical_failure(
        text("a grain at ", worst[0],
             " m/s is too fast to follow. Raise its `young`, or let it leave by an "
             "open face of the [domain]"));
  }
}

void Assembly::end_substep(const TimeStep& step) {
  const auto timed = timings_.time(Phase::kSorting);
  time_ = step.end;
  walls_.update_bodies(blocks_, scales_.step);
  meters_.after_step(space_, step.end, step.dt);
  if (travel_ + max(travel_, walls_.travel()) < params_.on_host().verlet_skin) {
    const auto fetching = timings_.time(Phase::kHalo);
    update_ghosts();
  } else if (lists_ < kListsPerMigration) {
    store_history();
    build_lists();
  } else {
    redistribute({});
  }
  if (steps_ % kReviewSteps == 0) review();
}

}  // namespace scree::grains

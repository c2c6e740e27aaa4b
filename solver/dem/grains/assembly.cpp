#include "scree/solver/dem/grains/assembly.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/grains/assembly_state.hpp"
#include "scree/solver/dem/grains/integrator.hpp"

namespace scree::grains {
namespace {

// The grains are sorted and migrated once in so many builds of the Verlet list.
constexpr int kListsPerMigration = 12;

CoarseGrid cells_of(const Scene& scene, const Scales& scales, const Parameters& params,
                    Vec3 origin) {
  CoarseGrid cells{origin, uniform(scene.granular.settings.cell.value_or(4 * scales.mean)),
                   params.period, params.is_planar};
  for (int axis = 0; axis < 2; ++axis) {
    if (const double length = params.period.length[axis]; length > 0)
      cells.edge[axis] = length / max(std::round(length / cells.edge[axis]), 1.0);
  }
  if (params.is_planar)
    cells.edge.y = scene.domain->box.size().y, cells.corner.y -= cells.edge.y / 2;
  return cells;
}

// Kokkos starts a reduction from the default value, and joins its parts with +=.
struct Bounds {
  Box box;

  SCREE_INLINE void operator+=(const Bounds& other) { box.include(other.box); }
};

Box bounds_of(const Space& space, const StoreView& store) {
  Bounds all;
  Kokkos::parallel_reduce(
      "scree::grains::bounds",
      Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, store.sphere_count),
      KOKKOS_LAMBDA(int n, Bounds& own) { own.box.include(store.spheres[n].position); }, all);
  return all.box;
}

}  // namespace

AssemblyState::AssemblyState(const Scene& scene, const World& world, dem::Blocks& all_blocks,
                             const Communicator& all_ranks, Timings& all_timings)
    : blocks(all_blocks),
      ranks(all_ranks),
      timings(all_timings),
      origin(world.origin()),
      gravity(scene.run.gravity),
      probes(scene.probes),
      spreading_time(scene.granular.settings.spreading_time),
      scales(scene),
      params(scene, scales),
      cells(cells_of(scene, scales, params.on_host(), origin)),
      body_forces(scene, origin),
      store(params),
      walls(world),
      decomposition(params.on_host(), scales.mean, ranks),
      insertion(scene, scales, world, params.on_host(), ranks),
      meters(scene, origin, params.on_host().mass, ranks),
      sleep(scene, scales, params.on_host().period, origin, ranks) {
  for (const Population& population : scene.granular.populations) {
    if (population.moisture != scene.granular.populations.front().moisture)
      is_water_spreading = true;
    const Vec3 size = room_of(population, scene.domain).size();
    if (population.motion == MotionType::kLid) lid.weight = population.pressure * size.x * size.y;
  }
  crushed.host = {0};
  crushed.to_device();
}

void AssemblyState::store_history() {
  pairs.store_history(space, store.view(), ids());
  walls.store_history(space, store.view(), ids());
}

void AssemblyState::distribute(std::vector<Grain> grains) {
  decomposition.migrate(space, grains, pairs.histories(), walls.histories());
  store.replace(space, grains);
  lists = 0;
  build_lists();
}

void AssemblyState::redistribute(const std::vector<Grain>& arrivals) {
  store_history();
  std::vector<Grain> grains = store.present(space);
  for (std::size_t n = ranks.rank(); n < arrivals.size(); n += ranks.size())
    grains.push_back(arrivals[n]);
  distribute(std::move(grains));
}

void AssemblyState::build_lists() {
  // A build costs as much for a sleeper as for a moving grain. With many sleepers, a wider skin
  // therefore pays, because it makes the list last longer.
  std::array counts{1.0 * store.awake().count, 1.0 * store.view().grain_count};
  ranks.allreduce(counts, Reduction::kSum);
  params.set_verlet_skin(min(0.2 * sqrt(counts[1] / max(counts[0], 1.0)) + 0.01, 0.6) *
                         min(scales.mean, 2 * scales.finest));
  decomposition.find_ghosts(space, store);
  const StoreView held = store.view();
  const double edge =
      min(scales.coarsest, 1.3 * scales.mean) + held.params.gap + held.params.verlet_skin;
  pairs.build(space, held,
              CellGrid(bounds_of(space, held), edge, held.params.period, 8.0 * held.sphere_count));
  walls.build(space, held);
  skip_sleepers();
  travel = 0;
  ++lists;
}

void AssemblyState::skip_sleepers() {
  pairs.skip_sleepers(space, store.view());
  walls.skip_sleepers(space, store.view());
}

void AssemblyState::review() {
  const BodyForceView field = body_forces.at(time);
  bool has_changed = false;
  if (steps % kSlowUpdateSteps == 0) {
    // With a larger share, a grain with many contacts could give away more water than it has.
    const double most_exchanged = 1.0 / (12 * scales.max_pebbles);
    const double lapse = time - std::exchange(slow_update_time, time);
    const SlowRates rates{min(lapse / spreading_time, most_exchanged),
                          min(2 * lapse / sleep.rest_time(), 1.0)};
    has_changed = is_water_spreading;
    if (is_water_spreading || field.shelter > 0 || store.awake().count < store.view().grain_count)
      slow_update(space, store.view(), pairs.view(), walls.view(), field, sleep.view(), rates, time,
                  slow_sums);
  }
  if (const auto arrivals = insertion.pour(space, store.view(), blocks); !arrivals.empty()) {
    redistribute(arrivals);
    sleep.activate(space, arrivals, time);
  }
  if (!body_forces.is_steady(time)) sleep.activate_all(time);
  has_changed = insertion.remove_exited(space, store.view()) || has_changed;
  has_changed = sleep.review(space, store.view(), walls.view(), time) || has_changed;
  // The integrator never clears the loads on ghosts and sleepers, so this does.
  store.refresh(space);
  if (!ranks.any(has_changed)) return;
  decomposition.update_ghosts(space, store);
  skip_sleepers();
}

Assembly::Assembly(const Scene& scene, const World& world, dem::Blocks& blocks,
                   const Communicator& ranks, Timings& timings)
    : state_(std::make_unique<AssemblyState>(scene, world, blocks, ranks, timings)) {}

Assembly::~Assembly() = default;

void Assembly::start() {
  AssemblyState& p = *state_;
  const std::vector<Grain> grains = p.insertion.at_start(p.blocks);
  for (const Grain& grain : grains) {
    if (p.params.on_host().species_of(grain.sphere).motion == MotionType::kLid)
      p.lid.mass += grain.sphere.mass;
  }
  p.walls.update_bodies(p.blocks, p.scales.step);
  p.redistribute(grains);
  p.review();
}

void Assembly::step(double time, double dt) {
  AssemblyState& p = *state_;
  const auto timed = p.timings.time(Phase::kGrains);
  const StoreView store = p.store.view();
  p.pairs.add_forces(p.space, store, dt, p.crushed.device().data());
  p.walls.add_forces(p.space, store, dt, p.crushed.device().data());
  p.walls.load_blocks(p.space, p.params.on_host(), p.ranks, p.blocks);
  for (dem::Block& block : p.blocks.all()) {
    if (!block.is_fixed) block.load.force += block.mass * p.body_forces.shaking(time);
  }
  if (p.lid.mass > 0)
    p.lid.speed += dt * (p.ranks.sum(lift_on_lid(p.space, p.store)) - p.lid.weight) / p.lid.mass;
  std::array worst{
      integrate(p.space, p.store, p.body_forces.at(time), p.meters.on_device(), p.lid.speed, dt),
      1.0 * p.crushed.to_host(p.space)[0]};
  p.store.follow_clumps(p.space);
  p.grain_steps += p.store.awake().count;
  ++p.steps;

  const auto waiting = p.timings.time(Phase::kWaiting);
  p.ranks.allreduce(worst, Reduction::kMax);
  p.travel += dt * worst[0];
  p.pairs.note_displacement(dt * worst[0]);
  if (worst[1] > 0) {
    throw numerical_failure(
        text("grain ", (static_cast<int>(worst[1]) - 1) / p.scales.max_pebbles,
             " is pressed in by nearly half its diameter, so it is too soft for "
             "this load or speed. Raise its `young`"));
  }
  if (dt * worst[0] > p.scales.finest / 2) {
    throw numerical_failure(
        text("a grain at ", worst[0],
             " m/s is too fast to follow. Raise its `young`, or let it leave by an "
             "open face of the [domain]"));
  }
}

void Assembly::follow(double time, double dt) {
  AssemblyState& p = *state_;
  const auto timed = p.timings.time(Phase::kSorting);
  p.time = time;
  p.walls.update_bodies(p.blocks, p.scales.step);
  p.meters.after_step(p.space, time, dt);
  if (p.travel + max(p.travel, p.walls.travel()) < p.params.on_host().verlet_skin) {
    const auto fetching = p.timings.time(Phase::kHalo);
    p.decomposition.update_ghosts(p.space, p.store);
  } else if (p.lists < kListsPerMigration) {
    p.store_history();
    p.build_lists();
  } else {
    p.redistribute({});
  }
  if (p.steps % kReviewSteps == 0) p.review();
}

double Assembly::longest_step() const { return state_->scales.step; }

bool Assembly::at_rest() const {
  return state_->sleep.at_rest(state_->time) && !state_->insertion.is_pouring() &&
         !state_->is_water_spreading;
}

}  // namespace scree::grains

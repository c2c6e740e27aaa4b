#include "scree/solver/dem/spheres/assembly.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/spheres/motion.hpp"
#include "scree/solver/dem/spheres/parts.hpp"

namespace scree::grains {
namespace {

// Between two times that the grains are sorted and dealt anew.
constexpr int kMostLists = 12;

Cells cells_of(const Scene& scene, const Scales& scales, const Rules& rules, Vec3 origin) {
  Cells cells{origin, uniform(scene.granular.settings.cell.value_or(4 * scales.mean)), rules.period,
              rules.is_planar};
  for (int axis = 0; axis < 2; ++axis) {
    if (const double length = rules.period.length[axis]; length > 0)
      cells.edge[axis] = length / max(std::round(length / cells.edge[axis]), 1.0);
  }
  if (rules.is_planar)
    cells.edge.y = scene.domain->box.size().y, cells.corner.y -= cells.edge.y / 2;
  return cells;
}

Box bounds_of(const Space& space, const StoreView& store) {
  Box box;
  for (int axis = 0; axis < 3 && store.sphere_count > 0; ++axis) {
    Kokkos::MinMaxScalar<double> ends;
    Kokkos::parallel_reduce(
        "scree::grains::bounds",
        Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, store.sphere_count),
        KOKKOS_LAMBDA(int n, Kokkos::MinMaxScalar<double>& own) {
          own.min_val = min(own.min_val, store.spheres[n].position[axis]);
          own.max_val = max(own.max_val, store.spheres[n].position[axis]);
        },
        Kokkos::MinMax<double>(ends));
    box.low[axis] = ends.min_val, box.high[axis] = ends.max_val;
  }
  return box;
}

}  // namespace

Assembly::Parts::Parts(const Scene& scene, const World& world, rigid::Blocks& all_blocks,
                       const Ranks& all_ranks, Timings& all_timings)
    : blocks(all_blocks),
      ranks(all_ranks),
      timings(all_timings),
      origin(world.origin()),
      gravity(scene.run.gravity),
      probes(scene.probes),
      spreading_time(scene.granular.settings.spreading_time),
      is_soaking(std::ranges::any_of(
          scene.granular.lots,
          [&](const Lot& lot) { return lot.moisture != scene.granular.lots.front().moisture; })),
      scales(scene),
      rules(scene, scales),
      cells(cells_of(scene, scales, rules.on_host(), origin)),
      weather(scene, origin),
      store(rules),
      walls(world),
      border(rules.on_host(), scales, ranks),
      supply(scene, scales, world, rules.on_host(), ranks),
      gates(scene, origin, rules.on_host().mass, ranks),
      sleep(scene, scales, rules.on_host().period, origin, ranks) {
  for (const Lot& lot : scene.granular.lots) {
    const Vec3 size = room_of(lot, scene.domain).size();
    if (lot.motion == Motion::kLid) lid.weight = lot.pressure * size.x * size.y;
  }
  crushed.host = {0};
  crushed.to_device();
}

void Assembly::Parts::remember() {
  pairs.remember(space, store.view(), ids());
  walls.remember(space, store.view(), ids());
}

void Assembly::Parts::hold(Holding holding) {
  border.deal(holding);
  pairs.memories().replace(space, std::move(holding.pairs), ids());
  walls.memories().replace(space, std::move(holding.walls), ids());
  store.replace(space, holding.grains);
  lists = 0;
  list();
}

void Assembly::Parts::regroup(const std::vector<Grain>& arrivals) {
  remember();
  Holding holding{store.all(space)};
  std::erase_if(holding.grains, [](const Grain& grain) { return grain.ball.is_gone(); });
  for (std::size_t n = ranks.rank(); n < arrivals.size(); n += ranks.size())
    holding.grains.push_back(arrivals[n]);
  if (ranks.size() > 1) {
    holding.pairs = pairs.memories().on_host(), holding.walls = walls.memories().on_host();
    hold(std::move(holding));
    return;
  }
  // The memories stay as they are.
  border.deal(holding);
  store.replace(space, holding.grains);
  lists = 0;
  list();
}

void Assembly::Parts::list() {
  // A list costs as much for a sleeper, so with many of those it is made to last.
  std::array counts{1.0 * store.awake().count, 1.0 * store.view().grain_count};
  ranks.reduce(counts, Reduction::kSum);
  rules.set_skin(min(0.2 * sqrt(counts[1] / max(counts[0], 1.0)) + 0.01, 0.6) *
                 min(scales.mean, 2 * scales.finest));
  border.find_ghosts(space, store);
  const StoreView held = store.view();
  const double edge = min(scales.coarsest, 1.3 * scales.mean) + held.rules.gap + held.rules.skin;
  pairs.list(space, held,
             Lattice(bounds_of(space, held), edge, held.rules.period, 8.0 * held.sphere_count));
  walls.list(space, held);
  skip_sleepers();
  travel = 0;
  ++lists;
}

void Assembly::Parts::skip_sleepers() {
  pairs.skip_sleepers(space, store.view());
  walls.skip_sleepers(space, store.view());
}

void Assembly::Parts::review() {
  const Climate climate = weather.at(time);
  bool has_changed = false;
  if (steps % kAuditSteps == 0) {
    // More would make a grain with many contacts give away more than it has.
    const double most_soaked = 1.0 / (12 * scales.most_lobes);
    const double lapse = time - std::exchange(audited_at, time);
    const Audit::Shares shares{min(lapse / spreading_time, most_soaked),
                               min(2 * lapse / sleep.calm_time(), 1.0)};
    has_changed = is_soaking;
    if (is_soaking || climate.shelter > 0 || store.awake().count < store.view().grain_count)
      audit.carry_out(space, store.view(), pairs.view(), walls.view(), climate, sleep.tiles(),
                      shares, time);
  }
  if (const auto arrivals = supply.pour(space, store.view(), blocks); !arrivals.empty()) {
    regroup(arrivals);
    sleep.stir(space, arrivals, time);
  }
  if (!weather.is_steady(time)) sleep.stir_all(time);
  has_changed = supply.let_out(space, store.view()) || has_changed;
  has_changed = sleep.review(space, store.view(), walls.view(), time) || has_changed;
  // The loads on ghosts and sleepers are never used up, so they are cleared here.
  store.refresh(space);
  if (!ranks.any(has_changed)) return;
  border.update_ghosts(space, store);
  skip_sleepers();
}

Assembly::Assembly(const Scene& scene, const World& world, rigid::Blocks& blocks,
                   const Ranks& ranks, Timings& timings)
    : parts_(std::make_unique<Parts>(scene, world, blocks, ranks, timings)) {}

Assembly::~Assembly() = default;

void Assembly::start() {
  Parts& p = *parts_;
  const std::vector<Grain> grains = p.supply.at_start(p.blocks);
  for (const Grain& grain : grains) {
    if (p.rules.on_host().kind(grain.ball).motion == Motion::kLid) p.lid.mass += grain.ball.mass;
  }
  p.walls.see(p.blocks, p.scales.step);
  p.regroup(grains);
  p.review();
}

void Assembly::step(double time, double step) {
  Parts& p = *parts_;
  const auto timed = p.timings.time(Phase::kGrains);
  const StoreView store = p.store.view();
  p.pairs.push(p.space, store, step, p.crushed.device().data());
  p.walls.push(p.space, store, step, p.crushed.device().data());
  p.walls.load(p.space, p.rules.on_host(), p.ranks, p.blocks);
  for (rigid::Block& block : p.blocks.all()) {
    if (!block.is_fixed) block.load.force += block.mass * p.weather.jolt(time);
  }
  if (p.lid.mass > 0)
    p.lid.speed += step * (p.ranks.sum(lift_on_lid(p.space, p.store)) - p.lid.weight) / p.lid.mass;
  std::array worst{
      move(p.space, p.store, p.weather.at(time), p.gates.on_device(), p.lid.speed, step),
      1.0 * p.crushed.to_host(p.space)[0]};
  p.store.follow_clumps(p.space);
  p.grain_steps += p.store.awake().count;
  ++p.steps;

  const auto waiting = p.timings.time(Phase::kWaiting);
  p.ranks.reduce(worst, Reduction::kMax);
  p.travel += step * worst[0];
  p.pairs.note_stride(step * worst[0]);
  if (worst[1] > 0) {
    throw numerical_failure(
        text("grain ", (static_cast<int>(worst[1]) - 1) / p.scales.most_lobes,
             " is pressed in by nearly half its diameter, so it is too soft for "
             "this load or speed. Raise its `young`"));
  }
  if (step * worst[0] > p.scales.finest / 2) {
    throw numerical_failure(
        text("a grain at ", worst[0],
             " m/s is too fast to follow. Raise its `young`, or let it leave by an "
             "open face of the [domain]"));
  }
}

void Assembly::follow(double time, double step) {
  Parts& p = *parts_;
  const auto timed = p.timings.time(Phase::kSorting);
  p.time = time;
  p.walls.see(p.blocks, p.scales.step);
  p.gates.after_step(p.space, time, step);
  if (p.travel + max(p.travel, p.walls.travel()) < p.rules.on_host().skin) {
    const auto fetching = p.timings.time(Phase::kHalo);
    p.border.update_ghosts(p.space, p.store);
  } else if (p.lists < kMostLists) {
    p.remember();
    p.list();
  } else {
    p.regroup({});
  }
  if (p.steps % kReviewSteps == 0) p.review();
}

double Assembly::longest_step() const { return parts_->scales.step; }

bool Assembly::at_rest() const {
  return parts_->sleep.at_rest(parts_->time) && !parts_->supply.is_pouring() && !parts_->is_soaking;
}

}  // namespace scree::grains

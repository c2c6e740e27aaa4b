// Blocks, points and grains share one clock. While the points are awake, or where there are grains,
// all take the shortest step.
#include "scree/solver/driver/simulation.hpp"

#include <iomanip>

#include "scree/solver/core/clock.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/coupling/coupling.hpp"
#include "scree/solver/coupling/waking.hpp"
#include "scree/solver/dem/spheres/assembly.hpp"
#include "scree/solver/driver/check.hpp"
#include "scree/solver/mpm/continuum.hpp"
#include "scree/solver/mpm/rest_detector.hpp"

namespace scree {
namespace {

std::vector<mpm::Obstacle> obstacles_of(const dem::Blocks& blocks) {
  std::vector<mpm::Obstacle> obstacles;
  for (const dem::Block& block : blocks.all())
    obstacles.push_back({blocks.hulls().on_device() + block.shape, block.pose()});
  return obstacles;
}

}  // namespace

struct Simulation::State {
  State(const Scene& scene, std::shared_ptr<const World> shared,
        std::span<const BlockRelease> releases, const Communicator& ranks, const Warn& warn)
      : run(scene.run),
        grid(scene.grid),
        world(std::move(shared)),
        blocks(scene, releases, *world, ranks, warn),
        coupling(space, ranks),
        block_request(dem::step_request(scene, releases)),
        clock(scene.run.duration) {
    if (scene.has_grains()) {
      const double step = grains.emplace(scene, *world, blocks, ranks, timings).longest_step();
      if (step < block_request.max_dt)
        block_request = {step, scene.granular.settings.step.has_value(), tick_for(step)};
    }
    if (!scene.has_points()) return;
    points.emplace(space, scene, *world, ranks, timings);
    if (scene.tiles_sleep())
      waking.emplace(scene, *world, *points, blocks, ranks, block_request.max_dt);
  }

  static void serialize(auto& self, const auto& visit) {
    visit("last_step", self.last_dt);
    visit("steps", self.steps);
  }

  void restore(const SavedState& saved) {
    saved.restore_one("simulation", *this);
    saved.restore_one("clock", clock);
    if (run.duration < clock.time()) {
      throw bad_input(text("run.duration = ", run.duration, " s is before the checkpoint, at ",
                           std::setprecision(10), clock.time(), " s. Lengthen it"));
    }
    clock.set_duration(run.duration);
    saved.restore_one("calm", calm);
    blocks.restore(saved);
    if (points) points->restore(saved);
    if (waking) waking->restore(saved);
    if (grains) grains->restore(saved, clock.time(), last_dt);
  }

  bool has_points() const {
    return points && (points->ledger().present > 0 || points->has_inflows());
  }
  const soil::SoilColumns* plots() const { return waking ? waking->plots() : nullptr; }
  bool never_rests() const { return points && (points->has_water() || points->has_inflows()); }

  StepRequest coupled_request(double block_speed) const {
    const mpm::StepLimits& limits = points->limits();
    const double step = grid.step.value_or(limits.automatic(max(points->top_speed(), block_speed)));
    if (blocks.any_present() && block_request.max_dt < step) return block_request;
    return {step, grid.step.has_value(), tick_for(limits.automatic(0))};
  }

  std::optional<double> fastest_near() {
    if (!has_points()) return std::nullopt;
    const auto timed = timings.time(Phase::kCoupling);
    return coupling.fastest_near(points->grid(), blocks, 2 * block_request.max_dt);
  }

  void exchange_momentum(double step) {
    const auto timed = timings.time(Phase::kCoupling);
    coupling.exchange_momentum(*points, blocks, step);
  }

  std::vector<water::ImmersedBody> bodies(double step) const {
    if (!points->has_water()) return {};
    return coupling::Coupling::bodies(blocks, run.gravity, step);
  }

  void press_water(double time, double step) {
    std::vector<water::ImmersedBody> pressed = bodies(step);
    points->solve_pressure(pressed, time);
    for (std::size_t id = 0; id < pressed.size(); ++id) {
      blocks.all()[id].load.force += pressed[id].load.force;
      blocks.all()[id].load.torque += pressed[id].load.torque;
    }
  }

  // Unless their tiles do, points sleep only all together and for the blocks' sake. Without blocks,
  // stopping at rest does the same job.
  bool is_awake(bool is_block_near) const {
    if (!has_points()) return false;
    if (waking) return points->any_awake() || never_rests();
    return is_block_near || never_rests() || blocks.all().empty() ||
           !calm.may_sleep(norm(run.gravity));
  }

  void advance() {
    const std::optional<double> near = fastest_near();
    const bool awake = is_awake(near.has_value());
    const StepRequest request = awake ? coupled_request(near.value_or(0)) : block_request;
    const double start = clock.time();
    Clock advanced = clock;
    const double step = advanced.advance(request);
    blocks.drive(start, step);
    if (awake) {
      points->begin_step(step, bodies(step));
      exchange_momentum(step);
      if (points->has_water()) press_water(start, step);
    }
    // Up to here, nothing that a checkpoint holds has changed.
    is_mid_step = true;
    clock = advanced;
    last_dt = step;
    ++steps;
    if (awake) {
      points->end_step(clock.finished() ? last_dt : Clock(clock).advance(request));
      points->add_inflow(start, clock.time());
    }
    if (grains) grains->step(start, step);
    calm.note(last_dt, has_points() ? points->top_speed() : 0);
    const auto timed = timings.time(Phase::kBlocks);
    if (waking) waking->support_blocks();
    blocks.step(space, start, last_dt);
    if (points || grains) blocks.gather();
    if (grains) grains->follow(clock.time(), step);
    if (waking) {
      const auto reviewing = timings.time(Phase::kSorting);
      waking->after_step(awake);
    }
    is_mid_step = false;
  }

  Space space;
  Timings timings;
  RunSettings run;
  GridSettings grid;
  std::shared_ptr<const World> world;
  dem::Blocks blocks;
  std::optional<mpm::Continuum> points;
  std::optional<soil::Waking> waking;
  std::optional<grains::Assembly> grains;
  coupling::Coupling coupling;
  RestDetector calm;
  StepRequest block_request;
  Clock clock;
  double last_dt = 0;
  std::int64_t steps = 0;
  bool is_mid_step = false;
};

Simulation::Simulation(const Scene& scene, std::shared_ptr<const World> world,
                       std::span<const BlockRelease> blocks, const Communicator& ranks,
                       const Warn& warn, const SavedState* saved) {
  check(scene, blocks);
  state_ = std::make_unique<State>(scene, std::move(world), blocks, ranks, warn);
  if (saved) {
    state_->restore(*saved);
  } else if (state_->grains) {
    state_->grains->start();
  } else if (state_->points) {
    state_->points->start(scene, *state_->world, obstacles_of(state_->blocks), [this] {
      if (state_->waking) state_->waking->review();
    });
  }
  // Setting up is no part of any phase.
  state_->timings = {};
}

Simulation::~Simulation() = default;

void Simulation::step() {
  try {
    state_->advance();
  } catch (const Error& error) {
    throw Error(error.failure(), text("at ", time(), " s, step ", steps(), ": ", error.what()));
  }
}

void Simulation::conclude() {
  if (state_->has_points()) state_->points->sort_points();
  state_->blocks.conclude();
}

std::vector<Event> Simulation::take_events() { return state_->blocks.take_events(); }

Snapshot Simulation::snapshot() const {
  Snapshot snapshot;
  const Vec3 origin = state_->world->origin();
  snapshot.add("simulation/origin", 3, {origin.x, origin.y, origin.z});
  snapshot.add_one("simulation", *state_);
  snapshot.add_one("clock", state_->clock);
  snapshot.add_one("calm", state_->calm);
  state_->blocks.save(snapshot);
  if (state_->points) state_->points->save(snapshot);
  if (state_->waking) state_->waking->save(snapshot);
  if (state_->grains) state_->grains->save(snapshot);
  return snapshot;
}

bool Simulation::finished() const {
  const State& s = *state_;
  const bool at_rest = s.blocks.at_rest() && (!s.grains || s.grains->at_rest()) &&
                       (!s.has_points() || (s.waking ? !s.points->any_awake() : s.calm.at_rest()));
  return s.clock.finished() || (s.run.stop_at_rest && s.steps > 0 && at_rest && !s.never_rests());
}

bool Simulation::is_consistent() const { return !state_->is_mid_step; }
double Simulation::time() const { return state_->clock.time(); }
double Simulation::last_dt() const { return state_->last_dt; }
std::int64_t Simulation::steps() const { return state_->steps; }

std::vector<BlockRecord> Simulation::blocks() const {
  state_->blocks.gather();
  std::vector<BlockRecord> records(state_->blocks.all().size());
  for (int id = 0; id < std::ssize(records); ++id) records[id] = state_->blocks.record(id, time());
  return records;
}

PointStats Simulation::points() const {
  return state_->points ? state_->points->ledger() : PointStats{};
}

CrowdStats Simulation::crowd() const { return state_->blocks.crowd_ledger(); }

Totals Simulation::totals() const {
  const Vec3 gravity = state_->run.gravity, origin = state_->world->origin();
  Totals totals = state_->points ? state_->points->totals() : Totals{};
  totals += state_->blocks.totals();
  if (state_->grains) totals += state_->grains->totals();
  if (const soil::SoilColumns* plots = state_->plots()) totals += plots->gains();
  totals.potential -= totals.mass * dot(gravity, origin);
  totals.angular_momentum += cross(origin, totals.momentum);
  return totals;
}

std::int64_t Simulation::local_point_count() const {
  return state_->points ? state_->points->local_count() : 0;
}

std::vector<double> Simulation::local_points(const PointColumn& column) const {
  return state_->points ? state_->points->read(column) : std::vector<double>{};
}

std::vector<NodeRecord> Simulation::local_nodes() const {
  return state_->points ? state_->points->nodes() : std::vector<NodeRecord>{};
}

std::vector<SoilRecord> Simulation::soil() const {
  return state_->plots() ? state_->plots()->records() : std::vector<SoilRecord>{};
}

const grains::Assembly* Simulation::grains() const {
  return state_->grains ? &*state_->grains : nullptr;
}

std::vector<double> Simulation::probes() const {
  if (state_->grains) return state_->grains->probes();
  return state_->points ? state_->points->probes() : std::vector<double>{};
}

Timings& Simulation::timings() const { return state_->timings; }

}  // namespace scree

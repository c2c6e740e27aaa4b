#include "scree/solver/coupling/point_module.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/coupling/coupling.hpp"
#include "scree/solver/coupling/waking.hpp"
#include "scree/solver/mpm/continuum.hpp"
#include "scree/solver/mpm/rest_detector.hpp"

namespace scree::coupling {
namespace {

class PointModule final : public Module {
 public:
  explicit PointModule(const ModuleContext& context)
      : scene_(context.scene),
        world_(context.world),
        ranks_(context.ranks),
        timings_(context.timings),
        gravity_(scene_.run.gravity),
        fixed_dt_(scene_.grid.step),
        has_blocks_(!context.releases.empty()),
        blocks_(*find_solver<dem::Blocks>(context.earlier)),
        points_(space_, scene_, world_, ranks_, timings_),
        coupling_(space_, ranks_) {
    if (!scene_.tiles_sleep()) return;
    waking_.emplace(scene_, world_, points_, blocks_, ranks_,
                    dem::step_request(scene_, context.releases).max_dt);
  }

  std::any solver() override { return &points_; }

  void start() override {
    std::vector<mpm::Obstacle> obstacles;
    for (const dem::Block& block : blocks_.all())
      obstacles.push_back({blocks_.hulls().on_device() + block.shape, block.pose()});
    points_.start(scene_, world_, std::move(obstacles), [this] {
      if (waking_) waking_->review();
    });
  }
  void restore(const SavedState& saved, double /*last_dt*/) override {
    saved.restore_one("calm", rest_);
    points_.restore(saved);
    if (waking_) waking_->restore(saved);
  }
  void save(Snapshot& snapshot) override {
    snapshot.add_one("calm", rest_);
    points_.save(snapshot);
    if (waking_) waking_->save(snapshot);
  }

  // While the points are awake, they and the blocks take the shorter of their steps.
  StepRequest stable_step(const StepRequest& earlier) override {
    is_awake_ = false;
    if (!has_points()) return earlier;
    const auto timed = timings_.time(Phase::kCoupling);
    const std::optional<double> block_speed =
        coupling_.fastest_near(points_.grid(), blocks_, 2 * earlier.max_dt);
    is_awake_ = must_step(block_speed.has_value());
    if (!is_awake_) return earlier;
    const mpm::StepLimits& limits = points_.limits();
    const double dt =
        fixed_dt_.value_or(limits.cfl_dt(max(points_.top_speed(), block_speed.value_or(0))));
    if (blocks_.any_present() && earlier.max_dt < dt) return earlier;
    return {dt, fixed_dt_.has_value(), alignment_for(limits.cfl_dt(0))};
  }

  // Updates the grid, and lets the blocks exchange momentum with its nodes.
  void begin_step(const TimeStep& step) override {
    if (!is_awake_) return;
    points_.update_grid(step.dt, immersed_bodies(step.dt));
    {
      const auto timed = timings_.time(Phase::kCoupling);
      coupling_.exchange_momentum(points_, blocks_, step.dt);
    }
    if (!points_.has_water()) return;
    std::vector<water::ImmersedBody> bodies = immersed_bodies(step.dt);
    points_.solve_pressure(bodies, step.start);
    for (std::size_t id = 0; id < bodies.size(); ++id) {
      blocks_.all()[id].load.force += bodies[id].load.force;
      blocks_.all()[id].load.torque += bodies[id].load.torque;
    }
  }

  // G2P, and the P2G of the next step.
  void advance_particles(const TimeStep& step) override {
    if (is_awake_) {
      points_.advance_points(step.next_dt);
      points_.add_inflow(step.start, step.end);
    }
    rest_.note(step.dt, has_points() ? points_.top_speed() : 0);
    if (waking_) waking_->support_blocks();
  }

  void end_step(const TimeStep& /*step*/) override {
    if (!waking_) return;
    const auto reviewing = timings_.time(Phase::kSorting);
    waking_->after_step(is_awake_);
  }

  bool at_rest() const override {
    if (never_rests()) return false;
    return !has_points() || (waking_ ? !points_.any_awake() : rest_.at_rest());
  }
  void state_changed() override {
    rest_ = {};
    if (waking_) waking_->review();
  }
  void conclude() override {
    if (has_points()) points_.sort_points();
  }

  // Every rank has all the soil's columns, so only the first gives them.
  std::vector<Channel> channels() override {
    return point_channels(scene_, &points_, ranks_.rank() == 0 ? columns() : nullptr);
  }
  void add_totals(Totals& totals) override {
    totals += points_.totals();
    if (columns()) totals += columns()->gains();
  }
  void add_probes(std::vector<double>& row) override {
    std::ranges::copy(points_.probes(), std::back_inserter(row));
  }
  void add_summary(std::vector<SummaryItem>& items) override {
    const mpm::PointStats stats = points_.stats();
    items.insert(items.end(), {{"/points/initial", stats.initial},
                               {"/points/added", stats.added},
                               {"/points/final", stats.present},
                               {"/points/exited", stats.exited},
                               {"/points/imbalance", stats.imbalance}});
    if (stats.woken > 0)
      items.insert(items.end(),
                   {{"/points/woken", stats.woken}, {"/points/settled", stats.settled}});
    if (stats.solves > 0) {
      items.insert(items.end(), {{"/pressure/solves", stats.solves},
                                 {"/pressure/iterations", stats.iterations}});
    }
  }
  std::string count_text() override { return counted(points_.stats().present, "point"); }
  std::int64_t point_steps() const override { return points_.stats().steps; }

 private:
  bool has_points() const { return points_.stats().present > 0 || points_.has_inflows(); }
  bool never_rests() const { return points_.has_water() || points_.has_inflows(); }
  const soil::SoilColumns* columns() const { return waking_ ? waking_->soil_columns() : nullptr; }

  // Unless their tiles sleep, the points sleep only all together, to let the blocks take longer
  // steps. Without blocks, stopping at rest does the same job.
  bool must_step(bool is_block_near) const {
    if (never_rests()) return true;
    if (waking_) return points_.any_awake();
    return is_block_near || !has_blocks_ || !rest_.may_sleep(norm(gravity_));
  }

  std::vector<water::ImmersedBody> immersed_bodies(double dt) const {
    if (!points_.has_water()) return {};
    return Coupling::bodies(blocks_, gravity_, dt);
  }

  Space space_;
  const Scene& scene_;
  const World& world_;
  const Communicator& ranks_;
  Timings& timings_;
  Vec3 gravity_;
  std::optional<double> fixed_dt_;
  bool has_blocks_;
  dem::Blocks& blocks_;
  mpm::Continuum points_;
  Coupling coupling_;
  std::optional<soil::Waking> waking_;
  RestDetector rest_;
  bool is_awake_ = false;  // in this step
};

}  // namespace

ModuleType point_module() {
  return {
      .is_needed = [](const Scene& scene) { return scene.has_points(); },
      .check = check_grid,
      .forecast = forecast_points,
      .make = [](const ModuleContext& context) -> std::unique_ptr<Module> {
        return std::make_unique<PointModule>(context);
      },
      .empty_channels = [](const Scene& scene) { return point_channels(scene, nullptr, nullptr); }};
}

}  // namespace scree::coupling

#include "scree/solver/coupling/point_module.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/coupling/coupling.hpp"
#include "scree/solver/coupling/waking.hpp"

namespace scree::coupling {
namespace {

FieldSet point_fields(const Scene& scene, mpm::Continuum* points) {
  const auto fetch = [points](const mpm::PointColumn& column) {
    return [points, column] { return points ? points->read(column) : std::vector<double>(); };
  };
  FieldSet set{.point_count = points ? points->local_count() : 0,
               .positions = fetch(mpm::kPointPosition),
               .spacing = scene.grid.cell / static_cast<double>(scene.grid.points_per_edge)};
  for (const mpm::PointColumn& column : mpm::point_columns(scene)) {
    set.point_data.push_back(
        {std::string(column.name), column.components, column.is_integer, fetch(column)});
    if (points == nullptr || column.quantity != mpm::PointQuantity::kVelocity) continue;
    set.point_data.back().store = [&scene, points](std::span<const double> values) {
      return points->set_velocities(values, scene.materials);
    };
  }
  for (const mpm::PointField& variable : mpm::own_variables(scene)) {
    set.point_data.push_back({variable.name, variable.rows, false, [points, variable] {
                                return points ? points->read_state(variable)
                                              : std::vector<double>();
                              }});
  }
  return set;
}

// This rank's share of the nodes that have mass.
FieldSet node_fields(const Scene& scene, mpm::Continuum* points) {
  const auto nodes = std::make_shared<std::vector<mpm::NodeRecord>>();
  if (points) *nodes = points->nodes();
  Vec3 cell = uniform(scene.grid.cell);
  if (scene.domain && scene.domain->plane_strain) cell.y = scene.domain->box.size().y;
  return {.point_count = std::ssize(*nodes),
          .positions = each_of(nodes, &mpm::NodeRecord::position),
          .point_data = {{"density", 1, false, each_of(nodes, &mpm::NodeRecord::density)},
                         {"velocity", 3, false, each_of(nodes, &mpm::NodeRecord::velocity)},
                         {"pressure", 1, false, each_of(nodes, &mpm::NodeRecord::pressure)}},
          .cell_size = cell};
}

// The top of the layers where they have woken and settled again.
FieldSet soil_fields(const soil::SoilColumns* layers) {
  const auto columns = std::make_shared<std::vector<soil::SoilRecord>>();
  if (layers) *columns = layers->records();
  FieldSet set{
      .kind = CellKind::kTriangle,
      .point_count = std::ssize(*columns),
      .positions = each_of(columns, &soil::SoilRecord::top),
      .point_data = {{"change", 1, false, each_of(columns, &soil::SoilRecord::change)},
                     {"compaction", 1, false, each_of(columns, &soil::SoilRecord::compaction)}}};
  std::map<std::pair<std::int64_t, std::int64_t>, int> numbers;
  for (const soil::SoilRecord& column : *columns)
    numbers.emplace(std::pair(column.i, column.j), static_cast<int>(numbers.size()));
  for (const auto& [place, first] : numbers) {
    const auto [i, j] = place;
    const auto east = numbers.find({i + 1, j}), opposite = numbers.find({i + 1, j + 1}),
               north = numbers.find({i, j + 1});
    if (opposite == numbers.end()) continue;
    if (east != numbers.end()) set.triangles.push_back({first, east->second, opposite->second});
    if (north != numbers.end()) set.triangles.push_back({first, opposite->second, north->second});
  }
  return set;
}

// A channel whose source is null has its arrays and no points.
std::vector<Channel> point_channels(const Scene& scene, mpm::Continuum* points,
                                    const soil::SoilColumns* layers) {
  return {{"points", Written::kInFramesAndAtEnd,
           [&scene, points] { return point_fields(scene, points); }},
          {"grid", Written::kNever, [&scene, points] { return node_fields(scene, points); }},
          {"soil", scene.mantle.empty() ? Written::kNever : Written::kInFramesAndAtEnd,
           [layers] { return soil_fields(layers); }}};
}

bool is_resolved_in(const Scene& scene, const BlockRelease& block) {
  return is_resolved(block.scale * block.shape_in(scene.shapes).thickness, scene.grid.cell);
}

bool may_be_small(const Scene& scene, std::span<const BlockRelease> blocks) {
  return std::ranges::any_of(blocks, [&](const BlockRelease& block) {
    return block.damage->rock.takes_damage() || !is_resolved_in(scene, block);
  });
}

// The drag on small blocks is implicit, so it may last for a step of the points. Contact with the
// grid's nodes may not, and neither may a load on a block that can break.
bool may_subcycle(const Scene& scene, std::span<const BlockRelease> blocks) {
  return !scene.run.step && std::ranges::none_of(blocks, [&](const BlockRelease& block) {
    return block.damage->rock.takes_damage() || is_resolved_in(scene, block);
  });
}

// Follows how long the points have been still.
class RestDetector {
 public:
  void note(double dt, double top_speed) {
    if (top_speed >= kRestSpeed) {
      *this = {};
      return;
    }
    time_ += dt;
    ++steps_;
    top_speed_ = max(top_speed_, top_speed);
  }

  bool at_rest() const { return has_rested(time_); }

  // Whether the points are supported, and gain speed so slowly that they would count as at rest. A
  // bed in equilibrium shows this within a few steps. Points that fall in weak gravity, or drift in
  // none, never do.
  bool may_sleep(double gravity) const {
    constexpr int kFewestSteps = 20;
    constexpr double kUnbalanced = 0.0025;  // of the weight
    const double acceleration = min(kRestSpeed / kRestTime, kUnbalanced * gravity);
    return steps_ >= kFewestSteps && top_speed_ <= acceleration * time_;
  }

  static void serialize(auto& self, const auto& visit) {
    visit("time", self.time_);
    visit("top_speed", self.top_speed_);
    visit("steps", self.steps_);
  }

 private:
  double time_ = 0, top_speed_ = 0;
  std::int64_t steps_ = 0;
};

class PointModule final : public Module {
 public:
  explicit PointModule(const ModuleContext& context)
      : scene_(context.scene),
        world_(context.world),
        ranks_(context.ranks),
        clock_(context.clock),
        timings_(context.timings),
        gravity_(scene_.run.gravity),
        fixed_dt_(scene_.grid.step),
        has_blocks_(!context.releases.empty()),
        may_subcycle_(may_subcycle(scene_, context.releases)),
        blocks_(*find_solver<dem::Blocks>(context.earlier)),
        points_(space_, scene_, world_, ranks_, timings_,
                dem::ground_seed(scene_, BlockRelease{.run = context.run})),
        coupling_(space_, ranks_, blocks_, may_be_small(scene_, context.releases)) {
    if (!scene_.tiles_sleep()) return;
    const double block_dt = dem::step_request(scene_, context.releases).max_dt;
    waking_.emplace(scene_, world_, points_, blocks_, ranks_, longest_step(block_dt));
  }

  std::any solver() override { return &points_; }

  void start() override {
    std::vector<mpm::Obstacle> obstacles;
    for (const dem::Block& block : blocks_.gathered()) {
      if (is_resolved(blocks_.hulls()[block.shape].thickness, scene_.grid.cell))
        obstacles.push_back({blocks_.hulls().on_device() + block.shape, block.pose()});
    }
    points_.start(scene_, world_, std::move(obstacles), [this] {
      if (waking_) waking_->review();
    });
  }
  void restore(const SavedState& saved, double last_dt) override {
    saved.restore_one("calm", rest_);
    points_.restore(saved, clock_.time(), last_dt);
    if (waking_) waking_->restore(saved);
  }
  void save(Snapshot& snapshot) override {
    snapshot.add_one("calm", rest_);
    points_.save(snapshot);
    if (waking_) waking_->save(snapshot);
  }

  // While the points are awake, they and the blocks take the shorter of their steps, unless the
  // blocks may subcycle.
  StepRequest stable_step(const StepRequest& earlier) override {
    is_awake_ = false;
    has_substeps_ = scene_.has_grains();
    if (!has_points()) return earlier;
    const auto timed = timings_.time(Phase::kCoupling);
    const std::optional<double> block_speed =
        coupling_.fastest_near(points_.grid(), 2 * longest_step(earlier.max_dt));
    is_awake_ = must_step(block_speed.has_value());
    if (!is_awake_) return earlier;
    const mpm::StepLimits& limits = points_.limits();
    const double dt =
        fixed_dt_.value_or(limits.cfl_dt(max(points_.top_speed(), block_speed.value_or(0))));
    const bool is_too_long = blocks_.any_present() && earlier.max_dt < dt;
    if (is_too_long && !may_subcycle_) return earlier;
    has_substeps_ = has_substeps_ || is_too_long;
    return {dt, fixed_dt_.has_value(), alignment_for(limits.cfl_dt(0)),
            is_too_long ? earlier.max_dt : kInfinity};
  }

  // Updates the grid, and lets the blocks exchange momentum with its nodes.
  void begin_step(const TimeStep& step) override {
    if (!is_awake_) return;
    const auto timed = timings_.time(Phase::kCoupling);
    const Vec3 gravity = points_.gravity_in(step.start, step.dt);
    points_.update_grid(step.start, step.dt, coupling_.begin_step(points_, gravity, step.dt));
    coupling_.exchange_momentum(points_, step.dt);
    coupling_.find_small_blocks(points_, step.dt);
  }

  void solve_step(const TimeStep& step) override {
    if (!is_awake_) return;
    const auto timed = timings_.time(Phase::kCoupling);
    if (points_.has_water()) points_.solve_pressure(step.start);
    coupling_.drag_small_blocks(points_, step.dt);
    points_.drag_on_stems();
    coupling_.end_step(has_substeps_);
  }

  // G2P, and the P2G of the next step.
  void advance_particles(const TimeStep& step) override {
    if (is_awake_) {
      points_.advance_points(step.end, step.next_dt);
      points_.add_inflow(step.start, step.end);
    }
    const double top_speed = has_points() ? points_.top_speed() : 0;
    points_.observers().end_step(step.end, step.dt, top_speed);
    rest_.note(step.dt, top_speed);
    if (is_shaking()) rest_ = {};
  }

  void load_bodies(const TimeStep& substep) override {
    if (is_awake_) coupling_.load_blocks();
    if (waking_) waking_->support_blocks(points_.gravity_in(substep.start, substep.dt));
  }

  void end_step(const TimeStep& /*step*/) override {
    if (!waking_) return;
    const auto reviewing = timings_.time(Phase::kSorting);
    waking_->after_step(is_awake_, is_shaking());
  }

  bool at_rest() const override {
    if (never_rests() || is_shaking()) return false;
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
    std::vector<Channel> all =
        point_channels(scene_, &points_, ranks_.rank() == 0 ? columns() : nullptr);
    // The grains' averages have that name.
    if (scene_.has_grains())
      std::erase_if(all, [](const Channel& each) { return each.name == "grid"; });
    return all;
  }
  void add_totals(Totals& totals) override {
    totals += points_.totals();
    if (columns()) totals += columns()->gains();
  }
  void add_probes(std::vector<double>& row) override { points_.observers().add_probes(row); }
  void add_flow(FlowRecord& flow) override {
    if (scene_.fills.empty()) return;
    points_.observers().add_flow(
        flow, columns() ? columns()->volume_gains() : std::vector<mpm::LayerGain>());
  }
  void add_summary(std::vector<SummaryItem>& items) override {
    const mpm::PointStats stats = points_.stats();
    items.insert(items.end(), {{"/points/initial", stats.initial},
                               {"/points/added", stats.added},
                               {"/points/final", stats.present},
                               {"/points/exited", stats.exited},
                               {"/points/imbalance", stats.imbalance}});
    if (ranks_.size() > 1)
      items.insert(items.end(), {{"/traffic/sorts", stats.sorts},
                                 {"/traffic/sorting_ranks", stats.sorting_ranks}});
    if (stats.woken > 0)
      items.insert(items.end(),
                   {{"/points/woken", stats.woken}, {"/points/settled", stats.settled}});
    if (stats.solves > 0) {
      items.insert(items.end(), {{"/pressure/solves", stats.solves},
                                 {"/pressure/iterations", stats.iterations},
                                 {"/pressure/set_ups", stats.set_ups}});
    }
  }
  std::string count_text() override { return counted(points_.stats().present, "point"); }
  std::int64_t point_steps() const override { return points_.stats().steps; }

 private:
  bool has_points() const { return points_.stats().present > 0 || points_.has_inflows(); }
  bool never_rests() const { return points_.has_water() || points_.has_inflows(); }
  bool is_shaking() const { return scene_.shaking.lasts_beyond(clock_.time()); }
  const soil::SoilColumns* columns() const { return waking_ ? waking_->soil_columns() : nullptr; }

  // In s, of the blocks and the points together.
  double longest_step(double block_dt) const {
    if (!may_subcycle_ || !has_blocks_) return block_dt;
    return max(block_dt, fixed_dt_.value_or(points_.limits().cfl_dt(0)));
  }

  // Unless their tiles sleep, the points sleep only all together, to let the blocks take longer
  // steps. Without blocks, stopping at rest does the same job.
  bool must_step(bool is_block_near) const {
    if (never_rests() || scene_.has_grains()) return true;
    if (waking_) return points_.any_awake();
    return is_block_near || !has_blocks_ || !rest_.may_sleep(norm(gravity_));
  }

  Space space_;
  const Scene& scene_;
  const World& world_;
  const Communicator& ranks_;
  const Clock& clock_;
  Timings& timings_;
  Vec3 gravity_;
  std::optional<double> fixed_dt_;
  bool has_blocks_, may_subcycle_;
  dem::Blocks& blocks_;
  mpm::Continuum points_;
  Coupling coupling_;
  std::optional<soil::Waking> waking_;
  RestDetector rest_;
  bool is_awake_ = false, has_substeps_ = false;  // in this step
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

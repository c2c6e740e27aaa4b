#include "scree/solver/mpm/continuum.hpp"

#include <algorithm>
#include <array>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/mpm/transfer/contact_energy.hpp"
#include "scree/solver/terrain/barriers.hpp"

namespace scree::mpm {
namespace {

// Nothing on a slope reaches this speed in m/s, unless the solution has blown up.
constexpr double kRunaway = 1e4;
// The most cells that water may cross in a step. An impact can throw it several times as fast as it
// came, and a sort can follow a point this far.
constexpr double kFarthestSplash = 2.5;

// A point calls for a sort once it is this many cells past an open face. Without that slack, a
// steady outflow would call for one at every step.
constexpr double kExitSlack = 0.5;

struct VelocityChange {
  int batch;
  Point point;
  Vec3 velocity;
};

void bring_to_rest(const Space& space, const Points& points) {
  const Array<PointMaterial> materials = points.materials.device();
  for_all_points(
      space, "scree::mpm::bring_to_rest", points, KOKKOS_LAMBDA(Point point, int material) {
        point.stop();
        if (const int row = materials(material).separation_row; row != kNoRow) point[row] = 0;
      });
}

// Points outside this have exited.
Box region_kept(const WorldView& world, double cell) {
  Box keep = world.open;
  keep.low.z = max(keep.low.z, world.exit_height() - kTileEdge * cell);
  return intersection(keep, Box{{}, {}}.grown((kFarthestTile - 2.0) * kTileEdge * cell));
}

}  // namespace

Continuum::Continuum(const Space& space, const Scene& scene, const World& world,
                     const Communicator& ranks, Timings& timings, std::uint64_t ground_seed)
    : space_(space),
      ranks_(ranks),
      timings_(timings),
      shaking_(scene.shaking),
      origin_(world.origin()),
      world_view_(world.on_device(TerrainLevel::kForSolids)),
      keep_(region_kept(world_view_, scene.grid.cell)),
      limits_(scene),
      water_(scene.water()),
      inflows_(scene, world),
      contact_(scene, world),
      partition_(ranks),
      points_(scene),
      grid_(world_view_, geometry_of(scene), contact_.body_count(), ground_seed),
      observers_(space, scene, world, points_, grid_, ranks),
      gravity_(world_view_.gravity) {
  if (scene.tiles_sleep())
    sleep_.emplace(space, scene, grid_.spacing(), observers_.loads().reaches());
  if (water_ >= 0) fluid_.emplace(space, scene, world, inflows_, grid_, ranks, timings);
  if (scene.domain && scene.domain->absorbs()) absorbing_.emplace(space, *scene.domain, ranks);
  if (!std::ranges::all_of(scene.stems, [&](const Stem& stem) { return is_resolved(stem, scene); }))
    stems_.emplace();
}

void Continuum::start(const Scene& scene, const World& world, std::vector<Obstacle> obstacles,
                      const std::function<void()>& support_blocks) {
  points_ = seed(space_, scene, world, std::move(obstacles), partition_, ranks_);
  points_.leapfrog.closed = world_view_.closed;
  // Points are made in the tiles of their places, and the first of those are before the period.
  grid_.spacing().is_periodic() ? sort_points() : rebuild_grid();
  stats_.initial = stats_.present;

  Box filled;
  const FillLattices lattices(scene, world);
  for (const FillLattice& fill : lattices.all()) {
    if (fill.shape == FillShape::kInflow) continue;
    top_speed_ = max(top_speed_, fill.top_speed);
    if (!fill.bulk.is_water && !fill.has_given_stress) filled.include(fill.box);
  }
  const bool is_stressed = top_speed_ == 0 && !filled.empty() && totals().elastic > 0;
  support_blocks();
  if (is_stressed) relax_initial_stress(filled.size().z);
  if (absorbing_) fit_dashpots();
  observers_.start();
}

// The supports are what the closed faces do to the soil at rest.
void Continuum::fit_dashpots() {
  const double dt = limits_.cfl_dt(0);
  gather_momenta(dt);
  const Array<Vec3> changes = grid_.find_constraints(space_, dt);
  if (fluid_) update_nodes(dt, 1, {});
  absorbing_->fit(points_, grid_, fluid_ ? fluid_->nodes().reactions : changes, dt);
  p2g_dt_ = 0;
}

// The grid is not saved. The first step repeats the P2G, which gives the same bits.
void Continuum::restore(const SavedState& saved, double time, double last_dt) {
  saved.restore_one("continuum", *this);
  points_.leapfrog.closed = world_view_.closed;
  observers_.restore(saved, time, last_dt);
  if (absorbing_) absorbing_->restore(saved, grid_);
  if (fluid_) fluid_->restore(saved);
  restore_points(space_, saved, points_, partition_, ranks_);
  rebuild_grid();
}

void Continuum::save(Snapshot& snapshot) {
  snapshot.add_one("continuum", *this);
  observers_.save(snapshot);
  if (absorbing_) absorbing_->save(grid_, snapshot);
  if (fluid_) fluid_->save(snapshot);
  save_points(space_, points_, partition_, snapshot);
}

void Continuum::rebuild_grid() {
  stats_.present = std::llround(ranks_.sum(static_cast<double>(points_.count)));
  if (absorbing_) absorbing_->share(grid_);
  grid_.rebuild(space_, points_, partition_, ranks_);
  if (fluid_) fluid_->rebuild(partition_);
  count_awake();
}

void Continuum::count_awake() {
  auto own = static_cast<double>(points_.count);
  was_asleep_.clear();
  for (const Batch& batch : sleep_ ? batches() : std::span<const Batch>()) {
    own -= batch.is_asleep() ? batch.count : 0;
    was_asleep_.push_back(batch.is_asleep());
  }
  const double all = sleep_ ? ranks_.sum(own) : static_cast<double>(stats_.present);
  const double most = ranks_.max(own);
  awake_ = std::llround(all);
  if (all > 0) stats_.imbalance = max(stats_.imbalance, most * ranks_.size() / all);
  p2g_dt_ = 0;
  if (!sleep_) return;
  sleep_->invalidate();
  if (all == 0) top_speed_ = 0;
}

void Continuum::update_sleep(int steps) {
  if (any_awake() && ranks_.any(sleep_->update_sleep(points_, grid_, steps, dt_))) p2g_dt_ = 0;
}

void Continuum::exchange_points(std::span<const int> settled, std::span<const NewPoint> woken) {
  double count = 0;
  points_.batches.edit_on_host([&](std::vector<Batch>& all) {
    for (int removed = 0; const int b : settled) {
      const auto batch = all.begin() + b - removed++;
      count += batch->count;
      all.erase(batch);
    }
  });
  stats_.settled += std::llround(ranks_.sum(count));
  stats_.woken += std::ssize(woken);
  sort_points(woken);
}

void Continuum::set_quiet_steps(std::span<const int> quiet_steps) {
  bool has_changed = false;
  points_.batches.edit_on_host([&](std::vector<Batch>& all) {
    for (std::size_t b = 0; b < quiet_steps.size(); ++b) {
      all[b].quiet_steps = quiet_steps[b];
      has_changed = has_changed || all[b].is_asleep() != was_asleep_[b];
    }
  });
  if (ranks_.any(has_changed)) count_awake();
}

// Dynamic relaxation. Next to a boundary, the grid sees a stress differently from the continuum, so
// a bed with the exact geostatic stress would still ring. A few damped steps, with the points held
// in place, let the stress find the grid's own equilibrium.
void Continuum::relax_initial_stress(double depth) {
  constexpr int kCheckEvery = 20, kMostSteps = 1000;
  const double dt = limits_.cfl_dt(0);
  // This damps the slowest vibration critically. That is a quarter wave over the depth.
  const double phase = max(0.5 * kPi * limits_.slowest_wave() * dt / depth, 8.0 / kMostSteps);
  // Undamped, a bed without stress would reach this speed. One that comes near it is failing.
  const double failing = norm(world_view_.gravity) * depth / limits_.slowest_wave();
  for (int n = 1; n < 8 / phase + kCheckEvery; ++n) {
    gather_momenta(dt);
    update_nodes(dt, exp(-2 * phase), {});
    g2p2g({.dt = dt, .next_dt = dt, .next_gravity = gravity_});
    if (n % kCheckEvery == 0 && top_speed_ > 0.2 * failing) break;
  }
  bring_to_rest(space_, points_);
  p2g_dt_ = top_speed_ = 0;
}

void Continuum::solve_pressure(double time) {
  const auto timed = timings_.time(Phase::kWater);
  if (const auto cost = fluid_->solve_pressure(time, dt_)) {
    ++stats_.solves;
    stats_.iterations += cost->iterations;
    stats_.set_ups += cost->set_ups;
  }
  if (Loads& loads = observers_.loads(); !loads.empty()) {
    loads.add_nodes(space_, grid_, fluid_->nodes().boundary.world,
                    {.on_boundary = fluid_->boundary_forces().data()});
  }
}

void Continuum::drag_on_stems() {
  if (!stems_) return;
  const Array<Vec3> forces = stems_->apply(space_, points_, grid_, fluid(), dt_);
  observers_.loads().add_nodes(space_, grid_, world_view_, {.on_stems = forces.data()});
}

void Continuum::add_inflow(double from, double to) {
  const std::vector<NewPoint> new_points = inflows_.between(from, to, points_.leapfrog.lead);
  if (new_points.empty()) return;
  stats_.added += std::ssize(new_points);
  sort_points(new_points);
}

void Continuum::update_grid(double time, double dt, const water::ImmersedBodies& bodies) {
  dt_ = dt;
  grid_.set_gravity(gravity_ = gravity_in(time, dt));
  gather_momenta(dt);
  Loads& loads = observers_.loads();
  if (absorbing_)
    loads.add_nodes(space_, grid_, world_view_,
                    {.on_boundary = absorbing_->apply(grid_, dt).data()});
  if (!fluid_ && !loads.empty()) loads.add_reactions(space_, grid_, dt);
  update_nodes(dt, 1, bodies);
}

void Continuum::gather_momenta(double dt) {
  if (p2g_dt_ != dt) g2p2g({.next_dt = dt, .next_gravity = gravity_});
  const auto timed = timings_.time(Phase::kGrid);
  grid_.find_old_velocities(space_);
  if (sleep_) sleep_->add_sleeper_momenta(points_, grid_, dt);
  contact_.join_momenta(space_, grid_);
}

void Continuum::update_nodes(double dt, double damping_factor,
                             const water::ImmersedBodies& bodies) {
  const auto timed = timings_.time(Phase::kGrid);
  grid_.update(space_, dt, damping_factor, !fluid_);
  if (!fluid_) return;
  const auto timed_water = timings_.time(Phase::kWater);
  fluid_->find_free_surface(points_, bodies, damping_factor * dt);
}

void Continuum::advance_points(double time, double next_dt) {
  observers_.loads().end_step(space_, points_, grid_, ranks_, time, dt_);
  Crossings& crossings = observers_.crossings();
  crossings.remember(points_, grid_);
  since_volume_correction_ += dt_;
  const bool corrects_volumes =
      limits_.reference_dt() > 0 &&
      since_volume_correction_ >= kCorrectVolumesEvery * limits_.reference_dt();
  const bool strayed = g2p2g({.dt = dt_,
                              .travel = dt_,
                              .catch_up = dt_ / 2 - std::exchange(points_.leapfrog.lead, dt_ / 2),
                              .flip = limits_.flip_fraction(dt_),
                              .next_dt = next_dt,
                              .has_p2g = !corrects_volumes,
                              .has_saturation = has_water(),
                              .next_gravity = gravity_in(time, next_dt)});
  crossings.count(points_);
  stats_.steps += awake_;
  if (top_speed_ > kRunaway) {
    throw numerical_failure(
        text("the speed of ", fastest_point(), " has grown without bound. Shorten grid.step"));
  }
  if (top_speed_ * dt_ > (fluid_ ? kFarthestSplash : kDrift) * grid_.spacing().cell) {
    throw numerical_failure(text(fastest_point(), " at ", top_speed_,
                                 " m/s crossed more than a cell in a step of ", dt_,
                                 " s. Shorten grid.step, or leave it out to have it chosen"));
  }
  if (fluid_ && fluid_->limit_energy(points_)) p2g_dt_ = 0;
  if (strayed || (fluid_ && fluid_->lacks_footprints(partition_))) sort_strays();

  if (corrects_volumes) {
    const auto timed = timings_.time(Phase::kPoints);
    crossings.remember(points_, grid_);
    correct_volumes(space_, points_, grid_, sleep_ ? sleep_->wanted(points_, grid_) : nullptr,
                    std::exchange(since_volume_correction_, 0));
    crossings.count(points_);
  }
}

// The batches at the rank's border go first, so that their momenta travel while the others are
// worked on.
bool Continuum::g2p2g(TransferPlan plan) {
  plan.stable_dt = max(max(plan.dt, plan.next_dt), limits_.contact_dt(top_speed_));
  plan.gravity = gravity_;
  plan.closed = world_view_.closed;
  plan.keep = keep_.grown(kExitSlack * grid_.spacing().cell);
  const auto timed = timings_.time(Phase::kGrid);
  if (plan.dt > 0) contact_.part_velocities(space_, points_, grid_);
  grid_.clear_momenta(space_);
  if (fluid_) fluid_->clear_momenta();
  status_.zeroed(space_, 1);

  const auto halo = timings_.time(Phase::kHalo);
  const NodeFields momenta{grid_.momenta().with_forces, grid_.momenta().before_forces, 2};
  g2p2g_passes(plan, true);
  grid_.halo().begin_sum(space_, momenta);
  g2p2g_passes(plan, false);
  grid_.halo().end_sum(space_, momenta);
  grid_.bodies().add_copies(space_, momenta);
  if (fluid_) fluid_->sum_momenta();
  p2g_dt_ = plan.has_p2g ? plan.next_dt : 0;
  if (plan.dt == 0) return false;

  const auto waiting = timings_.time(Phase::kWaiting);
  const TransferStatus own = status_.to_host(space_).front();
  std::array worst{own.top_speed, own.strayed};
  ranks_.allreduce(worst, Reduction::kMax);
  top_speed_ = worst[0];
  return worst[1] > 0;
}

void Continuum::g2p2g_passes(const TransferPlan& plan, bool at_border) {
  if (std::ranges::count(points_.passes, at_border, &Pass::at_border) == 0) return;
  const auto timed = timings_.time(Phase::kPoints);
  for (const Pass& pass : points_.passes) {
    if (pass.at_border != at_border) continue;
    if (pass.material == water_) {
      fluid_->g2p2g(points_, pass, plan, status_.device().data());
    } else {
      mpm::g2p2g(space_, points_, pass, grid_, plan, status_.device().data());
    }
  }
}

Keep Continuum::kept(double slack) const {
  constexpr double kBelowRim = 2;  // cells
  const double cell = grid_.spacing().cell;
  const bool has_rim =
      !world_view_.terrain.raster.empty() && world_view_.exit_height() > -kInfinity;
  const GroundView* const ground = has_rim ? grid_.ground() : nullptr;
  return {keep_.grown(slack * cell), ground ? &ground->world : nullptr, (kBelowRim + slack) * cell};
}

void Continuum::sort_points(std::span<const NewPoint> new_points) {
  const GridGeometry spacing = grid_.spacing();
  std::vector<NewPoint> wrapped;
  for (const NewPoint& given : spacing.is_periodic() ? new_points : new_points.first(0)) {
    const Tile tile = spacing.tile_of_point(given.point.position());
    points_.materials.host[given.material].shift(wrapped.emplace_back(given).point.view(),
                                                 spacing.shift_into_period(tile));
  }
  sort_with({.keep = kept(0), .new_points = wrapped.empty() ? new_points : wrapped});
}

// A rank sorts only if its own points have used up half of their drift, so slow ranks never call
// for a sort of their own. Points are removed only when one has called for that. Their fate then
// does not depend on which ranks have sorted when.
void Continuum::sort_strays() {
  const auto timed = timings_.time(Phase::kSorting);
  const Drift drift = measure_drift(space_, points_, grid_.spacing(), kept(kExitSlack));
  if (ranks_.any(drift.has_left)) {
    sort_points();
    return;
  }
  // Batches fall asleep as a whole, so with sleep they must be the same on any number of ranks.
  sort_with({.moves_points = drift.cells > (sleep_ ? 0 : kDrift / 2)});
}

void Continuum::sort_with(SortRequest request) {
  const auto timed = timings_.time(Phase::kSorting);
  if (fluid_) {
    for (const Tile tile : fluid_->footprints()) request.empty_batches.push_back({tile, water_});
  }
  const SortOutcome own = sort(space_, points_, grid_.spacing(), request, partition_, ranks_);
  std::array sums{own.exited, own.exited_mass, own.copied};
  ranks_.allreduce(sums, Reduction::kSum);
  stats_.exited += std::llround(sums[0]);
  exited_mass_ += sums[1];
  ++stats_.sorts;
  stats_.sorting_ranks += std::llround(sums[2]);
  rebuild_grid();
}

bool Continuum::set_velocities(std::span<const double> velocities,
                               std::span<const Material> materials) {
  const std::vector<double> before = read({PointQuantity::kVelocity, "", 3, false});
  std::vector<VelocityChange> changes;
  ranks_.fail_together([&] {
    std::size_t at = 0;
    for (int b = 0; b < points_.batches.size(); ++b) {
      const Batch& batch = batches()[b];
      for (int p = 0; p < batch.count; ++p, at += 3) {
        const Vec3 velocity{velocities[at], velocities[at + 1], velocities[at + 2]};
        if (velocity == Vec3{before[at], before[at + 1], before[at + 2]}) continue;
        if (materials[batch.material].is_fixed())
          throw bad_input("the material \"" + materials[batch.material].name + "\" is fixed");
        if (world_view_.planar && velocity.y != 0)
          throw bad_input("with domain.plane_strain, its y component must be 0");
        changes.push_back({b, batch[p], velocity});
      }
    }
  });
  if (!ranks_.any(!changes.empty())) return false;

  const Array<VelocityChange> listed = copy_to_device("scree::mpm::velocity_changes", changes);
  const double lead = points_.leapfrog.lead;
  parallel_for(
      space_, "scree::mpm::set_velocities", static_cast<int>(changes.size()), KOKKOS_LAMBDA(int n) {
        const Point point = listed(n).point;
        point.set(kPosition,
                  point.vector(kPosition) + lead * (listed(n).velocity - point.vector(kVelocity)));
        point.set(kVelocity, listed(n).velocity);
      });
  fence(space_);
  points_.batches.edit_on_host([&](std::vector<Batch>& all) {
    for (const VelocityChange& change : changes) all[change.batch].quiet_steps = 0;
  });
  for (const VelocityChange& change : changes) top_speed_ = max(top_speed_, norm(change.velocity));
  top_speed_ = ranks_.max(top_speed_);
  // This also has the next step repeat the P2G, whose momenta are out of date.
  count_awake();
  return true;
}

// Describes the fastest point by its tile, since its own position may no longer be a number.
std::string Continuum::fastest_point() const {
  const std::vector<double> velocities = read({PointQuantity::kVelocity, "", 3, false});
  const std::vector<double> ids = read({PointQuantity::kId, "", 1, true});
  double top = -1;
  std::int64_t point = 0, id = 0;
  Tile tile;
  for (const Batch& batch : batches()) {
    for (int p = 0; p < batch.count; ++p, ++point) {
      const double* v = &velocities[3 * point];
      const double speed = std::fmin(norm(Vec3{v[0], v[1], v[2]}), kInfinity);
      if (speed > top)
        std::tie(top, id, tile) = std::tuple(speed, std::llround(ids[point]), batch.tile);
    }
  }
  const bool fastest = ranks_.max(top) == top;
  const int speaker = static_cast<int>(ranks_.min(fastest ? ranks_.rank() : ranks_.size()));
  return ranks_.broadcast(
      text("point ", id, " near ", place_text(origin_ + grid_.spacing().points_of(tile).centre())),
      speaker);
}

Totals Continuum::totals() const {
  Totals totals = sum_points(space_, points_, world_view_.gravity, grid_.spacing().cell);
  totals.elastic += contact_energy(space_, points_, limits_.contact_dt(top_speed_));
  ranks_.allreduce({reinterpret_cast<double*>(&totals), kColumnsOf<Totals>}, Reduction::kSum);
  totals.exited_mass = exited_mass_;
  return totals;
}

}  // namespace scree::mpm

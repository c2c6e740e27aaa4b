#include "scree/solver/mpm/continuum.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/mpm/centres.hpp"
#include "scree/solver/mpm/fills.hpp"
#include "scree/solver/mpm/packing.hpp"
#include "scree/solver/mpm/sample.hpp"
#include "scree/solver/mpm/saved_points.hpp"

namespace scree::mpm {
namespace {

// m/s; nothing on a slope is this fast, so the solution has blown up.
constexpr double kRunaway = 1e4;
// Cells in a step. An impact may throw water several times as fast as it came, and a sort can
// follow a point this far.
constexpr double kFarthestSplash = 2.5;

void bring_to_rest(const Space& space, const Array<Bin>& bins, int bin_count) {
  for_each(
      space, "scree::mpm::bring_to_rest", bin_count, KOKKOS_LAMBDA(int b) {
        for (int lane = 0; lane < kLanes; ++lane) {
          bins(b).set(kVelocity, lane, Vec3{});
          bins(b).set(kAffine, lane, Mat3{});
          bins(b).rows[kOpened][lane] = 0;
        }
      });
}

// Points outside this have exited.
Box region_kept(const Surroundings& around, double cell) {
  Box keep = around.open;
  keep.low.z = max(keep.low.z, around.abyss() - kTileEdge * cell);
  return intersection(keep, Box{{}, {}}.grown((kFarthestTile - 2.0) * kTileEdge * cell));
}

}  // namespace

Continuum::Continuum(const Space& space, const Scene& scene, const World& world, const Ranks& ranks,
                     Timings& timings)
    : space_(space),
      ranks_(ranks),
      timings_(timings),
      origin_(world.origin()),
      around_(world.on_device(Level::kBed)),
      keep_(region_kept(around_, scene.grid.cell)),
      limits_(scene),
      cell_volume_(square(scene.grid.cell) *
                   (around_.planar ? scene.domain->box.size().y : scene.grid.cell)),
      in_teams_(scene.grid.in_teams),
      water_(scene.water()),
      inflows_(scene, world),
      partition_(ranks),
      grid_(around_, {scene.grid.cell, around_.planar}),
      gauges_(scene, world, cell_volume_) {
  for (const Material& material : scene.materials) {
    laws_.push_back(law_of(material, water_ < 0 ? 0 : scene.materials[water_].viscosity));
    bulks_.host.push_back(bulk_of(material));
  }
  bulks_.to_device();
  if (scene.tiles_sleep()) sleep_.emplace(space, scene, cell_volume_);
  if (water_ >= 0) flow_.emplace(space, scene, origin_, grid_, cell_volume_, ranks, timings);
}

void Continuum::start(const Scene& scene, const World& world, std::vector<Obstacle> obstacles,
                      const std::function<void()>& bear) {
  points_ = seed(space_, scene, world, std::move(obstacles), partition_, ranks_);
  take_stock();
  ledger_.initial = ledger_.present;

  Box filled;
  const Lattices lattices(scene, world);
  for (const Lattice& fill : lattices.all()) {
    if (fill.shape == FillShape::kInflow) continue;
    top_speed_ = max(top_speed_, norm(fill.velocity));
    if (!fill.bulk.is_water) filled.include(fill.box);
  }
  const bool is_stressed = top_speed_ == 0 && totals().elastic > 0;
  bear();
  if (is_stressed) seat(filled.size().z);
}

// The grid is not saved. The first step scatters again, to the same bits.
void Continuum::restore(const Saved& saved) {
  saved.restore_one("continuum", *this);
  gauges_.restore(saved);
  points_ = restore_points(space_, saved, partition_, ranks_);
  take_stock();
}

void Continuum::save(Snapshot& snapshot) const {
  snapshot.add_one("continuum", *this);
  gauges_.save(snapshot);
  save_points(space_, points_, partition_, snapshot);
}

void Continuum::take_stock() {
  points_.in_teams = in_teams_;
  points_.water = water_;
  ledger_.present = std::llround(ranks_.sum(static_cast<double>(points_.count)));
  grid_.cover(space_, points_, partition_, ranks_);
  if (flow_) flow_->cover(partition_);
  count_awake();
}

void Continuum::count_awake() {
  double own = 0;
  was_asleep_.clear();
  for (const Batch& batch : batches()) {
    own += batch.is_asleep() ? 0 : batch.count;
    was_asleep_.push_back(batch.is_asleep());
  }
  const double all = sleep_ ? ranks_.sum(own) : static_cast<double>(ledger_.present);
  const double most = ranks_.max(own);
  awake_ = std::llround(all);
  if (all > 0) ledger_.imbalance = max(ledger_.imbalance, most * ranks_.size() / all);
  scattered_for_ = 0;
  if (!sleep_) return;
  sleep_->forget();
  if (all == 0) top_speed_ = 0;
}

void Continuum::review(int steps) {
  if (any_awake() && ranks_.any(sleep_->review(points_, grid_, steps, step_))) scattered_for_ = 0;
}

std::vector<Grain> Continuum::grains(const std::vector<int>& batches) const {
  return read_grains(space_, points_, batches);
}

void Continuum::trade(std::span<const int> settled, std::span<const Newcomer> woken) {
  std::vector<Batch>& all = points_.batches.host;
  double count = 0;
  for (int removed = 0; const int b : settled) {
    const auto batch = all.begin() + b - removed++;
    count += batch->count;
    all.erase(batch);
  }
  points_.batches.to_device();
  ledger_.settled += std::llround(ranks_.sum(count));
  ledger_.woken += std::ssize(woken);
  sweep(woken);
}

void Continuum::set_calms(std::span<const int> calms) {
  bool has_changed = false;
  for (std::size_t b = 0; b < calms.size(); ++b) {
    points_.batches.host[b].calm = calms[b];
    has_changed = has_changed || points_.batches.host[b].is_asleep() != was_asleep_[b];
  }
  points_.batches.to_device();
  if (ranks_.any(has_changed)) count_awake();
}

// Next to a boundary the grid sees a stress differently from the continuum, so a bed that starts
// with the exact geostatic stress would still ring. A few damped steps, with the points held in
// place, let the stress there find the grid's own equilibrium.
void Continuum::seat(double depth) {
  constexpr int kCheckEvery = 20, kMostSteps = 1000;
  const double step = limits_.automatic(0);
  // Critical damping of the slowest vibration, which is a quarter wave over the depth.
  const double phase = max(0.5 * kPi * limits_.slowest_wave() * step / depth, 8.0 / kMostSteps);
  // What the bed would reach if it started without stress. Going faster, it is not ringing but
  // failing.
  const double failing = norm(around_.gravity) * depth / limits_.slowest_wave();
  for (int n = 1; n < 8 / phase + kCheckEvery; ++n) {
    find_velocities(step, exp(-2 * phase), {});
    run({.step = step, .next_step = step});
    if (n % kCheckEvery == 0 && top_speed_ > 0.5 * failing) break;
  }
  bring_to_rest(space_, points_.bins, points_.bin_count);
  scattered_for_ = top_speed_ = 0;
}

void Continuum::begin_step(double step, std::span<const water::Body> bodies) {
  find_velocities(step, 1, bodies);
  step_ = step;
}

void Continuum::press(std::span<water::Body> bodies, double time) {
  const auto timed = timings_.time(Phase::kWater);
  if (const std::optional<int> iterations = flow_->press(bodies, time, step_)) {
    ++ledger_.solves;
    ledger_.iterations += *iterations;
  }
  gauges_.note_forces(flow_->thrusts());
}

void Continuum::let_in(double from, double to) {
  const std::vector<Newcomer> newcomers = inflows_.between(from, to);
  if (newcomers.empty()) return;
  ledger_.added += std::ssize(newcomers);
  sweep(newcomers);
}

std::vector<double> Continuum::probes() const {
  return gauges_.read(space_, points_, bulks_.device(), ranks_);
}

Array<Quad> Continuum::centres(const Array<NodeMarks>& wanted) {
  return find_centres(space_, points_, grid_, wanted);
}

void Continuum::find_velocities(double step, double retained, std::span<const water::Body> bodies) {
  if (scattered_for_ != step) run({.next_step = step});
  const auto timed = timings_.time(Phase::kGrid);
  grid_.find_velocities(space_, step, retained, limits_.kept_fraction(step) > 0, !flow_);
  if (!flow_) return;
  const auto surveying = timings_.time(Phase::kWater);
  flow_->survey(points_, bulks_.host, bodies, retained * step);
}

void Continuum::end_step(double next_step) {
  const bool strayed = run({.step = step_,
                            .travel = step_,
                            .kept = limits_.kept_fraction(step_),
                            .next_step = next_step,
                            .soaks = has_water()});
  ledger_.steps += awake_;
  if (top_speed_ > kRunaway) {
    throw numerical_failure(
        text("the speed of ", fastest_point(), " has grown without bound. Shorten grid.step"));
  }
  if (top_speed_ * step_ > (flow_ ? kFarthestSplash : kDrift) * grid_.spacing().cell) {
    throw numerical_failure(text(fastest_point(), " at ", top_speed_,
                                 " m/s crossed more than a cell in a step of ", step_,
                                 " s. Shorten grid.step, or leave it out to have it chosen"));
  }
  if (strayed || (flow_ && flow_->lacks_footprints(partition_))) sweep();

  since_repacked_ += step_;
  if (since_repacked_ >= kRepackEvery * limits_.natural() && std::ranges::any_of(laws_, opens)) {
    const auto timed = timings_.time(Phase::kPoints);
    repack(space_, points_, grid_, laws_, bulks_.host, cell_volume_,
           sleep_ ? sleep_->wanted(points_, grid_) : nullptr);
    since_repacked_ = 0;
  }
}

// The momenta at the border travel while the points inside are worked on.
bool Continuum::run(Transfer plan) {
  plan.next_keeps = limits_.kept_fraction(plan.next_step) > 0;
  plan.gravity = around_.gravity;
  plan.closed = around_.closed;
  // With some slack, or a steady outflow would call for a sort at every step.
  plan.keep = keep_.grown(0.5 * grid_.spacing().cell);
  const auto timed = timings_.time(Phase::kGrid);
  grid_.clear_momenta(space_, plan.next_keeps);
  if (sleep_) sleep_->lend(points_, grid_, plan.next_step);
  if (flow_) flow_->clear_momenta();
  outcome_.zeroed(space_, 1);

  const auto halo = timings_.time(Phase::kHalo);
  const NodeFields momenta{grid_.momenta().forced, grid_.momenta().bare, plan.next_keeps ? 2 : 1};
  transfer_passes(plan, true);
  grid_.halo().begin_sum(space_, momenta);
  transfer_passes(plan, false);
  grid_.halo().end_sum(space_, momenta);
  if (flow_) flow_->sum_momenta();
  scattered_for_ = plan.next_step;
  if (plan.step == 0) return false;

  const auto waiting = timings_.time(Phase::kWaiting);
  const Outcome own = outcome_.to_host(space_).front();
  std::array worst{own.top_speed, own.strayed};
  ranks_.reduce(worst, Reduction::kMax);
  top_speed_ = worst[0];
  return worst[1] > 0;
}

void Continuum::transfer_passes(const Transfer& plan, bool at_border) {
  if (std::ranges::count(points_.passes, at_border, &Pass::at_border) == 0) return;
  const auto timed = timings_.time(Phase::kPoints);
  for (const Pass& pass : points_.passes) {
    if (pass.at_border != at_border) continue;
    if (pass.material == water_) {
      flow_->transfer(points_, pass, plan, outcome_.device().data());
      continue;
    }
    transfer(space_, points_, pass, grid_, laws_[pass.material], bulks_.host[pass.material], plan,
             outcome_.device().data());
  }
}

void Continuum::sweep(std::span<const Newcomer> newcomers) {
  const auto timed = timings_.time(Phase::kSorting);
  Additions additions{newcomers};
  if (flow_) {
    for (const Tile tile : flow_->footprints()) additions.empty_batches.push_back({tile, water_});
  }
  const Exited exited =
      sort(space_, points_, grid_.spacing(), keep_, additions, partition_, ranks_);
  std::array sums{exited.count, exited.mass};
  ranks_.reduce(sums, Reduction::kSum);
  ledger_.exited += std::llround(sums[0]);
  exited_mass_ += sums[1];
  take_stock();
}

// It is placed by its tile, since its own position may no longer be a number.
std::string Continuum::fastest_point() const {
  const std::vector<double> velocities = read({PointQuantity::kVelocity, "", 3, false});
  const std::vector<double> ids = read({PointQuantity::kId, "", 1, true});
  double top = -1;
  std::int64_t point = 0, id = 0;
  Tile tile;
  for (const Batch& batch : points_.batches.host) {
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
  const Totals local =
      sum_points(space_, points_, bulks_.device(), around_.gravity, grid_.spacing().cell);
  auto values = std::bit_cast<std::array<double, sizeof(Totals) / sizeof(double)>>(local);
  ranks_.reduce(values, Reduction::kSum);
  auto totals = std::bit_cast<Totals>(values);
  totals.exited_mass = exited_mass_;
  return totals;
}

std::vector<double> Continuum::read(const PointColumn& column) const {
  return read_column(space_, points_, bulks_.device(), column, origin_);
}

std::vector<NodeRecord> Continuum::nodes() {
  std::vector<NodeRecord> records = sample_nodes(space_, points_, grid_, bulks_.host, cell_volume_);
  for (NodeRecord& node : records) node.position += origin_;
  return records;
}

}  // namespace scree::mpm

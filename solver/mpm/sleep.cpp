#include "scree/solver/mpm/sleep.hpp"

#include <algorithm>

#include "scree/solver/mpm/mapping.hpp"

namespace scree::mpm {
namespace {

// The share of the sleepers' mass that a node has in a natural step. It reflects least of a
// pressure wave.
constexpr double kLent = 0.3;

// Steps. Motion that lasts so long is no passing wave, and would creep into the sleepers.
constexpr int kRestless = 48;

// Speeds are in units of g h / c: what the weight of one cell gives a wave.
Alertness alertness_of(const Scene& scene, int index, double cell_volume) {
  constexpr double kFillMoves = 0.5, kLayerMoves = 2;
  // Of the speed at which a shear wave would make the layer yield.
  constexpr double kLayerStirs = 0.5;
  const Material& material = scene.materials[index];
  const Bulk bulk = bulk_of(material);
  const bool is_planar = scene.domain && scene.domain->plane_strain;
  const double full_mass = bulk.density * cell_volume * kTileNodes / (is_planar ? kTileEdge : 1);
  if (bulk.is_water) return {-1, -1, -1, full_mass};
  if (material.is_fixed) return {0, 0, 0, full_mass};
  const double gravity = norm(scene.run.gravity);
  const double unit = gravity * scene.grid.cell / bulk.elasticity.wave_speed(bulk.density);
  if (std::ranges::count(scene.mantle.materials, index) == 0) {
    const double moves = min(kFillMoves * unit, kRestSpeed);
    return {moves, 2 * moves, 2 * moves, full_mass};
  }
  const Soil soil = soil_of(material);
  const double strength =
      min(soil.intercept + soil.slope * bulk.density * gravity * scene.grid.cell,
          0.5 * soil.yield_pressure);
  const double yields = strength / sqrt(bulk.density * bulk.elasticity.shear);
  return {kLayerMoves * unit, max(kLayerStirs * yields, kLayerMoves * unit), kLayerMoves * unit,
          full_mass};
}

// Flags those that stir with 1, and those that it brings to rest with -1.
void count_calm(const Space& space, const Points& points, const Array<Alertness>& alertness,
                int steps, double keenness, const Array<int>& flags) {
  const Array<Batch> batches = points.batches.device();
  const Array<Bin> bins = points.bins;
  for_each(
      space, "scree::mpm::count_calm", points.batches.size(), KOKKOS_LAMBDA(int b) {
        Batch& batch = batches(b);
        flags(b) = 0;
        if (batch.is_asleep()) return;
        double mass = 0, squares = 0;
        for (int n = 0; n < bins_for(batch.count); ++n) {
          const Bin& bin = bins(batch.first_bin + n);
          for (int lane = 0; lane < kLanes; ++lane) {
            mass += bin.rows[kMass][lane];
            squares += bin.rows[kMass][lane] * norm_squared(bin.vector(kVelocity, lane));
          }
        }
        const Alertness alert = alertness(batch.material);
        const bool moves = alert.moves < 0 || squares > mass * square(keenness * alert.moves);
        batch.calm = moves ? max(min(batch.calm, 0) - steps, -kRestless)
                           : min(max(batch.calm, 0) + steps, int{kAsleep});
        const double stirs = batch.calm == -kRestless ? alert.stirs_in_time : alert.stirs;
        flags(b) = moves && sqrt(squares / alert.full_mass) >= stirs ? 1 : 0;
        if (!batch.is_asleep()) return;
        flags(b) = -1;
        for (int p = 0; p < batch.count; ++p) {
          bins(batch.bin_of(p)).set(kVelocity, p % kLanes, Vec3{});
          bins(batch.bin_of(p)).set(kAffine, p % kLanes, Mat3{});
        }
      });
}

bool any_stilled(const Space& space, const Array<int>& flags, int count) {
  return sum_over(
             space, "scree::mpm::any_stilled", count,
             KOKKOS_LAMBDA(int b, std::int64_t& sum) { sum += flags(b) < 0 ? 1 : 0; }) > 0;
}

void flag_awake(const Space& space, const Array<Batch>& batches, const Array<int>& flags) {
  for_each(
      space, "scree::mpm::flag_awake", static_cast<int>(batches.size()),
      KOKKOS_LAMBDA(int b) { flags(b) = batches(b).is_asleep() ? 0 : 1; });
}

// A mark travels as the first node of its tile.
void add_marks(const Space& space, const Array<PatchTiles>& patches, const Array<int>& flags,
               const Array<Quad>& sums, int tiles) {
  for_each(
      space, "scree::mpm::clear_marks", tiles,
      KOKKOS_LAMBDA(int tile) { sums(tile * kTileNodes) = Quad{}; });
  for_each(
      space, "scree::mpm::add_marks", static_cast<int>(patches.size()), KOKKOS_LAMBDA(int b) {
        if (flags(b) <= 0) return;
        for (const int tile : patches(b).of) {
          if (tile != Grid::kAbsent) add_atomically(sums(tile * kTileNodes), Quad::kScalar, 1);
        }
      });
}

void read_marks(const Space& space, const Array<Quad>& sums, const Array<int>& marks, int tiles) {
  for_each(
      space, "scree::mpm::read_marks", tiles,
      KOKKOS_LAMBDA(int tile) { marks(tile) = sums(tile * kTileNodes).scalar() > 0 ? 1 : 0; });
}

void wake_marked(const Space& space, const Array<Batch>& batches, const Array<PatchTiles>& patches,
                 const Array<int>& marks) {
  for_each(
      space, "scree::mpm::wake_marked", static_cast<int>(batches.size()), KOKKOS_LAMBDA(int b) {
        for (const int tile : patches(b).of) {
          if (tile != Grid::kAbsent && marks(tile) != 0) batches(b).calm = min(batches(b).calm, 0);
        }
      });
}

struct SpreadForces : PatchWork {
  double cell;
  Bulk bulk;
  Vec3 gravity;

  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Lanes, Layers>* forces) const {
    Stencils<Lanes> stencils;
    stencils.template find<Layers>(bin, tile.corner(), 1 / cell);
    Affine<Lanes> carried;
    const bool is_fixed = bulk.elasticity.bulk == 0;
    const double push = -4 / (bulk.density * cell);
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = (is_fixed ? Fixed::kWeight : 1) * bin.rows[kMass][lane];
      carried.set(lane, is_fixed ? -mass * gravity : Vec3{}, mass,
                  mass * push * full(bulk.elasticity.stress(bin.state(lane).strain)));
    }
    forces->scatter(stencils, count, carried);
  }
};

// The grid will add the weight of the mass that is lent, so the rest is added here.
void start_momenta(const Space& space, const Array<Quad>& sleepers, const Array<int>& wanted,
                   int tiles, double step, double lent, Vec3 gravity, const Array<Quad>& momenta) {
  for_each_in_lanes<kTileNodes>(
      space, "scree::mpm::start_momenta", tiles, KOKKOS_LAMBDA(int tile, Lane lane) {
        if (wanted(tile) == 0) return;
        for (const int node : lane.of(kTileNodes)) {
          const int n = tile * kTileNodes + node;
          const double mass = sleepers(n).scalar();
          momenta(n) =
              quad(step * (sleepers(n).vector() + (1 - lent) * mass * gravity), lent * mass);
        }
      });
}

}  // namespace

Sleep::Sleep(const Space& space, const Scene& scene, double cell_volume)
    : space_(space), gravity_(scene.run.gravity), natural_step_(StepLimits(scene).natural()) {
  for (int m = 0; m < std::ssize(scene.materials); ++m) {
    bulks_.push_back(bulk_of(scene.materials[m]));
    alertness_.host.push_back(alertness_of(scene, m, cell_volume));
  }
  alertness_.to_device();
}

void Sleep::mark(Grid& grid, const Array<int>& flags, Array<int>& marks) {
  const int tiles = static_cast<int>(grid.tiles().size());
  if (sums_.size() < grid.tiles().size() * kTileNodes)
    sums_ = Array<Quad>("scree::mpm::mark_sums", 2 * grid.tiles().size() * kTileNodes);
  make_room(marks, "scree::mpm::marks", tiles);
  add_marks(space_, grid.patches(), flags, sums_, tiles);
  grid.halo().add_copies(space_, {sums_});
  read_marks(space_, sums_, marks, tiles);
}

bool Sleep::review(Points& points, Grid& grid, int steps, double step) {
  // In very short steps, a free fall from rest would otherwise pass for calm.
  const double keenness = natural_step_ > 0 ? min(4 * step / natural_step_, 1.0) : 1;
  make_room(flags_, "scree::mpm::flags", points.batches.size());
  count_calm(space_, points, alertness_.device(), steps, keenness, flags_);
  mark(grid, flags_, stirred_);
  wake_marked(space_, points.batches.device(), grid.patches(), stirred_);
  points.batches.to_host(space_);
  return any_stilled(space_, flags_, points.batches.size());
}

const int* Sleep::wanted(const Points& points, Grid& grid) {
  if (std::exchange(is_known_, true)) return wanted_.data();
  make_room(flags_, "scree::mpm::flags", points.batches.size());
  flag_awake(space_, points.batches.device(), flags_);
  mark(grid, flags_, wanted_);

  make_room(nodes_, "scree::mpm::sleepers", grid.tiles().size() * kTileNodes);
  grid.clear(space_, nodes_);
  const PatchWork fields{
      .targets = {nodes_.data()}, .wanted = wanted_.data(), .whom = Whom::kSleepers};
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space_, "scree::mpm::spread_forces", points, grid, pass,
                SpreadForces{fields, grid.spacing().cell, bulks_[pass.material], gravity_});
  }
  return wanted_.data();
}

void Sleep::lend(const Points& points, Grid& grid, double step) {
  wanted(points, grid);
  start_momenta(space_, nodes_, wanted_, static_cast<int>(grid.tiles().size()), step,
                min(kLent * step / natural_step_, 1.0), gravity_, grid.momenta().forced);
}

}  // namespace scree::mpm

#include "scree/solver/mpm/sleep.hpp"

#include <algorithm>

#include "scree/solver/mpm/transfer/dispatch.hpp"
#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

// The share of the sleepers' mass that they add to a node in a reference step. This value reflects
// the least of a pressure wave.
constexpr double kAbsorbingMass = 0.3;

// Motion that lasts this many steps is no passing wave, and would creep into the sleepers.
constexpr int kSustainedSteps = 48;

// The unit of speed is g h / c: the particle velocity of a wave whose stress is rho g h.
SleepThresholds thresholds_of(const Scene& scene, int index, GridGeometry spacing) {
  constexpr double kFillMoves = 0.5, kLayerMoves = 2;
  // This is a share of the speed at which a shear wave would make the layer yield.
  constexpr double kLayerWakes = 0.5;
  const PointMaterial material(scene, index);
  const double full_mass =
      material.density * spacing.cell_volume * kTileNodes / (spacing.planar ? kTileEdge : 1);
  if (material.is_water) return {-1, -1, -1, full_mass};
  if (material.is_fixed) return {0, 0, 0, full_mass};
  const double gravity = norm(scene.run.gravity);
  const double unit = gravity * scene.grid.cell / material.elasticity.wave_speed(material.density);
  if (std::ranges::count(scene.mantle.materials, index) == 0) {
    const double moves = min(kFillMoves * unit, kRestSpeed);
    return {moves, 2 * moves, 2 * moves, full_mass};
  }
  const MatsuokaNakai soil = soil_of(scene.materials[index]);
  const double strength =
      min(soil.intercept + soil.slope * material.density * gravity * scene.grid.cell,
          0.5 * soil.yield_pressure);
  const double yields = strength / sqrt(material.density * material.elasticity.shear);
  return {kLayerMoves * unit, max(kLayerWakes * yields, kLayerMoves * unit), kLayerMoves * unit,
          full_mass};
}

// Flags a batch with 1 if it wakes its neighbours, and with -1 if it has just fallen asleep.
void count_quiet_steps(const Space& space, Points& points, const Array<SleepThresholds>& thresholds,
                       int steps, double threshold_scale, const Array<int>& flags) {
  const Array<Batch> batches = points.batches.modify();
  parallel_for(
      space, "scree::mpm::count_quiet_steps", points.batches.size(), KOKKOS_LAMBDA(int b) {
        Batch& batch = batches(b);
        flags(b) = 0;
        if (batch.is_asleep()) return;
        double mass = 0, squares = 0;
        for (int first = 0; first < batch.count; first += kLanes) {
          const Bin<kLanes> bin{batch[first].first};
          for (int lane = 0; lane < kLanes; ++lane) {
            mass += bin[lane][kMass];
            squares += bin[lane][kMass] * norm_squared(bin[lane].vector(kVelocity));
          }
        }
        const SleepThresholds limits = thresholds(batch.material);
        const bool moves =
            limits.moves < 0 || squares > mass * square(threshold_scale * limits.moves);
        batch.quiet_steps = moves ? max(min(batch.quiet_steps, 0) - steps, -kSustainedSteps)
                                  : min(max(batch.quiet_steps, 0) + steps, int{kAsleep});
        const double wake_speed =
            batch.quiet_steps == -kSustainedSteps ? limits.sustained_wake_speed : limits.wake_speed;
        flags(b) = moves && sqrt(squares / limits.full_mass) >= wake_speed ? 1 : 0;
        if (!batch.is_asleep()) return;
        flags(b) = -1;
        for (int p = 0; p < batch.count; ++p) batch[p].stop();
      });
}

// Collective. Marks each tile of the grid that a flagged batch on any rank reaches. A tile's mark
// passes through its first node in `sums`, so that the halo can add it up across ranks.
Array<int> mark_tiles(const Space& space, Grid& grid, const Array<int>& flags, Array<Vec4>& sums,
                      Array<int>& marks) {
  const int tiles = grid.tiles().size();
  if (const std::size_t nodes = std::size_t{kTileNodes} * tiles; sums.size() < nodes)
    sums = Array<Vec4>("scree::mpm::mark_sums", 2 * nodes);
  ensure_capacity(marks, "scree::mpm::marks", tiles);
  const Array<PatchTiles> patches = grid.patches();
  parallel_for(
      space, "scree::mpm::clear_marks", tiles,
      KOKKOS_LAMBDA(int tile) { sums(tile * kTileNodes) = Vec4{}; });
  parallel_for(
      space, "scree::mpm::add_marks", static_cast<int>(patches.size()), KOKKOS_LAMBDA(int b) {
        if (flags(b) <= 0) return;
        for (const int tile : patches(b).of) {
          if (tile != Grid::kAbsent) add_atomically(sums(tile * kTileNodes), Vec4::kScalar, 1);
        }
      });
  grid.halo().add_copies(space, {sums});
  parallel_for(
      space, "scree::mpm::read_marks", tiles,
      KOKKOS_LAMBDA(int tile) { marks(tile) = sums(tile * kTileNodes).scalar() > 0 ? 1 : 0; });
  return marks;
}

// Gives the nodes the mass of the sleepers, and the forces of their stress and their contacts.
struct SleeperP2g : PatchWork {
  double cell;
  PointMaterial material;
  Vec3 gravity;

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& forces) const {
    AffineField<Lanes> carried;
    for (int lane = 0; material.is_fixed && lane < Lanes; ++lane) {
      const double mass = FixedSkeleton::kMassScale * bin[lane][kMass];
      carried.set(lane, -mass * gravity, mass, Mat3{});
    }
    const double push = -4 / (material.density * cell);
    material.visit_solid([&]<class Law>(const Law& law) {
      SCREE_INDEPENDENT
      for (int lane = 0; lane < Lanes; ++lane) {
        const double mass = bin[lane][kMass];
        carried.set(lane, {}, mass,
                    mass * push * full(law.stress(bin[lane].template state<Law>())));
      }
    });
    add_contact_impulses(bin, material.contact_row, 1, cell, carried);
    forces.p2g(stencils, carried);
  }
};

}  // namespace

TileSleep::TileSleep(const Space& space, const Scene& scene, GridGeometry spacing,
                     const Array<Box>& probed)
    : space_(space),
      probed_(probed),
      gravity_(scene.run.gravity),
      reference_dt_(StepLimits(scene).reference_dt()) {
  for (int m = 0; m < std::ssize(scene.materials); ++m)
    thresholds_.host.push_back(thresholds_of(scene, m, spacing));
  thresholds_.to_device();
}

bool TileSleep::update_sleep(Points& points, Grid& grid, int steps, double dt) {
  // In very short steps, a free fall from rest would otherwise count as quiet.
  const double threshold_scale = reference_dt_ > 0 ? min(4 * dt / reference_dt_, 1.0) : 1;
  ensure_capacity(flags_, "scree::mpm::flags", points.batches.size());
  count_quiet_steps(space_, points, thresholds_.device(), steps, threshold_scale, flags_);
  const Array<int> flags = flags_, marks = mark_tiles(space_, grid, flags_, sums_, woken_);
  const Array<Batch> batches = points.batches.modify();
  const Array<PatchTiles> patches = grid.patches();
  const std::int64_t fallen_asleep = parallel_reduce(
      space_, "scree::mpm::wake_marked", points.batches.size(),
      KOKKOS_LAMBDA(int b, std::int64_t& count) {
        count += flags(b) < 0 ? 1 : 0;
        for (const int tile : patches(b).of) {
          if (tile != Grid::kAbsent && marks(tile) != 0)
            batches(b).quiet_steps = min(batches(b).quiet_steps, 0);
        }
      });
  return fallen_asleep > 0;
}

const int* TileSleep::wanted(const Points& points, Grid& grid) {
  if (std::exchange(is_known_, true)) return wanted_.data();
  ensure_capacity(flags_, "scree::mpm::flags", points.batches.size());
  const Array<int> flags = flags_;
  const Array<Batch> batches = points.batches.device();
  const Array<Box> probed = probed_;
  const GridGeometry spacing = grid.spacing();
  parallel_for(
      space_, "scree::mpm::flag_awake", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Box reach =
            spacing.points_of(batches(b).tile).grown((kDrift + kSplineReach) * spacing.cell);
        flags(b) = batches(b).is_asleep() ? 0 : 1;
        for (std::size_t n = 0; n < probed.size(); ++n) {
          if (probed(n).meets(reach)) flags(b) = 1;
        }
      });
  mark_tiles(space_, grid, flags_, sums_, wanted_);

  ensure_capacity(nodes_, "scree::mpm::sleepers",
                  std::size_t{kTileNodes} * grid.tiles_with_bodies());
  grid.clear(space_, nodes_);
  const PatchWork fields{.targets = {nodes_.data()},
                         .wanted = wanted_.data(),
                         .filter = BatchFilter::kSleepers,
                         .by_body = true};
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space_, "scree::mpm::p2g_sleepers", points, grid, pass,
                SleeperP2g{fields, grid.spacing().cell, points.material_of(pass), gravity_});
  }
  grid.halo().add_copies(space_, {nodes_});
  grid.bodies().add_copies(space_, {nodes_});
  return wanted_.data();
}

// The grid adds the weight of the absorbing mass later, so only the rest of the weight is added
// here.
void TileSleep::add_sleeper_momenta(const Points& points, Grid& grid, double dt) {
  const int* const is_wanted = wanted(points, grid);
  const Array<Vec4> sleepers = nodes_, momenta = grid.momenta().with_forces;
  const double absorbing = min(kAbsorbingMass * dt / reference_dt_, 1.0);
  const Vec3 gravity = gravity_;
  const int common = grid.tiles().size();
  parallel_for_lanes<kTileNodes>(
      space_, "scree::mpm::add_sleepers", grid.tiles_with_bodies(),
      KOKKOS_LAMBDA(int tile, Lane lane) {
        if (tile < common && is_wanted[tile] == 0) return;
        for (const int node : lane.of(kTileNodes)) {
          const int n = tile * kTileNodes + node;
          const double mass = sleepers(n).scalar();
          momenta(n) += vec4(dt * (sleepers(n).vector() + (1 - absorbing) * mass * gravity),
                             absorbing * mass);
        }
      });
}

}  // namespace scree::mpm

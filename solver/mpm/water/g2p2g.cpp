#include "scree/solver/mpm/water/g2p2g.hpp"

#include "scree/physics/fluids/mixture.hpp"
#include "scree/solver/mpm/transfer/advection.hpp"

namespace scree::water {
namespace {

using namespace mpm;

// Square cells in a natural step: the diffusivity with which crowding evens out.
constexpr double kShiftDiffusivity = 3;

// Moving with the grid alone, points would crowd, thin out, and seep into solids over time. This
// changes no velocity, so it makes no waves.
template <int Lanes>
SCREE_INLINE void shift_points(BinOf<Lanes>& bin, const AffineField<Lanes>& crowding, double rate,
                               double cell) {
  const Vec3 longest = uniform(0.25);  // cells
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 shift =
        each_min(each_max(-rate * crowding.scalar_gradient(lane), -longest), longest);
    bin.set(kPosition, lane, bin.vector(kPosition, lane) + cell * shift);
  }
}

struct WaterG2p2g : G2p2gWork {
  NewtonianFluid law;

  template <int Lanes, int Layers>
  SCREE_INLINE void g2p(BinOf<Lanes>& bin, int count, Tile tile,
                        const Patch<Lanes, Layers>* velocities,
                        MotionMonitor<Lanes>& monitor) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried, flip;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    velocities[1].g2p(stencils, count, flip);
    shift_points(bin, flip, min(kShiftDiffusivity * (1 - plan.flip), 1.0), cell);
    find_flip_residual(bin, flip, plan.flip, cell);
    velocities[0].g2p(stencils, count, carried);
    advect(bin, carried, plan, per_cell);
    add_flip_residual(bin, flip, per_cell);
    for (int lane = 0; lane < Lanes; ++lane) {
      double& pressure = bin.rows[kWaterPressure][lane];
      pressure = plan.kept_pressure * pressure + carried.scalar(lane);
    }
    observe(bin, tile, monitor);
  }

  // A point's pressure is taken to be hydrostatic around it.
  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* momenta) const {
    const double cell = spacing.cell, push = -4 * plan.next_dt / (law.density * cell);
    const Vec3 rise = cell * law.density * plan.gravity;
    const NewtonianFluid water = law;
    Stencils<Lanes> stencils;
    AffineField<Lanes> forced, bare;
    stencils.template find<Layers>(bin, tile.corner(), 1 / cell);
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin.rows[kMass][lane];
      const Vec3 momentum = mass * bin.vector(kVelocity, lane);
      const Mat3 gradient = bin.matrix(kAffine, lane);
      forced.set(lane, momentum, mass,
                 mass * (cell * gradient + push * full(water.viscous_stress(gradient))));
      bare.set(lane, momentum, mass * bin.rows[kWaterPressure][lane], mass * cell * gradient,
               mass * rise);
    }
    momenta[0].p2g(stencils, count, forced);
    momenta[1].p2g(stencils, count, bare);
  }
};

struct SkeletonP2g : PatchWork {
  BulkProperties bulk;
  double per_cell, cell_volume;

  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* grains) const {
    const double solid_per_mass = bulk.packing / (bulk.density * cell_volume);
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double solid = solid_per_mass * bin.rows[kMass][lane];
      const double packing = bulk.packing_of(bin, lane);
      const DarcyForchheimer bed = DarcyForchheimer::of_bed(packing, bulk.grain_size);
      carried.set(lane, solid / packing * Vec3{packing, bed.viscous, bed.inertial}, 0, Mat3{});
    }
    grains->p2g(stencils, count, carried);
  }
};

}  // namespace

void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const NewtonianFluid& law, const TransferPlan& plan, const Nodes& velocities,
           const Nodes& momenta, TransferStatus* status) {
  const bool gathers = plan.travel > 0;
  const PatchWork fields{
      {gathers ? velocities.forced.data() : nullptr, gathers ? velocities.bare.data() : nullptr},
      {momenta.forced.data(), momenta.bare.data()}};
  for_batches(space, "scree::water::g2p2g", points, grid, pass,
              WaterG2p2g{{fields, plan, grid.spacing(), status}, law});
}

void p2g_skeleton(const Space& space, const Points& points, Grid& grid,
                  std::span<const BulkProperties> bulks, double cell_volume,
                  const Array<Quad>& grains) {
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space, "scree::water::p2g_skeleton", points, grid, pass,
                SkeletonP2g{{.targets = {grains.data()}},
                            bulks[pass.material],
                            1 / grid.spacing().cell,
                            cell_volume});
  }
  grid.halo().add_copies(space, {grains});
}

}  // namespace scree::water

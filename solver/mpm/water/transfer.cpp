#include "scree/solver/mpm/water/transfer.hpp"

#include "scree/physics/mixture.hpp"
#include "scree/solver/mpm/carry.hpp"

namespace scree::water {
namespace {

using namespace mpm;

// Square cells in a natural step: the diffusivity with which crowding evens out.
constexpr double kSpreading = 3;

// Moving with the grid alone, points would crowd, thin out, and seep into solids over time. This
// changes no velocity, so it makes no waves.
template <int Lanes>
SCREE_INLINE void spread_out(BinOf<Lanes>& bin, const Affine<Lanes>& crowding, double rate,
                             double cell) {
  const Vec3 longest = uniform(0.25);  // cells
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 shift =
        each_min(each_max(-rate * crowding.scalar_gradient(lane), -longest), longest);
    bin.set(kPosition, lane, bin.vector(kPosition, lane) + cell * shift);
  }
}

struct WaterWork : Carrying {
  Water law;

  template <int Lanes, int Layers>
  SCREE_INLINE void gather(BinOf<Lanes>& bin, int count, Tile tile,
                           const Patch<Lanes, Layers>* velocities, Lookout<Lanes>& lookout) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    Stencils<Lanes> stencils;
    Affine<Lanes> carried, kept;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    velocities[1].gather(stencils, count, kept);
    spread_out(bin, kept, min(kSpreading * (1 - plan.kept), 1.0), cell);
    find_kept(bin, kept, plan.kept, cell);
    velocities[0].gather(stencils, count, carried);
    move(bin, carried, plan, per_cell);
    add_kept(bin, kept, per_cell);
    for (int lane = 0; lane < Lanes; ++lane) {
      double& pressure = bin.rows[kWaterPressure][lane];
      pressure = plan.kept_pressure * pressure + carried.scalar(lane);
    }
    look(bin, tile, lookout);
  }

  // A point's pressure is taken to be hydrostatic around it.
  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Lanes, Layers>* momenta) const {
    const double cell = spacing.cell, push = -4 * plan.next_step / (law.density * cell);
    const Vec3 rise = cell * law.density * plan.gravity;
    const Water water = law;
    Stencils<Lanes> stencils;
    Affine<Lanes> forced, bare;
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
    momenta[0].scatter(stencils, count, forced);
    momenta[1].scatter(stencils, count, bare);
  }
};

struct SpreadGrains : PatchWork {
  Bulk bulk;
  double per_cell, cell_volume;

  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Lanes, Layers>* grains) const {
    const double solid_per_mass = bulk.packing / (bulk.density * cell_volume);
    Stencils<Lanes> stencils;
    Affine<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double solid = solid_per_mass * bin.rows[kMass][lane];
      const double packing = bulk.packing_of(bin, lane);
      const Resistance bed = Resistance::of_bed(packing, bulk.grain_size);
      carried.set(lane, solid / packing * Vec3{packing, bed.viscous, bed.inertial}, 0, Mat3{});
    }
    grains->scatter(stencils, count, carried);
  }
};

}  // namespace

void transfer(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
              const Water& law, const Transfer& plan, const Nodes& velocities, const Nodes& momenta,
              Outcome* outcome) {
  const bool gathers = plan.travel > 0;
  const PatchWork fields{
      {gathers ? velocities.forced.data() : nullptr, gathers ? velocities.bare.data() : nullptr},
      {momenta.forced.data(), momenta.bare.data()}};
  for_batches(space, "scree::water::transfer", points, grid, pass,
              WaterWork{{fields, plan, grid.spacing(), outcome}, law});
}

void spread_grains(const Space& space, const Points& points, Grid& grid,
                   std::span<const Bulk> bulks, double cell_volume, const Array<Quad>& grains) {
  for (const Pass& pass : points.solid_passes()) {
    for_batches(space, "scree::water::spread_grains", points, grid, pass,
                SpreadGrains{{.targets = {grains.data()}},
                             bulks[pass.material],
                             1 / grid.spacing().cell,
                             cell_volume});
  }
  grid.halo().add_copies(space, {grains});
}

}  // namespace scree::water

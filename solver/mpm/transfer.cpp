#include "scree/solver/mpm/transfer.hpp"

#include "scree/solver/mpm/mapping.hpp"

namespace scree::mpm {
namespace {

// The loops across lanes have no branches, so that they vectorise.

// Takes the grid's velocity, and moves with it.
template <int Lanes>
SCREE_INLINE void move(BinOf<Lanes>& bin, const Affine<Lanes>& grid, const Transfer& plan,
                       double per_cell) {
  const Box closed = plan.closed;
  const double travel = plan.travel;
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 velocity = grid.value(lane);
    const Vec3 position = bin.vector(kPosition, lane) + travel * velocity;
    bin.set(kPosition, lane, each_min(each_max(position, closed.low), closed.high));
    bin.set(kVelocity, lane, velocity);
    bin.set(kAffine, lane, per_cell * grid.gradient(lane));
  }
}

// Replaces what the grid held of each point's motion by the kept fraction of what it did not.
template <int Lanes>
SCREE_INLINE void find_kept(const BinOf<Lanes>& bin, Affine<Lanes>& bare, double kept,
                            double cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bare.set(lane, kept * (bin.vector(kVelocity, lane) - bare.value(lane)), 0,
             kept * (cell * bin.matrix(kAffine, lane) - bare.gradient(lane)));
  }
}

template <int Lanes>
SCREE_INLINE void add_kept(BinOf<Lanes>& bin, const Affine<Lanes>& kept, double per_cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bin.set(kVelocity, lane, bin.vector(kVelocity, lane) + kept.value(lane));
    bin.set(kAffine, lane, bin.matrix(kAffine, lane) + per_cell * kept.gradient(lane));
  }
}

template <int Lanes, class MaterialLaw>
SCREE_INLINE void deform(BinOf<Lanes>& bin, const MaterialLaw law, double step) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    MaterialState trial = bin.state(lane);
    trial.strain = strain_after(trial.strain, step * bin.matrix(kAffine, lane));
    bin.set(lane, trial);
  }
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) bin.set(lane, law.yield(bin.state(lane), step));
}

// MLS-MPM: the stress acts as one more term of the affine momentum.
template <int Lanes>
SCREE_INLINE void find_momenta(const BinOf<Lanes>& bin, const Bulk bulk, double step, double cell,
                               Affine<Lanes>& out) {
  const double push = -4 * step / (bulk.density * cell);
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const double mass = bin.rows[kMass][lane];
    const Mat3 stress = full(bulk.elasticity.stress(bin.state(lane).strain));
    out.set(lane, mass * bin.vector(kVelocity, lane), mass,
            mass * (cell * bin.matrix(kAffine, lane) + push * stress));
  }
}

template <int Lanes>
struct Watch {
  double speed_squared[Lanes] = {}, outside[Lanes] = {};

  SCREE_INLINE void look(const BinOf<Lanes>& bin, const Box allowed) {
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double speed = norm_squared(bin.vector(kVelocity, lane));
      speed_squared[lane] = max(speed_squared[lane], speed < kInfinity ? speed : kInfinity);
      outside[lane] +=
          bin.rows[kMass][lane] * allowed.distance_squared(bin.vector(kPosition, lane));
    }
  }
};

// Its first field is the forced nodes, and its second the bare ones.
template <class MaterialLaw>
struct TransferWork : PatchWork {
  MaterialLaw law;
  Bulk bulk;
  Transfer plan;
  Spacing spacing;
  Outcome* outcome;

  template <int Lanes>
  using Notes = Watch<Lanes>;

  template <int Lanes, int Layers>
  SCREE_INLINE void gather(BinOf<Lanes>& bin, int count, Tile tile, const Patch<Layers>* velocities,
                           Watch<Lanes>& watch) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    Stencils<Lanes> stencils;
    Affine<Lanes> carried, kept;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    velocities[0].gather(stencils, count, carried);
    const bool keeps = plan.kept > 0;
    if (keeps) {
      velocities[1].gather(stencils, count, kept);
      find_kept(bin, kept, plan.kept, cell);
    }
    move(bin, carried, plan, per_cell);
    deform(bin, law, plan.step);
    if (keeps) add_kept(bin, kept, per_cell);
    watch.look(bin, intersection(spacing.points_of(tile).grown(kDrift * cell), plan.keep));
  }

  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Layers>* momenta) const {
    Stencils<Lanes> stencils;
    Affine<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    find_momenta(bin, bulk, plan.next_step, spacing.cell, carried);
    momenta[0].scatter(stencils, count, carried);
    if (!plan.next_keeps) return;
    find_momenta(bin, bulk, 0, spacing.cell, carried);
    momenta[1].scatter(stencils, count, carried);
  }

  template <int Lanes>
  SCREE_INLINE void report(const Watch<Lanes>& watch) const {
    double top = 0, strayed = 0;
    for (int lane = 0; lane < Lanes; ++lane) {
      top = max(top, watch.speed_squared[lane]);
      strayed += watch.outside[lane];
    }
    Kokkos::atomic_fetch_max(&outcome->top_speed, sqrt(top));
    if (strayed > 0) Kokkos::atomic_fetch_max(&outcome->strayed, 1.0);
  }
};

}  // namespace

void transfer(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
              const Law& law, const Bulk& bulk, const Transfer& plan, Outcome* outcome) {
  const PatchWork fields{
      {plan.step > 0 ? grid.velocities().forced.data() : nullptr,
       plan.kept > 0 ? grid.velocities().bare.data() : nullptr},
      {grid.momenta().forced.data(), plan.next_keeps ? grid.momenta().bare.data() : nullptr}};
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        for_batches(space, "scree::mpm::transfer", points, grid, pass,
                    TransferWork<Chosen>{fields, chosen, bulk, plan, grid.spacing(), outcome});
      },
      law);
}

}  // namespace scree::mpm

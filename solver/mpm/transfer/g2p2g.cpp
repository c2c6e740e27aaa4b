#include "scree/solver/mpm/transfer/g2p2g.hpp"

#include "scree/solver/mpm/transfer/advection.hpp"

namespace scree::mpm {
namespace {

template <int Lanes>
SCREE_INLINE void strain(BinOf<Lanes>& bin, double dt) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    MaterialState trial = bin.state(lane);
    trial.strain = strain_after(trial.strain, dt * bin.matrix(kAffine, lane));
    bin.set(lane, trial);
  }
}

template <int Lanes, class MaterialLaw>
SCREE_INLINE void return_map(BinOf<Lanes>& bin, const MaterialLaw law, double dt) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) bin.set(lane, law.return_map(bin.state(lane), dt));
}

template <int Lanes>
SCREE_INLINE void return_map(BinOf<Lanes>& bin, const DilatantSand law, double dt) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    PoreState pores{bin.rows[kDilated][lane], bin.rows[kSaturation][lane]};
    const Sym3 shear = deviator(plus_transpose(bin.matrix(kAffine, lane)));
    bin.set(lane, law.return_map(bin.state(lane), pores, sqrt(0.5 * norm_squared(shear)), dt));
    bin.rows[kDilated][lane] = pores.dilated;
  }
}

template <int Lanes>
SCREE_INLINE void return_map(BinOf<Lanes>& bin, const MatsuokaNakai law, double /*step*/) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    double compaction = -bin.rows[kDilated][lane];
    bin.set(lane, law.return_map(bin.state(lane), compaction));
    bin.rows[kDilated][lane] = -compaction;
  }
}

template <int Lanes>
SCREE_INLINE void update_saturation(BinOf<Lanes>& bin, const AffineField<Lanes>& grid) {
  for (int lane = 0; lane < Lanes; ++lane) {
    double& saturation = bin.rows[kSaturation][lane];
    saturation = DilatantSand::saturation_after(saturation, grid.scalar(lane));
  }
}

// MLS-MPM: the stress acts as one more term of the affine momentum.
template <int Lanes>
SCREE_INLINE void affine_momenta(const BinOf<Lanes>& bin, const BulkProperties bulk, double dt,
                                 double cell, AffineField<Lanes>& out) {
  const double push = -4 * dt / (bulk.density * cell);
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const double mass = bin.rows[kMass][lane];
    const Mat3 stress = full(bulk.elasticity.stress(bin.state(lane).strain));
    out.set(lane, mass * bin.vector(kVelocity, lane), mass,
            mass * (cell * bin.matrix(kAffine, lane) + push * stress));
  }
}

template <class MaterialLaw>
struct SolidG2p2g : G2p2gWork {
  MaterialLaw law;
  BulkProperties bulk;

  template <int Lanes, int Layers>
  SCREE_INLINE void g2p(BinOf<Lanes>& bin, int count, Tile tile,
                        const Patch<Lanes, Layers>* velocities,
                        MotionMonitor<Lanes>& monitor) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried, flip;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    // A GPU would hold all 27 saturations in registers until it knew whether they are wanted, so
    // there they have a G2P of their own.
    if (Lanes == 1 && plan.has_saturation) {
      velocities[0].g2p(stencils, count, carried);
      update_saturation(bin, carried);
    }
    // For the same reason no branch lies between the main G2P and the use of its results.
    const bool uses_flip = plan.flip > 0;
    if (uses_flip) {
      velocities[1].g2p(stencils, count, flip);
      find_flip_residual(bin, flip, plan.flip, cell);
    }
    velocities[0].g2p(stencils, count, carried);
    advect(bin, carried, plan, per_cell);
    if (Lanes > 1 && plan.has_saturation) update_saturation(bin, carried);
    strain(bin, plan.dt);
    return_map(bin, law, plan.dt);
    if (uses_flip) add_flip_residual(bin, flip, per_cell);
    observe(bin, tile, monitor);
  }

  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* momenta) const {
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    affine_momenta(bin, bulk, plan.next_dt, spacing.cell, carried);
    momenta[0].p2g(stencils, count, carried);
    if (!plan.next_uses_flip) return;
    affine_momenta(bin, bulk, 0, spacing.cell, carried);
    momenta[1].p2g(stencils, count, carried);
  }
};

// It outweighs all else on its nodes, and brings the momentum that cancels gravity there.
struct FixedG2p2g : G2p2gWork {
  template <int Lanes, int Layers>
  SCREE_INLINE void p2g(const BinOf<Lanes>& bin, int count, Tile tile,
                        Patch<Lanes, Layers>* momenta) const {
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    for (int field = 0; field < (plan.next_uses_flip ? 2 : 1); ++field) {
      const Vec3 velocity = field == 0 ? -plan.next_dt * plan.gravity : Vec3{};
      for (int lane = 0; lane < Lanes; ++lane) {
        const double mass = FixedSkeleton::kMassScale * bin.rows[kMass][lane];
        carried.set(lane, mass * velocity, mass, Mat3{});
      }
      momenta[field].p2g(stencils, count, carried);
    }
  }

  template <int Lanes, int Layers>
  SCREE_INLINE void g2p(BinOf<Lanes>& bin, int count, Tile tile,
                        const Patch<Lanes, Layers>* velocities,
                        MotionMonitor<Lanes>& /*lookout*/) const {
    if (!plan.has_saturation) return;
    Stencils<Lanes> stencils;
    AffineField<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    velocities[0].g2p(stencils, count, carried);
    update_saturation(bin, carried);
  }
};

}  // namespace

void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const Law& law, const BulkProperties& bulk, const TransferPlan& plan,
           TransferStatus* status) {
  const PatchWork fields{
      {plan.dt > 0 ? grid.velocities().forced.data() : nullptr,
       plan.flip > 0 ? grid.velocities().bare.data() : nullptr},
      {grid.momenta().forced.data(), plan.next_uses_flip ? grid.momenta().bare.data() : nullptr},
      nullptr,
      BatchFilter::kAwake};
  const G2p2gWork common{fields, plan, grid.spacing(), status};
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        if constexpr (std::is_same_v<Chosen, FixedSkeleton>) {
          for_batches(space, "scree::mpm::g2p2g_fixed", points, grid, pass, FixedG2p2g{common});
        } else if constexpr (!std::is_same_v<Chosen, NewtonianFluid>) {
          for_batches(space, "scree::mpm::g2p2g", points, grid, pass,
                      SolidG2p2g<Chosen>{common, chosen, bulk});
        }
      },
      law);
}

}  // namespace scree::mpm

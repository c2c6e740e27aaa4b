#include "scree/solver/mpm/transfer/g2p2g.hpp"

#include "scree/physics/fluids/mixture.hpp"
#include "scree/solver/mpm/transfer/advection.hpp"
#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

// The elastic predictor, and then the law's plastic corrector. As two loops, they need fewer
// registers.
template <int Lanes, class Law>
SCREE_INLINE void update_stress(Bin<Lanes> bin, const Law law, double dt) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    HenckyElastic::State trial = bin[lane].template state<HenckyElastic>();
    trial.strain = strain_after(trial.strain, dt * bin[lane].matrix(kAffine));
    bin[lane].set_state(trial);
  }
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bin[lane].set_state(
        law.return_map(bin[lane].template state<Law>(), {dt, bin[lane].matrix(kAffine)}));
  }
}

template <int Lanes>
SCREE_INLINE void update_saturation(Bin<Lanes> bin, int row, const AffineField<Lanes>& grid) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane)
    bin[lane][row] = saturation_after(bin[lane][row], grid.scalar(lane));
}

// In MLS-MPM (Hu et al. 2018), the Kirchhoff stress tau is one more term of the affine momentum.
// With the weight w, the cell h and the initial volume V0, P2G gives a node at the offset d
//
//   the mass w m, and the momentum w [m v + (m C - 4 dt V0 tau / h^2) d].
template <int Lanes, class Law>
SCREE_INLINE void affine_momenta(Bin<Lanes> bin, const Law& law, double density, double dt,
                                 double cell, AffineField<Lanes>& out) {
  const double push = -4 * dt / (density * cell);
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const double mass = bin[lane][kMass];
    const Mat3 stress = full(law.stress(bin[lane].template state<Law>()));
    out.set(lane, mass * bin[lane].vector(kVelocity), mass,
            mass * (cell * bin[lane].matrix(kAffine) + push * stress));
  }
}

template <class Law>
struct SolidG2p2g : G2p2gWork {
  Law law;
  double density;
  int saturation_row;
  GroundContact contact;

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto* velocities,
                        MotionMonitor<Lanes>& monitor) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    contact.unload_dashpots(bin);
    AffineField<Lanes> carried, residual;
    // A GPU would hold all 27 saturations in registers until it knew whether they are wanted, so
    // there they have a G2P of their own.
    if (Lanes == 1 && plan.has_saturation) {
      velocities[0].g2p(stencils, carried);
      update_saturation(bin, saturation_row, carried);
    }
    // For the same reason, no branch lies between the main G2P and the use of its results.
    const bool uses_flip = plan.flip > 0;
    if (uses_flip) {
      velocities[1].g2p(stencils, residual);
      find_flip_residual(bin, residual, plan.flip, cell);
    }
    velocities[0].g2p(stencils, carried);
    advect(bin, carried, plan, per_cell);
    if (Lanes > 1 && plan.has_saturation) update_saturation(bin, saturation_row, carried);
    update_stress(bin, law, plan.dt);
    if (uses_flip) add_flip_residual(bin, residual, per_cell);
    contact.update(bin, stencils, carried, plan);
    monitor.observe(bin, allowed(stencils.tile));
  }

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto* momenta) const {
    AffineField<Lanes> carried;
    affine_momenta(bin, law, density, plan.next_dt, spacing.cell, carried);
    add_contact_impulses(bin, contact.row, plan.next_dt, spacing.cell, carried);
    momenta[0].p2g(stencils, carried);
    if (!plan.next_uses_flip) return;
    affine_momenta(bin, law, density, 0, spacing.cell, carried);
    momenta[1].p2g(stencils, carried);
  }
};

// A fixed skeleton outweighs all else on its nodes, and brings the momentum that cancels gravity.
struct FixedG2p2g : G2p2gWork {
  int saturation_row;

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto* velocities,
                        MotionMonitor<Lanes>& /*monitor*/) const {
    AffineField<Lanes> carried;
    velocities[0].g2p(stencils, carried);
    update_saturation(bin, saturation_row, carried);
  }

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto* momenta) const {
    AffineField<Lanes> carried;
    for (int field = 0; field < (plan.next_uses_flip ? 2 : 1); ++field) {
      const Vec3 velocity = field == 0 ? -plan.next_dt * plan.gravity : Vec3{};
      for (int lane = 0; lane < Lanes; ++lane) {
        const double mass = FixedSkeleton::kMassScale * bin[lane][kMass];
        carried.set(lane, mass * velocity, mass, Mat3{});
      }
      momenta[field].p2g(stencils, carried);
    }
  }
};

}  // namespace

void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const TransferPlan& plan, TransferStatus* status) {
  const PointMaterial& material = points.material_of(pass);
  // A fixed skeleton takes nothing from the grid but its saturation.
  const bool has_g2p = material.is_fixed ? plan.has_saturation : plan.dt > 0;
  const PatchWork fields{
      .sources = {has_g2p ? grid.velocities().with_forces.data() : nullptr,
                  plan.flip > 0 ? grid.velocities().before_forces.data() : nullptr},
      .targets = {grid.momenta().with_forces.data(),
                  plan.next_uses_flip ? grid.momenta().before_forces.data() : nullptr},
      .filter = BatchFilter::kAwake};
  const G2p2gWork common{fields, plan, grid.spacing(), status};
  const GroundContact contact{grid.ground(), material.contact_row, material.density,
                              plan.stable_dt};
  if (material.is_fixed) {
    for_batches(space, "scree::mpm::g2p2g_fixed", points, grid, pass,
                FixedG2p2g{common, material.saturation_row});
  }
  material.law.visit([&]<class Law>(const Law& law) {
    if constexpr (SolidLaw<Law>) {
      static_assert(offsetof(typename Law::State, strain) == 0, "A State starts with its strain");
      for_batches(space, "scree::mpm::g2p2g", points, grid, pass,
                  SolidG2p2g<Law>{common, law, material.density, material.saturation_row, contact});
    }
  });
}

}  // namespace scree::mpm

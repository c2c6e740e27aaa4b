#include "scree/solver/mpm/transfer/g2p2g.hpp"

#include "scree/physics/fluids/mixture.hpp"
#include "scree/solver/mpm/transfer/advection.hpp"
#include "scree/solver/mpm/transfer/ground_contact.hpp"

namespace scree::mpm {
namespace {

// The strain leads the motion by the time in which sound crosses this share of a cell. That damps
// waves a few cells long, as Rayleigh's damping by stiffness does, but it resists no steady flow.
constexpr double kStrainLead = 0.2;

// A point feels its own change of volume with a bulk modulus of at most this many times its stress.
// With none, points would bunch up in long shear. With all of it, flow at constant volume would
// lock.
constexpr double kLocalStiffness = 30;

// The B-bar method (Hughes 1980; in MPM, Zhao, Jiang and Choo 2023) replaces a point's increment of
// volume by the mean around it. That mean takes a P2G, and so arrives a step late. The correction
// of the last step therefore stands in for this step's, and is put right in the next.
//
// `rows` holds the point's last increment, and the correction that stood in for that one's. Returns
// the volume strain to add.
SCREE_INLINE double b_bar_correction(Point rows, double increment, double last_mean, double share) {
  const double correction = share * (last_mean - rows[0]), added = 2 * correction - rows[1];
  rows[0] = increment, rows[1] = correction;
  return added;
}

constexpr double kLockingRatio = 2.5;
// The share of the B-bar correction that a law needs. Elastic solids and those that can open lock
// only if they are nearly incompressible. Otherwise it would just hide the gaps in thrown sand.
template <class Law>
SCREE_INLINE double averaged_share(const Law& law) {
  if constexpr (std::is_base_of_v<DruckerPrager, Law> || std::is_same_v<Law, HenckyElastic>)
    return max(1 - kLockingRatio * law.elasticity.shear / law.elasticity.bulk, 0.0);
  return 1;
}

// The lead of the strain in s. It shortens the stable step, so it gives way to a long one.
double strain_lead(const PointMaterial& material, double cell, double dt) {
  const Elasticity& moduli = material.elasticity;
  const double critical = cell * sqrt(material.density / max(3 * moduli.bulk, 2 * moduli.shear));
  return clamp(0.45 * (square(critical) - square(dt)) / max(dt, 1e-300), 0.0,
               kStrainLead * cell / moduli.wave_speed(material.density));
}

template <int Lanes>
SCREE_INLINE void update_saturation(Bin<Lanes> bin, int row, const AffineField<Lanes>& grid) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane)
    bin[lane][row] = saturation_after(bin[lane][row], grid.scalar(lane));
}

template <class Law>
struct SolidG2p2g : G2p2gWork {
  static constexpr int kBBarRow = kState + kStateRows<Law>;

  Law law;
  double density;
  double strain_lead;  // s
  int saturation_row, plastic_strain_row;
  GroundContact contact;

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto& velocities,
                        MotionMonitor<Lanes>& monitor) const {
    contact.unload_dashpots(bin);
    AffineField<Lanes> after, before;
    velocities.g2p(stencils, after, before);
    advect(bin, after, before, plan, 1 / spacing.cell);
    if (plan.has_saturation) update_saturation(bin, saturation_row, after);
    update_stress(bin, after, before);
    contact.update(bin, stencils, after, plan);
    monitor.observe(bin, allowed(stencils.tile));
  }

  // The elastic predictor, and then the law's plastic corrector. As separate loops, they need fewer
  // registers.
  template <int Lanes>
  SCREE_INLINE void update_stress(Bin<Lanes> bin, const AffineField<Lanes>& after,
                                  const AffineField<Lanes>& before) const {
    const Law own = law;
    const double dt = plan.dt, per_dt = 1 / dt, scale = dt / spacing.cell, lead = strain_lead / dt;
    const double sideways = spacing.planar ? 0.5 : 1.0 / 3, per_bulk = 1 / own.elasticity.bulk;
    const double averaged = averaged_share(own);
    alignas(64) double changes[9 * Lanes], shares[Lanes], means[Lanes], yielded[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) means[lane] = before.scalar(lane);
    const auto change_of = [&](int lane) { return PointView<Lanes>{changes + lane}; };
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      // The velocity gradient L changes at the rate grad(a) - L L, so a steady spin has no lead.
      Mat3 plain = scale * after.gradient(lane);
      change_of(lane).set(0,
                          plain + lead * (plain - scale * before.gradient(lane) - plain * plain));
    }
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      auto state = bin[lane].template state<Law>();
      const double share = shares[lane] = own.stiffness_share(state.strain);
      const double level = sqrt(norm_squared(own.stress(state))) * per_bulk / share;
      Mat3 change = change_of(lane).matrix(0);
      const double volume =
          share * b_bar_correction({&bin[lane][kBBarRow]},
                                   trace(change) - 0.5 * trace(change * change), means[lane],
                                   averaged * max(1 - kLocalStiffness * level, 0.0));
      Sym3 strain = strain_after(state.strain, change, share);
      strain.xx += sideways * volume, strain.zz += sideways * volume;
      strain.yy += (1 - 2 * sideways) * volume;
      bin[lane].set_state(HenckyElastic::State{strain});
    }
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      auto trial = bin[lane].template state<Law>();
      auto state = own.return_map(trial, {dt, per_dt * change_of(lane).matrix(0), shares[lane]});
      yielded[lane] = norm_squared(deviator(trial.strain - state.strain));
      bin[lane].set_state(state);
    }
    // The equivalent plastic strain grows by sqrt(2/3) times the deviator that the return removes.
    const int row = plastic_strain_row;
    if (row == kNoRow || plan.travel == 0) return;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane)
      bin[lane][row] += sqrt(2.0 / 3 * yielded[lane]) / shares[lane];
  }

  // In MLS-MPM (Hu et al. 2018), the Kirchhoff stress tau is one more term of the affine momentum.
  // With the weight w, the cell h and the initial volume V0, P2G gives a node at the offset d
  //
  //   the mass w m, and the momentum w [m v + (m C - 4 dt V0 tau / h^2) d].
  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& momenta) const {
    const Law own = law;
    const double cell = spacing.cell, push = -4 * plan.next_dt / (density * cell);
    AffineField<Lanes> with_forces, before_forces;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin[lane][kMass];
      before_forces.set(lane, mass * bin[lane].vector(kVelocity), mass * bin[lane][kBBarRow],
                        mass * cell * bin[lane].matrix(kAffine));
    }
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = bin[lane][kMass];
      const Mat3 stress = full(own.stress(bin[lane].template state<Law>()));
      with_forces.set(lane, mass * bin[lane].vector(kVelocity), mass,
                      mass * (cell * bin[lane].matrix(kAffine) + push * stress));
    }
    add_contact_impulses(bin, contact.row, plan.next_dt, cell, with_forces);
    momenta.p2g(stencils, with_forces, before_forces);
  }
};

// A fixed skeleton outweighs all else on its nodes, and brings the momentum that cancels gravity.
struct FixedG2p2g : G2p2gWork {
  int saturation_row;

  template <int Lanes>
  SCREE_INLINE void g2p(Bin<Lanes> bin, const Stencils<Lanes>& stencils, const auto& velocities,
                        MotionMonitor<Lanes>& /*monitor*/) const {
    AffineField<Lanes> after, before;
    velocities.g2p(stencils, after, before);
    update_saturation(bin, saturation_row, after);
  }

  template <int Lanes>
  SCREE_INLINE void p2g(Bin<Lanes> bin, const Stencils<Lanes>& stencils, auto& momenta) const {
    AffineField<Lanes> with_forces, before_forces{};
    for (int lane = 0; lane < Lanes; ++lane) {
      const double mass = FixedSkeleton::kMassScale * bin[lane][kMass];
      with_forces.set(lane, -mass * plan.next_dt * plan.next_gravity, mass, Mat3{});
    }
    momenta.p2g(stencils, with_forces, before_forces);
  }
};

}  // namespace

void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const TransferPlan& plan, TransferStatus* status) {
  const PointMaterial& material = points.material_of(pass);
  // A fixed skeleton takes nothing from the grid but its saturation.
  const bool has_g2p = material.is_fixed ? plan.has_saturation : plan.dt > 0;
  const PatchWork fields{.sources = {has_g2p ? grid.velocities().with_forces.data() : nullptr,
                                     grid.velocities().before_forces.data()},
                         .targets = {plan.has_p2g ? grid.momenta().with_forces.data() : nullptr,
                                     grid.momenta().before_forces.data()},
                         .filter = BatchFilter::kAwake,
                         .by_body = true};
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
      const double lead = strain_lead(material, grid.spacing().cell, plan.dt);
      for_batches(space, "scree::mpm::g2p2g", points, grid, pass,
                  SolidG2p2g<Law>{common, law, material.density, lead, material.saturation_row,
                                  material.plastic_strain_row, contact});
    }
  });
}

}  // namespace scree::mpm

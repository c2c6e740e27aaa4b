#include "scree/solver/mpm/transfer.hpp"

#include "scree/solver/mpm/carry.hpp"

namespace scree::mpm {
namespace {

template <int Lanes>
SCREE_INLINE void strain(BinOf<Lanes>& bin, double step) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    MaterialState trial = bin.state(lane);
    trial.strain = strain_after(trial.strain, step * bin.matrix(kAffine, lane));
    bin.set(lane, trial);
  }
}

template <int Lanes, class MaterialLaw>
SCREE_INLINE void yield(BinOf<Lanes>& bin, const MaterialLaw law, double step) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) bin.set(lane, law.yield(bin.state(lane), step));
}

template <int Lanes>
SCREE_INLINE void yield(BinOf<Lanes>& bin, const WetSand law, double step) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    PoreState pores{bin.rows[kDilated][lane], bin.rows[kSaturation][lane]};
    const Sym3 shear = deviator(plus_transpose(bin.matrix(kAffine, lane)));
    bin.set(lane, law.yield(bin.state(lane), pores, sqrt(0.5 * norm_squared(shear)), step));
    bin.rows[kDilated][lane] = pores.dilated;
  }
}

template <int Lanes>
SCREE_INLINE void yield(BinOf<Lanes>& bin, const Soil law, double /*step*/) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    double compaction = -bin.rows[kDilated][lane];
    bin.set(lane, law.yield(bin.state(lane), compaction));
    bin.rows[kDilated][lane] = -compaction;
  }
}

template <int Lanes>
SCREE_INLINE void soak(BinOf<Lanes>& bin, const Affine<Lanes>& grid) {
  for (int lane = 0; lane < Lanes; ++lane) {
    double& saturation = bin.rows[kSaturation][lane];
    saturation = WetSand::saturation_after(saturation, grid.scalar(lane));
  }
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

template <class MaterialLaw>
struct TransferWork : Carrying {
  MaterialLaw law;
  Bulk bulk;

  template <int Lanes, int Layers>
  SCREE_INLINE void gather(BinOf<Lanes>& bin, int count, Tile tile,
                           const Patch<Lanes, Layers>* velocities, Lookout<Lanes>& lookout) const {
    const double cell = spacing.cell, per_cell = 1 / cell;
    Stencils<Lanes> stencils;
    Affine<Lanes> carried, kept;
    stencils.template find<Layers>(bin, tile.corner(), per_cell);
    // A GPU would hold all 27 saturations in registers until it knew whether they are wanted, so
    // there they have a G2P of their own.
    if (Lanes == 1 && plan.soaks) {
      velocities[0].gather(stencils, count, carried);
      soak(bin, carried);
    }
    // For the same reason no branch lies between the main G2P and the use of its results.
    const bool keeps = plan.kept > 0;
    if (keeps) {
      velocities[1].gather(stencils, count, kept);
      find_kept(bin, kept, plan.kept, cell);
    }
    velocities[0].gather(stencils, count, carried);
    move(bin, carried, plan, per_cell);
    if (Lanes > 1 && plan.soaks) soak(bin, carried);
    strain(bin, plan.step);
    yield(bin, law, plan.step);
    if (keeps) add_kept(bin, kept, per_cell);
    look(bin, tile, lookout);
  }

  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Lanes, Layers>* momenta) const {
    Stencils<Lanes> stencils;
    Affine<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    find_momenta(bin, bulk, plan.next_step, spacing.cell, carried);
    momenta[0].scatter(stencils, count, carried);
    if (!plan.next_keeps) return;
    find_momenta(bin, bulk, 0, spacing.cell, carried);
    momenta[1].scatter(stencils, count, carried);
  }
};

// It outweighs all else on its nodes, and brings the momentum that cancels gravity there.
struct FixedWork : Carrying {
  template <int Lanes, int Layers>
  SCREE_INLINE void scatter(const BinOf<Lanes>& bin, int count, Tile tile,
                            Patch<Lanes, Layers>* momenta) const {
    Stencils<Lanes> stencils;
    Affine<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    for (int field = 0; field < (plan.next_keeps ? 2 : 1); ++field) {
      const Vec3 velocity = field == 0 ? -plan.next_step * plan.gravity : Vec3{};
      for (int lane = 0; lane < Lanes; ++lane) {
        const double mass = Fixed::kWeight * bin.rows[kMass][lane];
        carried.set(lane, mass * velocity, mass, Mat3{});
      }
      momenta[field].scatter(stencils, count, carried);
    }
  }

  template <int Lanes, int Layers>
  SCREE_INLINE void gather(BinOf<Lanes>& bin, int count, Tile tile,
                           const Patch<Lanes, Layers>* velocities,
                           Lookout<Lanes>& /*lookout*/) const {
    if (!plan.soaks) return;
    Stencils<Lanes> stencils;
    Affine<Lanes> carried;
    stencils.template find<Layers>(bin, tile.corner(), 1 / spacing.cell);
    velocities[0].gather(stencils, count, carried);
    soak(bin, carried);
  }
};

}  // namespace

void transfer(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
              const Law& law, const Bulk& bulk, const Transfer& plan, Outcome* outcome) {
  const PatchWork fields{
      {plan.step > 0 ? grid.velocities().forced.data() : nullptr,
       plan.kept > 0 ? grid.velocities().bare.data() : nullptr},
      {grid.momenta().forced.data(), plan.next_keeps ? grid.momenta().bare.data() : nullptr},
      nullptr,
      Whom::kAwake};
  const Carrying carrying{fields, plan, grid.spacing(), outcome};
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        if constexpr (std::is_same_v<Chosen, Fixed>) {
          for_batches(space, "scree::mpm::hold_fixed", points, grid, pass, FixedWork{carrying});
        } else if constexpr (!std::is_same_v<Chosen, Water>) {
          for_batches(space, "scree::mpm::transfer", points, grid, pass,
                      TransferWork<Chosen>{carrying, chosen, bulk});
        }
      },
      law);
}

}  // namespace scree::mpm

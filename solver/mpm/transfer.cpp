#include "scree/solver/mpm/transfer.hpp"

#include "scree/solver/mpm/patch.hpp"

namespace scree::mpm {
namespace {

// The loops across lanes have no branches, so that they vectorise.

// Takes the grid's velocity, and moves with it.
SCREE_INLINE void move(Bin& bin, const Affine& grid, const Transfer& plan, double per_cell) {
  const Box closed = plan.closed;
  const double travel = plan.travel;
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) {
    const Vec3 velocity = grid.value(lane);
    const Vec3 position = bin.vector(kPosition, lane) + travel * velocity;
    bin.set(kPosition, lane, each_min(each_max(position, closed.low), closed.high));
    bin.set(kVelocity, lane, velocity);
    bin.set(kAffine, lane, per_cell * grid.gradient(lane));
  }
}

// Replaces what the grid held of each point's motion by the kept fraction of what it did not.
SCREE_INLINE void find_kept(const Bin& bin, Affine& bare, double kept, double cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) {
    bare.set(lane, kept * (bin.vector(kVelocity, lane) - bare.value(lane)), 0,
             kept * (cell * bin.matrix(kAffine, lane) - bare.gradient(lane)));
  }
}

SCREE_INLINE void add_kept(Bin& bin, const Affine& kept, double per_cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) {
    bin.set(kVelocity, lane, bin.vector(kVelocity, lane) + kept.value(lane));
    bin.set(kAffine, lane, bin.matrix(kAffine, lane) + per_cell * kept.gradient(lane));
  }
}

template <class MaterialLaw>
SCREE_INLINE void deform(Bin& bin, const MaterialLaw law, double step) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) {
    MaterialState trial = bin.state(lane);
    trial.strain = strain_after(trial.strain, step * bin.matrix(kAffine, lane));
    bin.set(lane, trial);
  }
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) bin.set(lane, law.yield(bin.state(lane), step));
}

// MLS-MPM: the stress acts as one more term of the affine momentum.
SCREE_INLINE void find_momenta(const Bin& bin, const Bulk bulk, double step, double cell,
                               Affine& out) {
  const double push = -4 * step / (bulk.density * cell);
  SCREE_INDEPENDENT
  for (int lane = 0; lane < kLanes; ++lane) {
    const double mass = bin.rows[kMass][lane];
    const Mat3 stress = full(bulk.elasticity.stress(bin.state(lane).strain));
    out.set(lane, mass * bin.vector(kVelocity, lane), mass,
            mass * (cell * bin.matrix(kAffine, lane) + push * stress));
  }
}

struct Watch {
  double speed_squared[kLanes] = {}, outside[kLanes] = {};

  SCREE_INLINE void look(const Bin& bin, const Box allowed) {
    SCREE_INDEPENDENT
    for (int lane = 0; lane < kLanes; ++lane) {
      const double speed = norm_squared(bin.vector(kVelocity, lane));
      speed_squared[lane] = max(speed_squared[lane], speed < kInfinity ? speed : kInfinity);
      outside[lane] +=
          bin.rows[kMass][lane] * allowed.distance_squared(bin.vector(kPosition, lane));
    }
  }
  SCREE_INLINE Outcome outcome() const {
    double top = 0, strayed = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      top = max(top, speed_squared[lane]);
      strayed += outside[lane];
    }
    return {sqrt(top), strayed > 0};
  }
};

template <class MaterialLaw, int Layers>
struct TransferBatch {
  MaterialLaw law;
  Bulk bulk;
  Transfer plan;
  Spacing spacing;
  int first;
  Array<Bin> bins;
  Array<Batch> batches;
  Array<PatchTiles> patches;
  Nodes velocities, momenta;
  Array<Outcome> outcomes;

  SCREE_FUNCTION void operator()(int index) const {
    const Batch batch = batches(first + index);
    const PatchTiles tiles = patches(first + index);
    const double cell = spacing.cell, per_cell = 1 / cell;
    const Box allowed = intersection(spacing.points_of(batch.tile).grown(kDrift * cell), plan.keep);
    const bool gathers = plan.step > 0, keeps = plan.kept > 0;

    Patch<Layers> velocity, bare_velocity, momentum, bare_momentum;
    if (gathers) velocity.load(velocities.forced.data(), tiles);
    if (keeps) bare_velocity.load(velocities.bare.data(), tiles);
    momentum.clear();
    if (plan.next_keeps) bare_momentum.clear();

    Stencils stencils;
    Affine carried, kept;
    Watch watch;
    for (int done = 0; done < batch.count; done += kLanes) {
      Bin& bin = bins(batch.bin_of(done));
      const int count = min(batch.count - done, int{kLanes});
      if (gathers) {
        stencils.find<Layers>(bin, batch.tile.corner(), per_cell);
        velocity.gather(stencils, count, carried);
        if (keeps) {
          bare_velocity.gather(stencils, count, kept);
          find_kept(bin, kept, plan.kept, cell);
        }
        move(bin, carried, plan, per_cell);
        deform(bin, law, plan.step);
        if (keeps) add_kept(bin, kept, per_cell);
      }
      watch.look(bin, allowed);
      stencils.find<Layers>(bin, batch.tile.corner(), per_cell);
      find_momenta(bin, bulk, plan.next_step, cell, carried);
      momentum.scatter(stencils, count, carried);
      if (plan.next_keeps) {
        find_momenta(bin, bulk, 0, cell, carried);
        bare_momentum.scatter(stencils, count, carried);
      }
    }

    momentum.add_to(momenta.forced.data(), tiles);
    if (plan.next_keeps) bare_momentum.add_to(momenta.bare.data(), tiles);
    outcomes(first + index) = watch.outcome();
  }
};

}  // namespace

void transfer(const Space& space, const Points& points, const Grid& grid, std::span<const Law> laws,
              std::span<const Bulk> bulks, const Transfer& plan, const Array<Outcome>& outcomes) {
  for (const Pass& pass : points.passes) {
    const auto launch = [&]<int Layers, class MaterialLaw>(const MaterialLaw& law) {
      for_each(space, "scree::mpm::transfer", pass.count,
               TransferBatch<MaterialLaw, Layers>{law, bulks[pass.material], plan, grid.spacing(),
                                                  pass.first, points.bins, points.batches.device(),
                                                  grid.patches(), grid.velocities(), grid.momenta(),
                                                  outcomes});
    };
    std::visit(
        [&](const auto& law) {
          grid.spacing().planar ? launch.template operator()<1>(law)
                                : launch.template operator()<3>(law);
        },
        laws[pass.material]);
  }
}

}  // namespace scree::mpm

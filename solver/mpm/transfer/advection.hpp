// The part of G2P2G that solids and water share: how points take the grid's motion. The loops over
// lanes have no branches, so that they vectorise.
#pragma once

#include "scree/solver/mpm/transfer/dispatch.hpp"
#include "scree/solver/mpm/transfer/g2p2g.hpp"

namespace scree::mpm {

// Gives each point the grid's velocity and its gradient (APIC), and moves it.
template <int Lanes>
SCREE_INLINE void advect(Bin<Lanes> bin, const AffineField<Lanes>& grid, const TransferPlan& plan,
                         double per_cell) {
  const Box closed = plan.closed;
  const double travel = plan.travel, catch_up = plan.catch_up;
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    const Vec3 velocity = grid.value(lane);
    const Vec3 position =
        bin[lane].vector(kPosition) + travel * velocity + catch_up * bin[lane].vector(kVelocity);
    bin[lane].set(kPosition, each_min(each_max(position, closed.low), closed.high));
    bin[lane].set(kVelocity, velocity);
    bin[lane].set(kAffine, per_cell * grid.gradient(lane));
  }
}

// The FLIP blend (Zhu and Bridson 2005; with the affine part, Fei et al. 2021). `before_forces`
// comes in as the grid's velocity before any force acted. It leaves as the share `flip` of the
// motion that the point has beyond that.
template <int Lanes>
SCREE_INLINE void find_flip_residual(Bin<Lanes> bin, AffineField<Lanes>& before_forces, double flip,
                                     double cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    before_forces.set(lane, flip * (bin[lane].vector(kVelocity) - before_forces.value(lane)), 0,
                      flip * (cell * bin[lane].matrix(kAffine) - before_forces.gradient(lane)));
  }
}

template <int Lanes>
SCREE_INLINE void add_flip_residual(Bin<Lanes> bin, const AffineField<Lanes>& residual,
                                    double per_cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bin[lane].set(kVelocity, bin[lane].vector(kVelocity) + residual.value(lane));
    bin[lane].set(kAffine, bin[lane].matrix(kAffine) + per_cell * residual.gradient(lane));
  }
}

// Follows the top speed in a batch, and whether any of its points has left the allowed box.
template <int Lanes>
struct MotionMonitor {
  double speed_squared[Lanes] = {}, outside[Lanes] = {};

  SCREE_INLINE void observe(Bin<Lanes> bin, const Box allowed) {
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const double speed = norm_squared(bin[lane].vector(kVelocity));
      speed_squared[lane] = max(speed_squared[lane], speed < kInfinity ? speed : kInfinity);
      outside[lane] += bin[lane][kMass] * allowed.distance_squared(bin[lane].vector(kPosition));
    }
  }
};

// Field 0 of its sources and targets is Nodes::with_forces, and field 1 is Nodes::before_forces.
struct G2p2gWork : PatchWork {
  TransferPlan plan;
  GridGeometry spacing;
  TransferStatus* status;

  template <int Lanes>
  using BatchSummary = MotionMonitor<Lanes>;

  // A point outside this box calls for a sort.
  SCREE_INLINE Box allowed(Tile tile) const {
    return intersection(spacing.points_of(tile).grown(kDrift * spacing.cell), plan.keep);
  }

  template <int Lanes, class Once>
  SCREE_INLINE void report(const MotionMonitor<Lanes>& monitor, const Once& once_for_batch) const {
    double top = 0, strayed = 0;
    for (int lane = 0; lane < Lanes; ++lane) {
      top = max(top, monitor.speed_squared[lane]);
      strayed += monitor.outside[lane];
    }
    once_for_batch(
        top, [&](double largest) { Kokkos::atomic_fetch_max(&status->top_speed, sqrt(largest)); });
    if (strayed > 0) Kokkos::atomic_fetch_max(&status->strayed, 1.0);
  }
};

}  // namespace scree::mpm

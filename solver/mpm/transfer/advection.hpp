// What sand and water have in common as they take the grid's motion. The loops across lanes have no
// branches, so that they vectorise.
#pragma once

#include "scree/solver/mpm/transfer/g2p2g.hpp"
#include "scree/solver/mpm/transfer/mapping.hpp"

namespace scree::mpm {

// Takes the grid's velocity, and moves with it.
template <int Lanes>
SCREE_INLINE void advect(BinOf<Lanes>& bin, const AffineField<Lanes>& grid,
                         const TransferPlan& plan, double per_cell) {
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
SCREE_INLINE void find_flip_residual(const BinOf<Lanes>& bin, AffineField<Lanes>& bare, double flip,
                                     double cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bare.set(lane, flip * (bin.vector(kVelocity, lane) - bare.value(lane)), 0,
             flip * (cell * bin.matrix(kAffine, lane) - bare.gradient(lane)));
  }
}

template <int Lanes>
SCREE_INLINE void add_flip_residual(BinOf<Lanes>& bin, const AffineField<Lanes>& flip,
                                    double per_cell) {
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    bin.set(kVelocity, lane, bin.vector(kVelocity, lane) + flip.value(lane));
    bin.set(kAffine, lane, bin.matrix(kAffine, lane) + per_cell * flip.gradient(lane));
  }
}

template <int Lanes>
struct MotionMonitor {
  double speed_squared[Lanes] = {}, outside[Lanes] = {};

  SCREE_INLINE void observe(const BinOf<Lanes>& bin, const Box allowed) {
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
struct G2p2gWork : PatchWork {
  TransferPlan plan;
  GridGeometry spacing;
  TransferStatus* status;

  template <int Lanes>
  using Notes = MotionMonitor<Lanes>;

  template <int Lanes>
  SCREE_INLINE void observe(const BinOf<Lanes>& bin, Tile tile,
                            MotionMonitor<Lanes>& monitor) const {
    monitor.observe(bin,
                    intersection(spacing.points_of(tile).grown(kDrift * spacing.cell), plan.keep));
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

// The kernel that takes nearly all of the time: gather, deform and scatter, in one pass over the
// points.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/points/laws.hpp"

namespace scree::mpm {

struct TransferPlan {
  double dt = 0;      // s, of the velocities on the grid; 0 to scatter without gathering
  double travel = 0;  // s for which the points move: the step, or 0 to hold them in place
  double flip = 0;    // StepLimits::flip_fraction of the step
  double next_dt = 0;
  bool next_uses_flip = false;
  bool has_saturation = false;  // the nodes' scalars are the saturation
  double kept_pressure = 0;     // the share of its own that a point of water keeps
  Vec3 gravity;
  Box closed = kAllSpace;  // no point leaves this
  Box keep = kAllSpace;    // a point outside this calls for a sort
};

// The worst that became of any point.
struct TransferStatus {
  double top_speed = 0;  // infinite if any value is no longer a number
  double strayed = 0;    // 1 if a point has left its patch or `keep`, so that the scatter is void
};

// For one pass of solids: ends the step whose velocities are on the grid, and adds the next step's
// momenta to it. Raises the outcome, which is on the device.
void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const Law& law, const BulkProperties& bulk, const TransferPlan& plan,
           TransferStatus* status);

}  // namespace scree::mpm

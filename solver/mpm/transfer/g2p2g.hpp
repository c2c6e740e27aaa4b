// The fused kernel that takes nearly all of the time (G2P2G, Wang et al. 2020). In one pass over
// the points it ends a step with G2P, updates their stress, and begins the next step with P2G.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

struct TransferPlan {
  double dt = 0;                // s, of the step that ends; 0 for a P2G alone
  double travel = 0;            // s for which the points move: dt, or 0 to hold them in place
  double catch_up = 0;          // s by which their lead grows (see Leapfrog), when the step changes
  double flip = 0;              // the share of FLIP in the blend with APIC
  double next_dt = 0;           // s, of the step that begins
  double stable_dt = 0;         // s, which sets the stiffness of contacts with the terrain
  bool has_p2g = true;          // without it, the solids take only the G2P
  bool has_saturation = false;  // whether the scalars of the nodes hold the saturation
  double kept_pressure = 0;     // the share of its own pressure that a point of water keeps
  Vec3 gravity, next_gravity;   // as felt in those two steps
  Box closed = kAllSpace;       // no point leaves this box
  Box keep = kAllSpace;         // a point outside this box calls for a sort
};

// The worst that became of any point.
struct TransferStatus {
  double top_speed = 0;  // infinite if any speed is no longer a number
  double strayed = 0;    // 1 if a point has left its patch or `keep`, which makes the P2G void
};

// Runs the kernel on one pass of solids. It reads the grid's velocities, adds to its momenta, and
// raises the status, which is on the device.
void g2p2g(const Space& space, const Points& points, const Pass& pass, const Grid& grid,
           const TransferPlan& plan, TransferStatus* status);

}  // namespace scree::mpm

// The water's part of a step. It has its own nodes, on the grid that it shares with the sand.
// Everything that changes them is collective.
#pragma once

#include <optional>

#include "scree/solver/core/timings.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"
#include "scree/solver/mpm/water/correction.hpp"
#include "scree/solver/mpm/water/g2p2g.hpp"
#include "scree/solver/mpm/water/pressure.hpp"

namespace scree::water {

class FluidSolver {
 public:
  FluidSolver(const Space& space, const Scene& scene, Vec3 origin, mpm::Grid& grid,
              const Communicator& ranks, Timings& timings);

  // After the grid is made anew.
  void rebuild(const Partition& partition);

  void clear_momenta();
  void g2p2g(const mpm::Points& points, const mpm::Pass& pass, mpm::TransferPlan plan,
             mpm::TransferStatus* status) const;
  void sum_momenta();

  // The grid holds the sand's velocities, which the boundary has not yet held. They gain their
  // buoyancy over `buoyancy_dt`.
  void find_free_surface(const mpm::Points& points, std::span<const ImmersedBody> bodies,
                         double buoyancy_dt);
  // Sets the bodies' loads, and the velocities of water and sand. Returns a projection's
  // iterations.
  std::optional<int> solve_pressure(std::span<ImmersedBody> bodies, double time, double dt);

  // The grid must reach under a large block that stands in water, although no points do. These are
  // the tiles that it took up in the last step.
  std::vector<mpm::Tile> footprints() const;
  bool lacks_footprints(const Partition& partition) const;

  // On the boundary in the box of each probe, over the last step.
  std::vector<Vec3> boundary_forces();

 private:
  double kept_pressure(double dt) const;
  void list_shares(std::span<const Box> boxes);
  std::vector<dem::Wrench> sum_shares(std::size_t count);
  void find_submerged();
  void load_bodies();

  Space space_;
  const Communicator& ranks_;
  Timings& timings_;
  mpm::Grid& grid_;
  mpm::StepLimits limits_;
  bool has_solids_;
  std::optional<Projection> projection_;

  NodeGraph graph_;
  NodeState fields_;
  mpm::Nodes momenta_;
  Array<PressureCorrection> corrections_, extrapolated_;
  DualArray<ImmersedBody> bodies_;
  DualArray<Nozzle> nozzles_;
  DualArray<Box> probe_boxes_;
  DualArray<TileShare> shares_;
  DualArray<dem::Wrench> sums_;
};

}  // namespace scree::water

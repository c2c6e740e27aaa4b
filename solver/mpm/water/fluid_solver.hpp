// The water's part of a step. Water and solids are two sets of points on one grid, each with nodes
// of its own (Bandara and Soga 2015). Every call that changes the nodes is collective.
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

  // Call this after the grid is rebuilt.
  void rebuild(const Partition& partition);

  void clear_momenta();
  void g2p2g(const mpm::Points& points, const mpm::Pass& pass, mpm::TransferPlan plan,
             mpm::TransferStatus* status) const;
  void sum_momenta();

  // The grid must hold the solids' velocities, before any boundary condition. They gain their
  // buoyancy over `buoyancy_dt`.
  void find_free_surface(const mpm::Points& points, std::span<const ImmersedBody> bodies,
                         double buoyancy_dt);
  // Sets the bodies' loads, and the velocities of the water and the solids. Returns the iterations,
  // if there was a projection.
  std::optional<int> solve_pressure(std::span<ImmersedBody> bodies, double time, double dt);

  // The grid must reach under a large block that stands in water, although no points do. These are
  // the tiles that it took up in the last step.
  std::vector<mpm::Tile> footprints() const;
  bool lacks_footprints(const Partition& partition) const;

  // The force on the boundary in each probe's box, over the last step.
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

// The water's part of a step. Water and solids are two sets of points on one grid, each with nodes
// of its own (Bandara and Soga 2015). Every call that changes the nodes is collective.
#pragma once

#include "scree/solver/core/timings.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"
#include "scree/solver/mpm/transfer/g2p2g.hpp"
#include "scree/solver/mpm/water/energy_limiter.hpp"
#include "scree/solver/mpm/water/node_sums.hpp"
#include "scree/solver/mpm/water/pressure_solver.hpp"

namespace scree::water {

// From `low` to `high`, both included.
struct TileRange {
  mpm::Tile low, high;
};

// A block's surface beside a node that has a pressure, as in NodeState::block_surface.
struct BlockFace {
  int row, body;
  dem::Wrench surface;
};

class FluidSolver {
 public:
  FluidSolver(const Space& space, const Scene& scene, const World& world,
              const mpm::Inflows& inflows, mpm::Grid& grid, const Communicator& ranks,
              Timings& timings);

  bool has_solids() const { return has_solids_; }

  // Call this after the grid is rebuilt.
  void rebuild(const Partition& partition);

  void clear_momenta();
  // As mpm::g2p2g, for a pass of water. The scalar of the velocities with forces is the pressure to
  // add to what a point keeps, and that of those before forces is
  // PressureCorrection::concentration.
  void g2p2g(const mpm::Points& points, const mpm::Pass& pass, mpm::TransferPlan plan,
             mpm::TransferStatus* status) const;
  void sum_momenta();
  // Call this after each step's G2P. It returns whether it has changed the points' velocities.
  bool limit_energy(const mpm::Points& points) {
    return limiter_.end_step(space_, ranks_, points, fields_);
  }

  // The grid must hold the solids' velocities, before any boundary condition. They gain their
  // buoyancy over `buoyancy_dt`.
  void find_free_surface(const mpm::Points& points, const ImmersedBodies& bodies,
                         double buoyancy_dt);
  // Sets those bodies' loads, and the velocities of the water and the solids. Returns the
  // cost, if there was a projection.
  std::optional<SolveCost> solve_pressure(double time, double dt);

  // The grid must reach under a large block that stands in water, although no points do. These are
  // the tiles that the rank's own blocks took up in the last step.
  std::vector<mpm::Tile> footprints() const;
  bool lacks_footprints(const Partition& partition);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  // Once after the solve: the force in N that each node has put on the boundary.
  Array<Vec3> boundary_forces();
  const NodeState& nodes() const { return fields_; }

  // The stages of those calls, in their order. They are public because nvcc allows no kernel in a
  // private function.
  void find_submerged();
  void find_fluxes();
  void load_bodies();
  void ventilate();
  SolveCost project();
  PressureMatrix assemble();
  void list_block_faces();
  void add_block_terms(const double* pressures, double* outflows);
  void take_solution(const double* changes);
  void compress();
  void correct_velocities();
  void add_viscous_loads();

 private:
  // The share of its own pressure that a point keeps.
  double kept_pressure(double dt) const;
  void p2g_skeleton(const mpm::Points& points);

  Space space_;
  const Communicator& ranks_;
  Timings& timings_;
  mpm::Grid& grid_;
  TerrainView terrain_;
  mpm::StepLimits limits_;
  bool has_grains_, has_solids_;

  NodeGraph graph_;
  TerrainCuts cuts_;
  EnergyLimiter limiter_;
  NodeState fields_;
  mpm::Nodes momenta_;
  Array<PressureCorrection> corrections_, extrapolated_;
  DualArray<Nozzle> nozzles_;
  std::vector<const mpm::Inlet*> inlets_;  // of each
  NodeSums body_sums_;
  Collection<TileRange> found_footprints_;
  std::vector<TileRange> footprints_;
  DualArray<TileRange> wanted_footprints_;
  bool any_meets_air_ = false, any_has_footprint_ = false;  // on any rank

  std::optional<PressureSolver> solver_;  // only for a projection
  Collection<NodeName> row_names_;
  Array<MatrixRow> rows_;
  Array<double> residuals_;
  Collection<RemoteEntry> remote_entries_;
  Collection<BlockFace> faces_;
  Array<int> face_starts_;  // of each overlap
};

}  // namespace scree::water

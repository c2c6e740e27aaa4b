// The water's part of a step. It has its own nodes, on the grid that it shares with the sand.
// Everything that changes them is collective.
#pragma once

#include <optional>

#include "scree/solver/core/timings.hpp"
#include "scree/solver/mpm/water/effects.hpp"
#include "scree/solver/mpm/water/pressure.hpp"
#include "scree/solver/mpm/water/transfer.hpp"

namespace scree::water {

class Flow {
 public:
  Flow(const Space& space, const Scene& scene, Vec3 origin, mpm::Grid& grid, double cell_volume,
       const Ranks& ranks, Timings& timings);

  // After the grid is made anew.
  void cover(const Partition& partition);

  void clear_momenta();
  void transfer(const mpm::Points& points, const mpm::Pass& pass, mpm::Transfer plan,
                mpm::Outcome* outcome) const;
  void sum_momenta();

  // The grid holds the sand's velocities, which the boundary has not yet held. They gain their
  // buoyancy over `lift_time`.
  void survey(const mpm::Points& points, std::span<const mpm::Bulk> bulks,
              std::span<const Body> bodies, double lift_time);
  // Sets the bodies' loads, and the velocities of water and sand. Returns a projection's
  // iterations.
  std::optional<int> press(std::span<Body> bodies, double time, double step);

  // The grid must reach under a large block that stands in water, although no points do. These are
  // the tiles that it took up in the last step.
  std::vector<mpm::Tile> footprints() const;
  bool lacks_footprints(const Partition& partition) const;

  // On the boundary in the box of each probe, over the last step.
  std::vector<Vec3> thrusts();

 private:
  double kept_pressure(double step) const;
  void list_shares(std::span<const Box> boxes);
  std::vector<rigid::Wrench> sum_shares(std::size_t count);
  void find_footings();
  void load_bodies();

  Space space_;
  const Ranks& ranks_;
  Timings& timings_;
  mpm::Grid& grid_;
  mpm::StepLimits limits_;
  bool has_sand_;
  std::optional<Projection> projection_;

  Links links_;
  Fields fields_;
  mpm::Nodes momenta_;
  Array<Effect> effects_, spread_effects_;
  Mirrored<Body> bodies_;
  Mirrored<Nozzle> nozzles_;
  Mirrored<Box> probe_boxes_;
  Mirrored<Share> shares_;
  Mirrored<rigid::Wrench> sums_;
};

}  // namespace scree::water

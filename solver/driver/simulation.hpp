// A scene in motion.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scree/solver/core/backend.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/events.hpp"
#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/core/timings.hpp"
#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::grains {
class Assembly;
}

namespace scree {

// What a scene will need, found without making its points.
struct Forecast {
  double points = 0;        // an estimate where terrain or other fills cut a fill
  double point_bytes = 0;   // for points and grid, divided among the ranks
  double shared_bytes = 0;  // for meshes and blocks, on every rank
  double node_bytes = 0;    // for a raster, on every node
  double block_step = 0;    // s; 0 without blocks
  double point_step = 0;    // s, while the points are slow; 0 without points
  double grains = 0;        // an estimate
  double grain_bytes = 0;   // divided among the ranks
  double grain_step = 0;    // s; 0 without grains
};

// The terrain and what stands on it, made ready for any number of runs. Needs Kokkos, but no other
// rank.
class World;
std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn);

// Throws bad input for a scene that cannot run, as the Simulation would. The messages name the key
// but not the case file.
Forecast forecast(const Scene& scene, const World& world, const Warn& warn);

// An Error is thrown on all ranks alike. Steps do not depend on what is read between them.
class Simulation {
 public:
  // Collective. The ranks must outlive the simulation; the scene need not. With saved state, which
  // must be of the same scene but for its duration, it goes on from there, on any number of ranks.
  Simulation(const Scene& scene, std::shared_ptr<const World> world,
             std::span<const BlockRelease> blocks, const Communicator& ranks, const Warn& warn,
             const SavedState* saved = nullptr);
  Simulation(const Scene& scene, const Communicator& ranks, const Warn& warn)
      : Simulation(scene, make_world(scene, warn), scene.blocks, ranks, warn) {}
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Collective. After a numerical failure the state can still be read.
  void step();
  // False after a failure that has left a step half done. A run cannot go on from there.
  bool is_consistent() const;
  // The duration is over, or everything is at rest and the scene stops at rest.
  bool finished() const;
  // Collective. Removes the points that have just exited, and ends the blocks' passages. This
  // changes the rounding of any later step, so it is for the end, after the last snapshot.
  void conclude();
  // Collective. Take the events first: they are not saved.
  Snapshot snapshot() const;
  // Collective. All since the last call, by block and then in order.
  std::vector<Event> take_events();

  double time() const;
  double last_dt() const;  // s; 0 before the first
  std::int64_t steps() const;

  // Collective. All the blocks, sorted by id, the broken ones too.
  std::vector<BlockRecord> blocks() const;
  PointStats points() const;
  // Collective. Empty unless the blocks are a crowd.
  CrowdStats crowd() const;
  // Collective.
  Totals totals() const;
  // Collective. The numbers of one probe after another.
  std::vector<double> probes() const;

  // Null without any.
  const grains::Assembly* grains() const;

  // Where layers have woken and settled again. The same on all ranks.
  std::vector<SoilRecord> soil() const;

  // This rank's points, in an order that holds until the next step.
  std::int64_t local_point_count() const;
  std::vector<double> local_points(const PointColumn& column) const;
  // Collective. This rank's share of the grid's nodes that have mass.
  std::vector<NodeRecord> local_nodes() const;

  // The caller may time its own phases here too.
  Timings& timings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scree

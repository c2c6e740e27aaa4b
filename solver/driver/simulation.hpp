// A scene in motion: one clock, and the list of modules that it steps.
#pragma once

#include "scree/solver/core/backend.hpp"
#include "scree/solver/core/module.hpp"
#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree {

// Builds the terrain and what stands on it, for any number of runs. It needs Kokkos, but no other
// rank.
std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn,
                                        const Communicator* ranks = nullptr);

// Makes the general checks and those of each module. It throws bad input that names the key.
void check_scene(const Scene& scene, std::span<const BlockRelease> blocks);

// One for each module that the scene needs. It throws bad input for a scene that cannot run, as the
// Simulation would. The messages name the key but not the case file.
std::vector<Forecast> forecast(const Scene& scene, const World& world, const Warn& warn);

// An Error is thrown on all ranks alike. Steps do not depend on what is read between them.
class Simulation {
 public:
  // Collective. The scene and the ranks must outlive the simulation. Given a saved state, it goes
  // on from there on any number of ranks. That must be of the same scene, but for its duration.
  Simulation(const Scene& scene, std::shared_ptr<const World> world,
             std::span<const BlockRelease> blocks, const Communicator& ranks, const Warn& warn,
             const SavedState* saved = nullptr, std::int64_t run = 0);
  Simulation(const Scene& scene, const Communicator& ranks, const Warn& warn)
      : Simulation(scene, make_world(scene, warn), scene.blocks, ranks, warn) {}
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // These are not collective.

  const World& world() const { return *world_; }
  double time() const { return clock_.time(); }
  double last_dt() const { return last_dt_; }  // s; 0 before the first step
  std::int64_t steps() const { return steps_; }
  std::int64_t point_steps() const;
  // The duration is over, or everything is at rest and the scene stops at rest.
  bool finished() const;
  // False after a failure that has left a step half done. A run cannot go on from there.
  bool is_consistent() const { return !is_mid_step_; }
  // The channels of the modules that the scene has.
  std::vector<Channel> channels() const;
  // The solver of this type behind a module, or null.
  template <class Solver>
  Solver* find() const {
    return find_solver<Solver>(modules_);
  }
  // The caller may time its own phases here too.
  Timings& timings() const { return timings_; }

  // The rest are collective.

  // After a numerical failure the state can still be read.
  void step();
  // Removes the points that have just exited, and ends the blocks' passages. This changes the
  // rounding of any later step, so it is for the end, after the last snapshot.
  void conclude();
  // Take the events first, since they are not saved.
  Snapshot snapshot() const;
  // All since the last call, by block and then in the order of time.
  std::vector<Event> take_events();

  // All the blocks by id, the broken ones too.
  std::vector<BlockRecord> blocks() const;
  // On the first rank.
  FlowRecord flow() const;
  Totals totals() const;
  // The columns of one probe after another.
  std::vector<double> probes() const;
  std::vector<SummaryItem> summary() const;
  // As "2 blocks, 8000 points".
  std::string count_text() const;

  // This rank's rows of a channel's state, in an order that holds until the next step. A name that
  // the scene does not have is bad input.
  std::vector<FieldArray> fields(std::string_view channel) const;
  FieldArray field(std::string_view channel, std::string_view name) const;
  // Replaces those rows, and wakes what has changed. After bad input the state is as it was.
  void set_field(std::string_view channel, std::string_view name, std::span<const double> values);

  static void serialize(auto& self, const auto& visit) {
    visit("last_step", self.last_dt_);
    visit("steps", self.steps_);
  }

 private:
  void restore(const SavedState& saved);

  const Scene& scene_;
  std::shared_ptr<const World> world_;
  const Communicator& ranks_;
  mutable Timings timings_;
  Clock clock_;
  std::vector<std::unique_ptr<Module>> modules_;
  double last_dt_ = 0;
  std::int64_t steps_ = 0;
  bool is_mid_step_ = false;
};

}  // namespace scree

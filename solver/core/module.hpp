// The interface between the driver and a solver for one kind of matter.
//
// solver/driver/modules.cpp lists the modules. The driver, the checkpoints, the results and the
// memory forecast walk that list, and know nothing else about them.
#pragma once

#include <any>
#include <variant>

#include "scree/solver/core/clock.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/events.hpp"
#include "scree/solver/core/fields.hpp"
#include "scree/solver/core/flow_record.hpp"
#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/core/timings.hpp"

namespace scree {

class Communicator;
class World;
struct Scene;

// All in s.
struct TimeStep {
  double start, end, dt;
  double next_dt;  // if no module changes its request
};

// A number for summary.json, under a path such as "/points/exited".
struct SummaryItem {
  std::string path;
  std::variant<std::int64_t, double> value;
};

// The driver calls each function on all modules in the order of the list. Every call is collective
// unless it says otherwise, and an Error is thrown on all ranks alike.
class Module {
 public:
  virtual ~Module() = default;

  // A pointer to the solver behind the module, by which a later module finds it and couples to it.
  virtual std::any solver() = 0;

  // One of the first two is called once all modules exist.
  virtual void start() {}
  virtual void restore(const SavedState& saved, double last_dt) = 0;
  virtual void save(Snapshot& snapshot) = 0;

  // A step begins here. Returns a request that suits this module and the earlier ones.
  virtual StepRequest stable_step(const StepRequest& earlier) = 0;
  // The stages of the step. The first two must change nothing that is saved, so that a run which
  // fails there still leaves a checkpoint to go on from. The points put their loads on the rigid
  // bodies, which therefore move after them. The bodies may subcycle: their three stages then run
  // once for each substep.
  virtual void begin_step(const TimeStep& /*step*/) {}
  virtual void solve_step(const TimeStep& /*step*/) {}
  virtual void advance_particles(const TimeStep& /*step*/) {}
  virtual void load_bodies(const TimeStep& /*substep*/) {}
  virtual void advance_bodies(const TimeStep& /*substep*/) {}
  virtual void end_substep(const TimeStep& /*substep*/) {}
  virtual void end_step(const TimeStep& /*step*/) {}

  // Not collective, but the same on all ranks.
  virtual bool at_rest() const = 0;
  // A field of some module has been set between steps, so what sleeps may have to wake.
  virtual void state_changed() {}
  // After the last step and the last checkpoint.
  virtual void conclude() {}

  // Not collective itself.
  virtual std::vector<Channel> channels() = 0;
  // Potential energy and angular momentum are about the world's origin.
  virtual void add_totals(Totals& totals) = 0;
  // Adds its matter's share to the row of all probes. first_columns() tells each one's place.
  virtual void add_probes(std::vector<double>& /*row*/) {}
  virtual void add_summary(std::vector<SummaryItem>& items) = 0;
  // How much it holds, as "8000 points", or nothing.
  virtual std::string count_text() = 0;
  // Not collective. The work on material points so far, by which the speed of a run is measured.
  virtual std::int64_t point_steps() const { return 0; }
  // For the hazard results: its rigid bodies, and what they have met since the last call.
  virtual void add_bodies(std::vector<BlockRecord>& /*records*/) {}
  virtual void take_events(std::vector<Event>& /*events*/) {}
  // Likewise, what its matter has done on the map as a flow. Only the first rank gets it.
  virtual void add_flow(FlowRecord& /*flow*/) {}
};

// What a module is made from. All but the releases and `warn` outlive it.
struct ModuleContext {
  const Scene& scene;
  const World& world;
  std::span<const BlockRelease> releases;  // the blocks of this run
  const Communicator& ranks;
  const Clock& clock;
  Timings& timings;
  const Warn& warn;
  const std::vector<std::unique_ptr<Module>>& earlier;
  bool is_coupled;   // the scene needs more than one module
  std::int64_t run;  // of an ensemble
};

// The solver of this type behind one of the modules, or null.
template <class Solver>
Solver* find_solver(const std::vector<std::unique_ptr<Module>>& modules) {
  for (const auto& each : modules) {
    const std::any solver = each->solver();
    if (const auto* found = std::any_cast<Solver*>(&solver)) return *found;
  }
  return nullptr;
}

// What a module will need, estimated without making its particles. The modules' coefficients are
// fitted to measured peaks, and tests/system/memory_test.cpp holds them against those.
struct Forecast {
  std::string noun;    // for one of its items, as "point"
  std::string amount;  // as "about 8000", if the case does not list them
  double count = 0;
  double dt = 0;            // s, while it is slow; 0 with nothing to step
  bool is_divided = false;  // several ranks gain from sharing one run
  std::string advice;       // how the user can lower its memory

  // In bytes.
  double replicated = 0;  // on every rank
  double divided = 0;     // among the ranks that share a run
  double held = 0;        // on every rank, of which the scene holds a copy already
  double reserved = 0;    // address space on every rank that is never used
  // On the first rank, and only while that is written.
  double for_checkpoint = 0, for_results = 0, for_frames = 0;
};

// What is known of a module before it is made. Only `check` may be null.
struct ModuleType {
  bool (*is_needed)(const Scene& scene);
  // Throws bad input that names the key, for a scene that it cannot run.
  void (*check)(const Scene& scene, std::span<const BlockRelease> releases);
  Forecast (*forecast)(const Scene& scene, const World& world, const Warn& warn);
  std::unique_ptr<Module> (*make)(const ModuleContext& context);
  // Its channels with all their arrays and no points, for a scene that does not need it.
  std::vector<Channel> (*empty_channels)(const Scene& scene);
};

}  // namespace scree

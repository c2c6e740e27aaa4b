// Reads a case's files, builds its scene and checks it. `run` and `check` both begin with this.
#pragma once

#include "scree/io/case/load_land.hpp"
#include "scree/solver/driver/ensemble/release_sampler.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::api {

struct PreparedCase {
  io::Case input;
  io::LoadedCase loaded;  // with the blocks of the run that is shown
  std::shared_ptr<const World> world;
  std::unique_ptr<ReleaseSampler> release_sampler;
  std::vector<Forecast> forecasts;

  // Whether several ranks gain from sharing one run.
  bool divides_a_run() const { return std::ranges::any_of(forecasts, &Forecast::is_divided); }

  // These add the case file's name, which the solver's messages lack, and a full stop.
  std::string named(const std::string& message) const;
  Error named(const Error& error) const { return {error.failure(), named(error.what())}; }
  Warn named(const Warn& warn) const;
};

// Collective. It is called once the files are read, before any block is cut or settled, and returns
// the checkpoint of a restart or null.
using AfterReading = std::function<const SavedState*(io::Case&, io::LoadedCase&)>;

// Collective. Reads the case's files, and makes the solver's checks. Needs Kokkos.
std::unique_ptr<const PreparedCase> prepare_case(io::Case input, const Warn& warn,
                                                 const Communicator& ranks,
                                                 const AfterReading& after_reading = {});
// Reads the case too, which must have no stages.
std::unique_ptr<const PreparedCase> prepare_case(const std::filesystem::path& case_file,
                                                 std::span<const std::string> settings,
                                                 const Warn& warn, const Communicator& ranks);

// The same for a case with stages.
struct PreparedLand {
  io::Case input;
  io::LoadedLand land;
  std::vector<io::LoadedStage> stages;
  double memory;  // bytes that a rank may take
};

// Collective. Reads every file that any stage needs.
PreparedLand prepare_land(io::Case input, const Warn& warn, const Communicator& ranks);

// Collective. How many ranks share a run. A case that does not fit is bad input.
int choose_team_size(const PreparedCase& prepared, const Communicator& ranks, const Warn& warn);

// The ranks that this machine has room for: one for each core, or one in all with a GPU backend.
int most_useful_ranks();
// How many of this machine's cores the case gains from. Reads none of the case's files.
int useful_ranks(const io::Case& input);

}  // namespace scree::api

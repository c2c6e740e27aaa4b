// Runs ParaView scripts on a simulation while it goes on. ParaView itself is in a plug-in, which
// only a case with scripts loads.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scree/io/case/case.hpp"
#include "scree/io/write/script_files.hpp"
#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

namespace insitu {
class Adaptor;
struct Mesh;
struct ScriptFailure;
}  // namespace insitu

// Bad input unless the scripts can be read and the plug-in found. Loads nothing, and needs no MPI.
void check_catalyst(const CatalystSettings& settings);

// Construction, show(), finish() and destruction are collective, and throw on all ranks alike.
// Without scripts they do nothing. ParaView can be started only once in a process.
class Catalyst {
 public:
  // Writes nothing. Bad input for a script that could not run, as far as can be told without
  // running it. The ranks must outlive this.
  Catalyst(const CatalystSettings& settings, const std::filesystem::path& results_folder,
           const MpiCommunicator& ranks, Warn warn);
  ~Catalyst();
  Catalyst(const Catalyst&) = delete;
  Catalyst& operator=(const Catalyst&) = delete;

  // Runs the scripts on the present state, in RESULTS/catalyst/. `call` is their time step: it
  // counts from 0, and goes on counting after a restart. A script that fails is warned of once.
  void show(const Scene& scene, const Simulation& simulation, std::int64_t call);
  // A land between falls has no time, so that is the call's number too.
  void show_terrain(const FieldSet& terrain, std::int64_t call);
  // Sets the number that is added to the calls of show(), for a run that follows others.
  void count_from(std::int64_t first_call) { first_call_ = first_call; }
  std::int64_t next_call() const { return next_call_; }
  // Lets the scripts end now and not in the destructor, so that failures() is complete.
  void finish();

  // The warnings so far, alike on all ranks.
  std::vector<std::string> failures() const { return failures_; }

 private:
  void run(std::int64_t call, double time,
           const std::function<insitu::Mesh(const std::string&)>& mesh);
  void report(const std::vector<insitu::ScriptFailure>& failures, const std::string& when);

  Paths scripts_;
  std::filesystem::path folder_;
  const MpiCommunicator& ranks_;
  Warn warn_;
  std::unique_ptr<insitu::Adaptor> adaptor_;
  std::optional<ScriptFiles> files_;  // on the first rank
  std::int64_t first_call_ = 0, next_call_ = 0;
  bool shown_ = false;
  std::set<std::size_t> gone_wrong_;  // scripts
  std::vector<std::string> failures_;
};

}  // namespace scree::io

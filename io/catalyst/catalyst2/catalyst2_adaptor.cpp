// The adaptor for the Catalyst 2 API. libcatalyst loads an implementation, which runs the scripts.
#include <catalyst.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <stdexcept>

#include "scree/io/catalyst/catalyst2/blueprint.hpp"

namespace scree::io::insitu {
namespace {

using conduit_cpp::Node;

// Left to itself, libcatalyst would take its stub, and no script would run.
std::string implementation_name() {
  const char* chosen = std::getenv("CATALYST_IMPLEMENTATION_NAME");
  return chosen != nullptr && *chosen != '\0' ? chosen : "paraview";
}

std::string about_implementation(const std::string& trouble) {
  return "Catalyst's implementation \"" + implementation_name() + "\" " + trouble;
}

std::string with_status(const std::string& trouble, catalyst_status status) {
  return about_implementation(trouble + " (status " + std::to_string(status) + ")");
}

bool has_capability(const std::string& wanted) {
  Node about;
  if (catalyst_about(c_node(&about)) != catalyst_status_ok) return false;
  const Node capabilities = about["catalyst/capabilities"];
  for (conduit_index_t i = 0; i < capabilities.number_of_children(); ++i) {
    if (capabilities.child(i).as_string() == wanted) return true;
  }
  return false;
}

// Both of these would take the scripts and drop them. Of other implementations nothing is known.
void require_running_scripts() {
  const std::string name = implementation_name();
  if (name == "stub" && std::getenv("CATALYST_DATA_DUMP_DIRECTORY") == nullptr) {
    throw std::runtime_error(
        about_implementation("cannot run catalyst.scripts. Name another in "
                             "CATALYST_IMPLEMENTATION_NAME, or have it save the channels with "
                             "CATALYST_DATA_DUMP_DIRECTORY."));
  }
  if (name == "paraview" && !has_capability("python")) {
    throw std::runtime_error(about_implementation(
        "cannot run catalyst.scripts, as it has no Python. Use a ParaView that has."));
  }
}

bool is_legacy_script(const std::filesystem::path& script) {
  std::ifstream file(script);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("def DoCoProcessing")) return true;
  }
  return false;
}

class Catalyst2Adaptor final : public Adaptor {
 public:
  Catalyst2Adaptor() {
    if (started_once) {
      throw std::runtime_error(
          "Catalyst cannot start twice in one process. Give Catalyst scripts to one run only.");
    }
  }

  ~Catalyst2Adaptor() override {
    if (is_running_) finalize();
    if (communicator_ != MPI_COMM_NULL) MPI_Comm_free(&communicator_);
  }

  void add(const std::filesystem::path& script) override {
    if (is_legacy_script(script)) {
      throw std::runtime_error(
          script.string() +
          ": Catalyst 2 cannot run this entry of catalyst.scripts, which is of ParaView 5.8 or "
          "earlier. Export it again from a later ParaView, with File > Save Catalyst State.");
    }
    scripts_.push_back(script);
  }

  void start(MPI_Comm communicator, std::span<const std::string> channels) override {
    started_once = true;
    channels_.assign(channels.begin(), channels.end());
    // A copy, so that the implementation's messages cannot be mistaken for the solver's.
    MPI_Comm_dup(communicator, &communicator_);
    Node settings;
    settings["catalyst_load/implementation"].set(implementation_name());
    settings["catalyst/mpi_comm"].set_int64(MPI_Comm_c2f(communicator_));
    for (std::size_t i = 0; i < scripts_.size(); ++i)
      settings["catalyst/scripts/script" + std::to_string(i)]["filename"].set(scripts_[i].string());

    const catalyst_status status = catalyst_initialize(c_node(&settings));
    if (status == catalyst_status_error_not_found) {
      throw std::runtime_error(about_implementation(
          "cannot be loaded, and catalyst.scripts needs it. Set CATALYST_IMPLEMENTATION_PATHS to "
          "the folder of libcatalyst-" +
          implementation_name() + ".so."));
    }
    if (status != catalyst_status_ok) {
      throw std::runtime_error(with_status("has not started", status) +
                               ". Set CATALYST_DEBUG=1 to see why.");
    }
    is_running_ = true;
    require_running_scripts();
  }

  // The API does not tell which channels a script uses, so all are made.
  std::vector<ScriptFailure> execute(std::int64_t step, double time,
                                     const MeshSource& mesh) override {
    Node& call = call_.emplace();
    meshes_.clear();
    for (const std::string& channel : channels_) meshes_.push_back(mesh(channel));

    int rank = 0;
    MPI_Comm_rank(communicator_, &rank);
    call["catalyst/state/timestep"].set_int64(step);
    call["catalyst/state/time"].set_float64(time);
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      Node channel = call["catalyst/channels/" + channels_[i]], data = channel["data"];
      channel["type"].set("mesh");
      lend_as_blueprint(meshes_[i], data);
      data["state/domain_id"].set_int32(rank);
      data["state/fields/TimeValue"].set_float64(time);
    }
    return failures_of(catalyst_execute(c_node(&call)));
  }

  std::vector<ScriptFailure> finish() override { return failures_of(finalize()); }

 private:
  catalyst_status finalize() {
    is_running_ = false;
    const Node nothing;
    return catalyst_finalize(c_node(&nothing));
  }

  // One status stands for all the scripts.
  std::vector<ScriptFailure> failures_of(catalyst_status status) const {
    const std::string message = status == catalyst_status_ok ? "" : with_status("failed", status);
    return std::vector(scripts_.size(), ScriptFailure{.message = message});
  }

  static inline bool started_once = false;

  std::vector<std::filesystem::path> scripts_;
  std::vector<std::string> channels_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  bool is_running_ = false;
  // ParaView keeps pointers to the last call's data, which a script may read as it ends.
  std::vector<Mesh> meshes_;
  std::optional<Node> call_;
};

}  // namespace
}  // namespace scree::io::insitu

extern "C" [[gnu::visibility("default")]] scree::io::insitu::Adaptor* scree_make_adaptor_2() {
  return new scree::io::insitu::Catalyst2Adaptor;
}

// An implementation of Catalyst 2 that writes what each rank is given to STEP_RANK.json.
#include <catalyst_impl.h>
#include <catalyst_stub.h>
#include <mpi.h>

#include <catalyst_conduit_blueprint.hpp>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

namespace {

using conduit_cpp::Node;
using nlohmann::json;

int rank = 0;
json settings;

Node view_of(const conduit_node* node) {
  return conduit_cpp::cpp_node(const_cast<conduit_node*>(node));
}

// An array of numbers becomes its `values`, and whether it is `external` to Conduit.
json described(const Node& node) {
  const conduit_cpp::DataType type = node.dtype();
  if (type.is_string()) return node.as_string();
  json found = json::object();
  if (!type.is_number()) {
    for (conduit_index_t i = 0; i < node.number_of_children(); ++i)
      found[node.child(i).name()] = described(node.child(i));
    return found;
  }
  json values = json::array();
  for (conduit_index_t i = 0; i < type.number_of_elements(); ++i) {
    const void* value = node.element_ptr(i);
    if (type.is_float64()) {
      values.push_back(*static_cast<const double*>(value));
    } else if (type.is_int64()) {
      values.push_back(*static_cast<const std::int64_t*>(value));
    } else {
      values.push_back(*static_cast<const std::int32_t*>(value));
    }
  }
  return {{"values", values}, {"external", conduit_node_is_data_external(c_node(&node)) != 0}};
}

catalyst_status initialize(const conduit_node* given) {
  const Node node = view_of(given);
  MPI_Comm_rank(MPI_Comm_f2c(node["catalyst/mpi_comm"].to_int()), &rank);
  settings = described(node["catalyst"]);
  return catalyst_status_ok;
}

catalyst_status execute(const conduit_node* given) {
  const Node call = view_of(given)["catalyst"], channels = call["channels"];
  json seen = described(call);
  seen["settings"] = settings;
  for (conduit_index_t i = 0; i < channels.number_of_children(); ++i) {
    const Node channel = channels.child(i);
    Node reasons;
    seen["channels"][channel.name()]["is_valid"] =
        conduit_cpp::Blueprint::verify("mesh", channel["data"], reasons) != 0;
  }
  std::ofstream(std::to_string(call["state/timestep"].to_int64()) + "_" + std::to_string(rank) +
                ".json")
      << seen;
  const bool fails = std::getenv("WITNESS_FAILS") != nullptr && rank == 1;
  return fails ? catalyst_status_error_incomplete : catalyst_status_ok;
}

catalyst_status finalize(const conduit_node* /*given*/) {
  std::ofstream("finalized_" + std::to_string(rank), std::ios::app) << "once";
  return catalyst_status_ok;
}

}  // namespace

extern "C" const catalyst_impl catalyst_api_impl{.version = 1,
                                                 .initialize = initialize,
                                                 .execute = execute,
                                                 .finalize = finalize,
                                                 .about = catalyst_stub_about,
                                                 .results = catalyst_stub_results};

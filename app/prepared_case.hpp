// What `run` and `check` both do before anything is allocated.
#pragma once

#include "scree/io/case/case.hpp"
#include "scree/solver/simulation.hpp"

namespace scree::app {

struct PreparedCase {
  io::Case input;
  Scene scene;
  Forecast needs;

  // The solver's messages name keys, but not the case file. A further sentence may follow these.
  std::string named(const std::string& message) const;
  Error named(const Error& error) const { return {error.failure(), named(error.what())}; }
  Warn named(const Warn& warn) const;
};

// Reads the case and its files, and makes the solver's checks. Needs Kokkos, but no other rank.
PreparedCase prepare_case(const std::filesystem::path& case_file,
                          std::span<const std::string> settings, const Warn& warn);

// Says why, if the case does not fit into this node's memory.
std::optional<std::string> memory_shortage(const PreparedCase& prepared, const Ranks& ranks);

// How many of this machine's cores the case gains from. Reads none of the case's files.
int useful_ranks(const io::Case& input);

}  // namespace scree::app

// All that a report shows, for postproc/python to draw.
#pragma once

#include <filesystem>
#include <string>

#include "scree/solver/core/errors.hpp"

namespace scree::report {

// Of the results in a folder; bad input if it holds none, or damaged ones. A file that is missing
// is left out, which both `warn` and the page are told. It needs Kokkos.
std::string numbers_json(const std::filesystem::path& results, const Warn& warn);

}  // namespace scree::report

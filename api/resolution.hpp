// What in a case has too few of the grid's cells.
#pragma once

#include "scree/api/prepared_case.hpp"

namespace scree::api {

// Sentences on each table of blocks, fill and layer that is too thin, with the cell that would do.
// They are no warnings, since a coarse cell is a fair choice for a first look.
std::vector<std::string> resolution_notes(const PreparedCase& prepared);

}  // namespace scree::api

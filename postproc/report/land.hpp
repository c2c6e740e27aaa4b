// The results of a case with stages.
#pragma once

#include "scree/postproc/report/folder.hpp"

namespace scree::report {

// One of maps/, from its south-west corner, in metres. It has no cells if the file is missing.
Field land_map(const Folder& folder, const std::string& name);

// The rows of volumes.csv.
Json volume_rows(const Folder& folder);

// Adds the maps, the ledger and the falls.
void add_land_numbers(const Folder& folder, Json& numbers);

}  // namespace scree::report

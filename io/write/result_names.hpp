#pragma once

#include "scree/io/case/case.hpp"

namespace scree::io {

// What a run of the case may write into its folder, as patterns for OwnFiles::check. A file that
// this lacks is safe too, but ends the run only when its turn comes.
std::vector<std::string> result_names(const Case& input, bool has_maps);

}  // namespace scree::io

// Scree's files in a folder that has no record: one of version 0.1.0, or a copy that lacks it.
#pragma once

#include "scree/io/write/own_files.hpp"

namespace scree::io {

// A file counts if the folder holds results of its kind, and it has both the name and the start of
// one of those. Any doubt leaves it to the user.
std::map<std::string, Writer> unrecorded_files(const std::filesystem::path& folder);

}  // namespace scree::io

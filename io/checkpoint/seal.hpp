// A checksum of a whole file, in a line after its end. HDF5 can crash on a file whose structure is
// damaged, so it never sees one whose seal is broken.
#pragma once

#include <filesystem>

#include "scree/solver/parallel/ranks.hpp"

namespace scree::io {

// Both are collective, and each rank reads its share of the file.
void seal(const std::filesystem::path& file, const Ranks& ranks);
bool has_whole_seal(const std::filesystem::path& file, const Ranks& ranks);

}  // namespace scree::io

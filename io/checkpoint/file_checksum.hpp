// A checksum of a whole file, in a line after its end. HDF5 can crash on a file whose structure is
// damaged, so it is given only files that match this checksum.
#pragma once

#include <filesystem>

#include "scree/solver/parallel/communicator.hpp"

namespace scree::io {

// Both are collective, and each rank reads its share of the file.
void append_file_checksum(const std::filesystem::path& file, const Communicator& ranks);
bool has_valid_file_checksum(const std::filesystem::path& file, const Communicator& ranks);

}  // namespace scree::io

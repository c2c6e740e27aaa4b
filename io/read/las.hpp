// ASPRS LAS 1.0 to 1.4, not compressed. Messages leave the file's name to the caller.
#pragma once

#include "scree/io/read/cloud_file.hpp"

namespace scree::io::reading {

CloudFile parse_las(const std::filesystem::path& file, const Warn& warn);
// The refusal of LAZ.
Error compressed_las();

}  // namespace scree::io::reading

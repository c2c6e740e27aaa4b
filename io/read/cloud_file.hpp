// Point clouds from scanners and photogrammetry, in double precision.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "scree/physics/vector.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io {

struct CloudFile {
  std::vector<Vec3> points;           // m; at least one, and all finite
  std::vector<std::uint8_t> classes;  // LAS classes, one for each point, or empty
};

// PLY, LAS or rows of text, by the extension. A fault is bad input that names the file.
CloudFile read_cloud(const std::filesystem::path& file, const Warn& warn);

}  // namespace scree::io

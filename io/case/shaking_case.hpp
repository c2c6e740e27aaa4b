// The table of a case that shakes the ground.
#pragma once

#include <filesystem>
#include <optional>

namespace scree::io {

struct ShakingEntry {
  std::optional<std::filesystem::path> file;
  double scale = 1;
};

}  // namespace scree::io

// The table of a case that shakes the ground.
#pragma once

#include <filesystem>
#include <optional>

namespace scree::io {

struct ShakingEntry {
  std::optional<std::filesystem::path> file;
};

}  // namespace scree::io

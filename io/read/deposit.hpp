// Reads the blocks that a run has left: its final/deposit.json.
#pragma once

#include <filesystem>

#include "scree/solver/scene/block_release.hpp"

namespace scree::io {

struct Deposit {
  std::vector<BlockRelease> blocks;  // at rest
  int aloft = 0;                     // how many were moving, or hung in a fence
};

// Blows are dated back from a time that is `since` after that run.
Deposit read_deposit(const std::filesystem::path& file, double since);

}  // namespace scree::io

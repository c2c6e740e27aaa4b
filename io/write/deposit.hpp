// The blocks that a run leaves, with their shapes and damage, for a later run to start from.
#pragma once

#include <filesystem>

#include "scree/solver/core/records.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::io {

void write_deposit(const std::filesystem::path& file, const Scene& scene,
                   std::span<const BlockRecord> blocks, double time);

}  // namespace scree::io

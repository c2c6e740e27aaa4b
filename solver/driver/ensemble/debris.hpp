// Makes a heap of debris that lies at rest. `standing` are the blocks that are there before it.
#pragma once

#include "scree/solver/driver/ensemble/source_sampler.hpp"

namespace scree {

// Places each block over the area, as low as it can be without touching the others.
void pour(std::span<BlockRelease> blocks, const SourceSampler& area, Draws draws,
          std::span<const BlockRelease> standing, const Scene& scene, const World& world);

// Where one of the poured blocks has come to lie.
struct RestingPose {
  std::int64_t id = 0;  // its index among the poured blocks
  Vec3 position;
  Quaternion orientation;

  static void serialize(auto& self, const auto& visit) {
    visit("id", self.id);
    visit("position", self.position);
    visit("orientation", self.orientation);
  }
};

// Simulates the blocks on one rank until they rest. Those that leave the terrain are dropped.
std::vector<RestingPose> settle(std::span<const BlockRelease> blocks,
                                std::span<const BlockRelease> standing, const Scene& scene,
                                const World& world, const Warn& warn);

}  // namespace scree

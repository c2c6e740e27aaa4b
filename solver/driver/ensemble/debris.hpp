// Makes a heap of blocks that lies still. `standing` are those that are there before it.
#pragma once

#include "scree/solver/driver/ensemble/source_sampler.hpp"

namespace scree {

// Puts each block over the area, as low as it is clear of the others.
void pour(std::span<BlockRelease> blocks, const SourceSampler& area, Draws draws,
          std::span<const BlockRelease> standing, const Scene& scene, const World& world);

// Where one of the poured blocks has come to lie.
struct RestingPose {
  std::int64_t id = 0;  // among them
  Vec3 position;
  Quaternion orientation;

  static void serialize(auto& self, const auto& visit) {
    visit("id", self.id);
    visit("position", self.position);
    visit("orientation", self.orientation);
  }
};

// Lets them sink until they rest, on one rank. Those that leave the terrain are dropped.
std::vector<RestingPose> settle(std::span<const BlockRelease> blocks,
                                std::span<const BlockRelease> standing, const Scene& scene,
                                const World& world, const Warn& warn);

}  // namespace scree

// Between layers and single rocks.
#pragma once

#include <cstdint>

#include "scree/solver/geometry/shape.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/scene/block_release.hpp"

namespace scree::landscape {

// Where two rocks touch. The other lies in the tile that is `shift` away.
struct RockContact {
  int rock, other;
  Vec3 shift, point;
};

// Its lengths are in rocks: a rock and the pores around it have a volume of 1 on average.
struct RockTile {
  double side = 0;
  std::vector<Vec3> centres;            // of mass
  std::vector<ConvexPolyhedron> rocks;  // about those
  std::vector<RockContact> contacts;
  double packing = 0;  // the share that is solid
};

// Rocks that are not weathered fill the tile, as jointed bedrock does.
RockTile make_rock_tile(std::uint64_t seed, bool is_weathered = true);

struct PlacedRock {
  Vec3 centre;
  int rock;  // in the tile
};

// More would be no use as blocks, or in a picture.
inline constexpr int kMostRocks = 200'000;

// Wherever the centre of one of the tile's rocks falls in a layer of rocks that is within `depth`
// of air or water. Nothing, if those are more than kMostRocks.
std::optional<std::vector<PlacedRock>> place_rocks(const LayerStacks& stacks, const RockTile& tile,
                                                   double size, double depth = kInfinity);

TriangleMesh mesh_of(std::span<const PlacedRock> rocks, const RockTile& tile, double size);

// A land, and what has been taken from it as layers of rocks. Weak rock holds those in their
// places.
struct ExtractedRocks {
  LayerStacks rest, taken;
};

// Inside the box: either the layers of rocks, or all that has open space under it.
ExtractedRocks extract_rocks(const LayerStacks& stacks, const Box& box, bool takes_overhangs);

// Where a rock reaches into the ground it is cut off, and left out if little remains.
std::vector<BlockRelease> blocks_of(std::span<const PlacedRock> rocks, const RockTile& tile,
                                    double size, const TriangleMesh& ground);

struct Boulder {
  Vec3 centre;
  double volume;  // with the pores around it
};

// Each becomes a heap of rocks, as wide as itself, on the ground under it.
LayerStacks with_boulders(const LayerStacks& stacks, const std::vector<Boulder>& boulders);

}  // namespace scree::landscape

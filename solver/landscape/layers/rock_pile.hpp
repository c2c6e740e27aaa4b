// Converts between layers of rocks and single rocks. Those come from a cube of Voronoi cells in
// contact, which repeats without a seam (Peytavie et al. 2009).
#pragma once

#include <cstdint>

#include "scree/solver/geometry/shape.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/scene/block_release.hpp"

namespace scree::landscape {

// The unit of length is one rock: on average, a rock and the pores around it have a volume of 1.
struct RockTile {
  double side = 0;
  std::vector<Vec3> centres;            // the rocks' centres of mass
  std::vector<ConvexPolyhedron> rocks;  // relative to their centres
  double packing = 0;                   // the share that is solid
};

// Rocks that are not weathered fill the tile, as jointed bedrock does.
RockTile make_rock_tile(std::uint64_t seed, bool is_weathered = true);

struct PlacedRock {
  Vec3 centre;
  int rock;  // its index in the tile
};

// More would be no use as blocks, or in a picture.
inline constexpr int kMostRocks = 200'000;

// Places a rock wherever the centre of one of the tile's rocks falls in a layer of rocks, within
// `depth` of air or water. Returns nothing if there would be more than kMostRocks.
std::optional<std::vector<PlacedRock>> place_rocks(const LayerStacks& stacks, const RockTile& tile,
                                                   double size, double depth = kInfinity);

TriangleMesh mesh_of(std::span<const PlacedRock> rocks, const RockTile& tile, double size);

// The land that remains, and what was taken from it as layers of rocks. In `taken`, weak rock holds
// those layers in their places.
struct ExtractedRocks {
  LayerStacks rest, taken;
};

// Takes from inside the box either the layers of rocks, or all that has open space under it.
ExtractedRocks extract_rocks(const LayerStacks& stacks, const Box& box, bool takes_overhangs);

// Where a rock reaches into the ground it is cut off, and left out if little remains.
std::vector<BlockRelease> blocks_of(std::span<const PlacedRock> rocks, const RockTile& tile,
                                    double size, const TriangleMesh& ground);

struct Boulder {
  Vec3 centre;
  double volume;  // with the pores around it
};

// Each boulder becomes a heap on the ground under it. That is as wide as itself, and reaches at
// least `least_radius`.
LayerStacks with_boulders(const LayerStacks& stacks, const std::vector<Boulder>& boulders,
                          LayerMaterial material = LayerMaterial::kRocks, double least_radius = 0);

}  // namespace scree::landscape

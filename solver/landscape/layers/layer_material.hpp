// What the land is made of.
#pragma once

#include <cstdint>

#include "scree/physics/portable.hpp"

namespace scree::landscape {

// Weak rock is a second bedrock, for strata. Checkpoints and results store these values.
enum class LayerMaterial : std::uint8_t { kBedrock, kWeak, kRocks, kSand, kWater, kAir };
inline constexpr int kSolids = 4, kLayerMaterials = 6;
inline constexpr const char* kLayerMaterialNames[] = {"bedrock", "weak",  "rocks",
                                                      "sand",    "water", "air"};

SCREE_INLINE constexpr int index_of(LayerMaterial material) { return static_cast<int>(material); }
SCREE_INLINE constexpr bool is_firm(LayerMaterial material) {
  return material <= LayerMaterial::kWeak;
}
SCREE_INLINE constexpr bool is_solid(LayerMaterial material) {
  return material <= LayerMaterial::kSand;
}
SCREE_INLINE constexpr bool is_loose(LayerMaterial material) {
  return is_solid(material) && !is_firm(material);
}

// A set of materials, with one bit for each.
using MaterialSet = unsigned;
SCREE_INLINE constexpr MaterialSet set_of(LayerMaterial material) {
  return 1U << index_of(material);
}
inline constexpr MaterialSet kAnyFirm =
    set_of(LayerMaterial::kBedrock) | set_of(LayerMaterial::kWeak);
inline constexpr MaterialSet kAnyLoose =
    set_of(LayerMaterial::kRocks) | set_of(LayerMaterial::kSand);
inline constexpr MaterialSet kAnySolid = kAnyFirm | kAnyLoose, kAnyMaterial = ~0U;

// A number for each solid.
struct PerSolid {
  double of[kSolids] = {};

  SCREE_INLINE double& operator[](LayerMaterial material) { return of[index_of(material)]; }
  SCREE_INLINE double operator[](LayerMaterial material) const { return of[index_of(material)]; }
  SCREE_INLINE double sum() const { return of[0] + of[1] + of[2] + of[3]; }
  SCREE_INLINE LayerMaterial greatest() const {
    int best = 0;
    for (int s = 1; s < kSolids; ++s) best = of[s] > of[best] ? s : best;
    return static_cast<LayerMaterial>(best);
  }
};

}  // namespace scree::landscape

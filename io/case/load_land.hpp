// A case's layered terrain and its stages, with their files read.
#pragma once

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/land_surface.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"

namespace scree::io {

struct LoadedLand {
  landscape::LayerStacks stacks;  // with the case's layers
  LandSite site;
  // If any layer wakes. For each column, the last solid one that was laid on it, and its thickness.
  std::vector<int> top_layer;
  std::vector<double> top_thickness;
};

// From the pieces that are not built. `memory` is what this rank may take, in bytes.
LoadedLand make_land(const Case& input, const LoadedCase& ground, const Warn& warn, double memory);

// The land as a piece of terrain.
TerrainPiece piece_of(const Case& input, const landscape::LayerStacks& stacks);

// The parts of the layers that can wake, given what is built in the scene. It warns of the rest.
Mantle make_mantle(const Case& input, const LoadedLand& land, const Scene& scene, const Warn& warn);

// For each solid.
GroundNames ground_names(const Case& input);

// What a stage needs, of which each kind uses one part.
struct LoadedStage {
  landscape::Tool tool;
  erosion::Settings erosion;
};

LoadedStage make_stage(const Case& input, std::size_t index, const LoadedLand& land,
                       const Warn& warn);

// Bad input if that stage could not erode these stacks: it would not fit, or its particles miss
// them.
void require_erodible(const Case& input, std::size_t index, const erosion::Settings& erosion,
                      const landscape::LayerStacks& stacks, double memory);

// Likewise if its velocity field misses them. Earlier stages decide that.
void require_flow_on_ground(const Case& input, std::size_t index, const erosion::Settings& erosion,
                            const landscape::LayerStacks& stacks);

// An ordinary case for a fall, on the files that hold the land's surface and any rocks from it.
Case fall_case(const Case& input, std::size_t index, const std::filesystem::path& surface,
               const std::optional<std::filesystem::path>& rocks);

// What the stages that have begun depend on. A fall that is not done guards its own length.
Case case_until(const Case& input, std::size_t done, std::size_t begun);

}  // namespace scree::io

// Sculpts the land: adds, carves or replaces material within the shape of a tool.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::landscape {

enum class EditMode {
  kAdd,    // fills what is open
  kCarve,  // leaves air
  kTurn,   // replaces bedrock
};

struct Edit {
  EditMode mode;
  LayerMaterial material = LayerMaterial::kBedrock;
  double sand_share = 0;  // of the replaced bedrock, the share that becomes sand
  std::uint64_t seed = 0;
};

LayerStacks edited(const LayerStacks& stacks, const Tool& tool, const Edit& edit);

// Raises and lowers the highest ground by at most `height`, in hills of up to `length`.
LayerStacks roughened(const LayerStacks& stacks, double height, double length, std::uint64_t seed);

// Rounds off the corners of a path.
std::vector<Vec3> smoothed(std::vector<Vec3> path);

}  // namespace scree::landscape

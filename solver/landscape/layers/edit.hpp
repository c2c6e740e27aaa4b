// Changes to the land that are made at a stroke.
#pragma once

#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/landscape/layers/stacks.hpp"

namespace scree::land {

enum class Stroke {
  kAdd,    // fills what is open
  kCarve,  // leaves air
  kTurn,   // replaces bedrock
};

struct Edit {
  Stroke stroke;
  Stuff stuff = Stuff::kBedrock;
  double sand_share = 0;  // of what is turned
  std::uint64_t seed = 0;
};

Stacks edited(const Stacks& stacks, const Tool& tool, const Edit& edit);

// Raises and lowers the highest ground by at most `height`, in hills of up to `length`.
Stacks roughened(const Stacks& stacks, double height, double length, std::uint64_t seed);

// With its corners rounded off.
std::vector<Vec3> smoothed(std::vector<Vec3> path);

}  // namespace scree::land

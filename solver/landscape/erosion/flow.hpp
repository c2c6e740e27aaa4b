// Where the air or the water flows over a land.
#pragma once

#include "scree/solver/landscape/erosion/settings.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"

namespace scree::erosion {

// Has the field a velocity within `reach` of any floor or roof?
bool meets_ground(const FlowField& field, const landscape::LayerStacks& stacks, double reach);

struct Stream {
  std::vector<Vec3> path;
  bool is_level;  // then it runs at any height
  double speed, width;
};

// Along the path, and drawn towards it from up to a width away. It is empty if none of that is in
// the box.
FlowField field_of(const Stream& stream, const Box& within);

}  // namespace scree::erosion

// Where the air or the water flows over a land.
#pragma once

#include "scree/solver/landscape/erosion/settings.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"

namespace scree::erosion {

// Whether the field has a velocity within `reach` of any floor or roof.
bool meets_ground(const FlowField& field, const landscape::LayerStacks& stacks, double reach);

struct Stream {
  std::vector<Vec3> path;
  bool is_level;  // a level stream runs at any height
  double speed, width;
};

// The flow runs along the path, and converges on it from up to one width away. The field is empty
// if none of that lies in the box.
FlowField field_of(const Stream& stream, const Box& within);

}  // namespace scree::erosion

// A block's surface with its fracture map on it, for display.
#pragma once

#include "scree/solver/scene/fracture_map.hpp"

namespace scree {

struct DamagedSurface {
  TriangleMesh mesh;  // finer near the blows, and dented
  // For each vertex, the damage as a share of the fracture threshold, and a mark: 0 if sound, 1 if
  // dented and 2 on a crack.
  std::vector<double> damage, marks;
};

DamagedSurface damaged_surface(const Shape& shape, const FractureMap& map, double time);

}  // namespace scree

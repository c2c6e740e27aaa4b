// Lines and areas on the map, as users draw them.
#pragma once

#include <vector>

#include "scree/physics/plan.hpp"

namespace scree {

using Polyline = std::vector<Vec2>;

// The first ring is the outline, and the others are holes. A ring's last point joins its first,
// and it may wind either way.
struct Polygon {
  std::vector<Polyline> rings;
};

// A selection among the cells of a grid.
struct Mask {
  PlanGrid grid;
  std::vector<bool> chosen;
};

// An area is the union of its polygons and its mask.
struct Area {
  std::vector<Polygon> polygons;
  Mask mask;

  bool empty() const { return polygons.empty() && mask.chosen.empty(); }
};

// The box lies at height 0.
inline Box bounds_of(const Area& area) {
  Box box = area.mask.chosen.empty() ? Box{} : area.mask.grid.bounds();
  for (const Polygon& polygon : area.polygons) {
    for (const Vec2& corner : polygon.rings.front()) box.include(at_height(corner, 0));
  }
  return box;
}

}  // namespace scree

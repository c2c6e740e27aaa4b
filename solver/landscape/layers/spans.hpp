// Casts a vertical ray through a terrain or a closed mesh, to find where it runs inside the solid.
#pragma once

#include "scree/solver/landscape/layers/column.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree::landscape {

// Calls visit(low, high) from the top down. Under open ground, `low` is minus infinity. Pieces that
// overlap are united. Returns false if the ray crosses more faces than a column has layers.
template <class Visit>
SCREE_FUNCTION bool each_span(const TerrainView& surface, Vec2 place, double cell,
                              const Visit& visit) {
  // A tiny irrational offset keeps the ray off the edges of a regular mesh.
  place = place + 1e-7 * cell * Vec2{0.7548776662, 0.5698402910};
  double heights[Column::kMostLayers] = {};
  bool enters[Column::kMostLayers];
  int count = 0;
  bool fits = true;
  const Box line{at_height(place, -kInfinity), at_height(place, kInfinity)};
  surface.each_over(line, [&](int /*facet*/, const Triangle& facet) {
    double areas[3];
    for (int k = 0; k < 3; ++k)
      areas[(k + 2) % 3] = cross(plan(facet.corner(k)) - place, plan(facet.corner(k + 1)) - place);
    const bool faces_up = min(min(areas[0], areas[1]), areas[2]) > 0;
    if (!faces_up && max(max(areas[0], areas[1]), areas[2]) >= 0) return;
    fits = fits && count < Column::kMostLayers;
    if (!fits) return;
    double z = 0;
    for (int k = 0; k < 3; ++k) z += areas[k] * facet.corner(k).z;
    z /= areas[0] + areas[1] + areas[2];
    int at = count++;
    for (; at > 0 && heights[at - 1] < z; --at)
      heights[at] = heights[at - 1], enters[at] = enters[at - 1];
    heights[at] = z, enters[at] = faces_up;
  });

  int depth = 0;
  double top = 0;
  for (int n = 0; n < count; ++n) {
    if (enters[n] && depth == 0) top = heights[n];
    if (!enters[n] && depth == 1) visit(heights[n], top);
    depth = max(depth + (enters[n] ? 1 : -1), 0);
  }
  if (depth > 0) visit(-kInfinity, top);
  return fits;
}

}  // namespace scree::landscape

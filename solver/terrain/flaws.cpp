#include "scree/solver/terrain/flaws.hpp"

#include <algorithm>

#include "scree/solver/text.hpp"

namespace scree {
namespace {

// A wall needs a layer of nodes for each of its sides.
constexpr double kThinnestWall = 2;  // cells
// The sides of a wall face away from each other to within 25 degrees. Blunter than that is a ridge.
constexpr double kBackToBack = -0.9;
// Of a cell: a shallower crossing is the noise along a seam.
constexpr double kLeastCrossing = 0.1;

// How far the solid goes on behind the facet's centre, if that is no more than `reach`.
SCREE_FUNCTION double thickness_at(const Surface& terrain, const Facet& facet, double reach) {
  const Vec3 centre = terrain.centre(facet);
  double least = kInfinity;
  terrain.near(centre, reach, [&](int f) {
    const Facet& back = terrain.facets[f];
    const double facing = dot(facet.normal, back.normal);
    if (facing > kBackToBack) return;
    const double depth = terrain.height(back, centre) / facing;
    if (depth >= 0 && terrain.beyond(back, centre - depth * facet.normal) <= 1e-9)
      least = min(least, depth);
  });
  return least;
}

struct Crossing {
  bool found = false;
  Vec3 place;
};

// Where an edge of the facet goes through another piece, or stands on it.
SCREE_FUNCTION Crossing crossing_at(const Surface& terrain, const Facet& facet, double least) {
  Crossing crossing;
  for (int k = 0; k < 3 && !crossing.found; ++k) {
    const Segment edge = terrain.edge(facet, k);
    terrain.near(edge.at(0.5), 0.5 * norm(edge.span()) + least, [&](int f) {
      const Facet& other = terrain.facets[f];
      if (other.ground == facet.ground) return;
      const double from = terrain.height(other, edge.from), to = terrain.height(other, edge.to);
      if (min(from, to) > 1e-9 || max(from, to) < least) return;
      const Vec3 place = edge.at(from / (from - to));
      if (terrain.beyond(other, place) < -least) crossing = {true, place};
    });
  }
  return crossing;
}

}  // namespace

void warn_of_leaks(const World& world, double cell, const Warn& warn) {
  const Surface terrain = world.on_host().terrain;
  const std::span facets(terrain.facets, terrain.facet_count);
  const bool several_pieces = std::ranges::any_of(facets, &Facet::ground);
  bool found_thin = false, found_crossing = false;
  for (const Facet& facet : facets) {
    // One side of any wall is steep or faces down, which spares nearly all of a raster.
    if (!found_thin && facet.normal.z < 0.3) {
      const double thickness = thickness_at(terrain, facet, kThinnestWall * cell);
      found_thin = thickness < kThinnestWall * cell * (1 - 1e-6);
      if (found_thin) {
        warn(text("terrain.", facet.ground, " is ", thickness, " m thick at ",
                  place_text(world.origin() + terrain.centre(facet)),
                  ", which is under two cells, so points that get there may leak through it. "
                  "Thicken it, or set grid.cell to ",
                  thickness / kThinnestWall, " m or less"));
      }
    }
    if (found_crossing || !several_pieces) continue;
    if (const auto [found, place] = crossing_at(terrain, facet, kLeastCrossing * cell); found) {
      found_crossing = true;
      warn(text("terrain.", facet.ground, " runs into another piece at ",
                place_text(world.origin() + place),
                ". Points take the nearest surface for the ground even where it is buried, so they "
                "may get inside. Join the pieces into one surface"));
    }
  }
}

}  // namespace scree

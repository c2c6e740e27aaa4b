#include "scree/solver/terrain/leak_check.hpp"

#include "scree/solver/core/text.hpp"

namespace scree {
namespace {

// A wall needs a layer of nodes for each of its sides.
constexpr double kThinnestWall = 2;  // cells
// The sides of a wall face away from each other to within 25 degrees. Anything blunter is a ridge.
constexpr double kBackToBack = -0.9;
// In cells. A shallower crossing is taken for the noise along a seam.
constexpr double kLeastCrossing = 0.1;

// How far the solid goes on behind the facet's centre, if that is no more than `reach`.
SCREE_FUNCTION double thickness_at(const TerrainView& terrain, const Triangle& facet,
                                   double reach) {
  const Vec3 centre = facet.centre();
  double least = kInfinity;
  terrain.near(centre, square(reach), [&](int /*facet*/, const Triangle& back) {
    const double facing = dot(facet.normal, back.normal);
    if (facing > kBackToBack) return;
    const double depth = back.height(centre) / facing;
    if (depth >= 0 && !back.misses(centre - depth * facet.normal, 1e-9)) least = min(least, depth);
  });
  return least;
}

struct Leak {
  int piece = -1;  // -1 if none was found
  Vec3 place;
  double thickness = 0;
};

// Finds where an edge of the facet goes through another piece, or stands on it.
SCREE_FUNCTION Leak crossing_at(const TerrainView& terrain, const Triangle& facet, int piece,
                                double least) {
  Leak crossing;
  for (int k = 0; k < 3 && crossing.piece < 0; ++k) {
    const Segment edge = facet.edge(k);
    const double reach = 0.5 * norm(edge.span()) + least;
    terrain.near(edge.at(0.5), square(reach), [&](int f, const Triangle& other) {
      if (terrain.entry(f) == piece) return;
      const double from = other.height(edge.from), to = other.height(edge.to);
      if (min(from, to) > 1e-9 || max(from, to) < least) return;
      const Vec3 place = edge.at(from / (from - to));
      if (other.beyond(place) < -least) crossing = {piece, place};
    });
  }
  return crossing;
}

struct Leaks {
  Leak thin, crossing;
};

// Returns the first leak of each kind.
SCREE_FUNCTION Leaks find_leaks(const TerrainView& terrain, bool several_pieces, double cell) {
  Leaks leaks;
  const auto check = [&](int piece, const Triangle& facet) {
    // One side of any wall is steep or faces down, so nearly all of a raster can be skipped.
    if (leaks.thin.piece < 0 && facet.normal.z < 0.3) {
      const double thickness = thickness_at(terrain, facet, kThinnestWall * cell);
      if (thickness < kThinnestWall * cell * (1 - 1e-6))
        leaks.thin = {piece, facet.centre(), thickness};
    }
    if (leaks.crossing.piece < 0 && several_pieces)
      leaks.crossing = crossing_at(terrain, facet, piece, kLeastCrossing * cell);
  };
  for (int f = 0; f < terrain.mesh.facet_count; ++f) check(terrain.entry(f), terrain.triangle(f));
  terrain.raster.each_facet(terrain.raster.whole(), [&](int /*facet*/, const Triangle& facet) {
    check(terrain.pieces[terrain.raster_piece].entry, facet);
  });
  return leaks;
}

}  // namespace

void warn_of_leaks(const Scene& scene, const World& world, const Warn& warn) {
  const auto [thin, crossing] =
      find_leaks(world.on_host().terrain, scene.terrain.size() > 1, scene.grid.cell);
  if (thin.piece >= 0) {
    warn(text("terrain.", thin.piece, " is ", thin.thickness, " m thick at ",
              place_text(world.origin() + thin.place),
              ", which is under two cells, so points that get there may leak through it. "
              "Thicken it, or set grid.cell to ",
              thin.thickness / kThinnestWall, " m or less"));
  }
  if (crossing.piece >= 0) {
    warn(text("terrain.", crossing.piece, " runs into another piece at ",
              place_text(world.origin() + crossing.place),
              ". Points take the nearest surface for the ground even where it is buried, so they "
              "may get inside. Join the pieces into one surface"));
  }
}

}  // namespace scree

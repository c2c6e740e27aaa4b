#include "scree/solver/terrain/leak_check.hpp"

#include "scree/solver/core/text.hpp"

namespace scree {
namespace {

// A wall needs a layer of nodes for each of its sides.
constexpr double kThinnestWall = 2;  // cells
// The sides of a wall face away from each other to within 25 degrees. Anything blunter is a ridge.
constexpr double kBackToBack = -0.9;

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

SCREE_FUNCTION Leak first_leak(const TerrainView& terrain, double cell) {
  Leak thin;
  const auto check = [&](int piece, const Triangle& facet) {
    // One side of any wall is steep or faces down, so nearly all of a raster can be skipped.
    if (thin.piece >= 0 || facet.normal.z >= 0.3) return;
    const double thickness = thickness_at(terrain, facet, kThinnestWall * cell);
    if (thickness < kThinnestWall * cell * (1 - 1e-6)) thin = {piece, facet.centre(), thickness};
  };
  for (int f = 0; f < terrain.mesh.facet_count; ++f) check(terrain.entry(f), terrain.triangle(f));
  terrain.raster.each_facet(terrain.raster.whole(), [&](int /*facet*/, const Triangle& facet) {
    check(terrain.pieces[terrain.raster_piece].entry, facet);
  });
  return thin;
}

}  // namespace

void warn_of_leaks(const Scene& scene, const World& world, const Warn& warn) {
  const Leak thin = first_leak(world.on_host().terrain, scene.grid.cell);
  if (thin.piece >= 0) {
    warn(text("terrain.", thin.piece, " is ", thin.thickness, " m thick at ",
              place_text(world.origin() + thin.place),
              ", which is under two cells, so points that get there may leak through it. "
              "Thicken it, or set grid.cell to ",
              thin.thickness / kThinnestWall, " m or less"));
  }
}

}  // namespace scree

// Builds and owns the terrain's Surface.
#pragma once

#include "scree/solver/scene/scene.hpp"
#include "scree/solver/terrain/plan_file.hpp"
#include "scree/solver/terrain/surface.hpp"

namespace scree {

// With the layers that wake, or without them.
enum class Level { kTop, kBed };

class Terrain {
 public:
  // Everything is kept relative to `origin`.
  Terrain(const Scene& scene, Vec3 origin, Level level = Level::kTop);

  Surface view(Side side) const;
  Box bounds() const;

 private:
  void add_mesh(const TerrainPiece& piece);
  void add_raster(const HeightField& heights);
  void build_tree();
  void link_shared_edges();
  void link_seams();
  void prepend_backs(const Scene& scene);
  void mark_exposed_edges();

  Vec3 origin_;
  Mirrored<Vec3> vertices_;
  Mirrored<Facet> facets_;
  int first_front_ = 0;  // among those, after the backs of sheets and a place for kRim
  Mirrored<TreeNode> tree_;

  HeightField raster_;
  int raster_piece_ = 0;
  // Where the device cannot see the host's.
  Mirrored<double> heights_;
  Mirrored<RasterTile> tiles_;

  Mirrored<PieceGround> pieces_;
  PlanFile zones_;
  Mirrored<Ground> zone_grounds_;
};

}  // namespace scree

// Builds and owns the data behind a TerrainView.
#pragma once

#include "scree/solver/scene/scene.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree {

// The terrain with the erodible layers that can wake as points, or the substrate beneath them.
enum class TerrainLevel { kTop, kSubstrate };

class Terrain {
 public:
  // Everything is kept relative to `origin`.
  Terrain(const Scene& scene, Vec3 origin, TerrainLevel level = TerrainLevel::kTop);

  TerrainView view(Side side) const;
  Box bounds() const;

 private:
  void add_mesh(const TerrainPiece& piece);
  void add_raster(const HeightField& heights);
  void build_bvh();
  void link_shared_edges();
  void link_seams();
  void prepend_back_faces(const Scene& scene);
  void mark_exposed_edges();

  Vec3 origin_;
  DualArray<Vec3> vertices_;
  DualArray<Facet> facets_;
  int first_front_ = 0;  // in facets_, after the back faces and a slot for kNoFacet
  DualArray<BvhNode> nodes_;
  DualArray<BoundingDisc> discs_;

  HeightField raster_;
  int raster_piece_ = 0;
  // Copies of the raster, made only where the device cannot see the host's memory.
  Array<double> heights_;
  Array<RasterTile> tiles_;

  DualArray<PieceGround> pieces_;
  PlanIndex zones_;
  DualArray<Ground> zone_grounds_;
};

}  // namespace scree

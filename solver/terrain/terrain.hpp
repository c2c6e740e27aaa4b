// Builds and owns the terrain's Surface.
#pragma once

#include <span>

#include "scree/solver/device.hpp"
#include "scree/solver/scene.hpp"
#include "scree/solver/terrain/surface.hpp"

namespace scree {

class Terrain {
 public:
  // Vertices are kept relative to `origin`.
  Terrain(std::span<const TerrainPiece> pieces, Vec3 origin);

  Surface on_host() const;
  Surface on_device() const;
  Box bounds() const { return tree_.host.empty() ? Box{} : tree_.host[0].box; }

 private:
  void build_tree();
  void link_shared_edges();
  void link_seams();
  void mark_exposed_edges();

  Mirrored<Vec3> vertices_;
  Mirrored<Facet> facets_;
  Mirrored<TreeNode> tree_;
  Mirrored<Ground> grounds_;
};

}  // namespace scree

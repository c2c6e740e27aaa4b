// Builds and owns the data behind a TerrainView.
#pragma once

#include "scree/solver/scene/scene.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree {

// The terrain with the erodible layers that can wake as points, or the substrate beneath them.
// Solid points and grains meet the substrate with the fences and the thick stems on it. Water meets
// it with those stems, and without the permeable pieces.
enum class TerrainLevel { kTop, kSubstrate, kForSolids, kForWater };

class Communicator;

class Terrain {
 public:
  // Everything is kept relative to `origin`. With `ranks` the call is collective. One rank of each
  // node then builds the facets, and the others map its copy, so they page in only what they are
  // near. The `barriers` follow the scene's pieces.
  Terrain(const Scene& scene, Vec3 origin, TerrainLevel level = TerrainLevel::kTop,
          const Communicator* ranks = nullptr, std::span<const TerrainPiece> barriers = {});

  TerrainView view(Side side) const;
  Box bounds() const;
  // Of the facets, their vertices and their BVH.
  std::size_t mesh_bytes() const;

 private:
  // One of the arrays of the mesh.
  template <class T>
  struct MeshArray {
    std::vector<T> host;        // unless it is shared
    std::span<const T> shared;  // by the ranks of a node
    Array<T> copy;              // only where the device cannot see the host's memory

    std::span<const T> values() const { return shared.empty() ? std::span<const T>(host) : shared; }
    int size() const { return static_cast<int>(values().size()); }
    const T* data(Side side) const {
      return side == Side::kHost || kHostSeesDevice ? values().data() : copy.data();
    }
  };

  struct MeshPiece {
    const TerrainPiece* given;
    int first_ground;  // in pieces_
  };

  void build_mesh(const Scene& scene, std::span<const MeshPiece> meshes);
  void share_mesh(const Communicator& ranks, const std::function<void()>& build);
  void add_mesh(const MeshPiece& added);
  void add_raster(const HeightField& heights);
  void build_bvh();
  void link_shared_edges();
  void link_seams();
  void prepend_back_faces(const Scene& scene);
  void mark_exposed_edges();

  Vec3 origin_;
  MeshArray<Vec3> vertices_;
  MeshArray<Facet> facets_;
  int first_front_ = 0;  // in facets_, after the back faces and a slot for kNoFacet
  MeshArray<BvhNode> nodes_;
  MeshArray<BoundingDisc> discs_;
  std::shared_ptr<const std::byte> shared_memory_;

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

// What does not move: gravity, the terrain, its features and the domain's faces.
#pragma once

#include "scree/physics/rest.hpp"
#include "scree/solver/terrain/map_features.hpp"

namespace scree {

// The part of the world that kernels take by value.
struct WorldView {
  Vec3 gravity;
  TerrainView terrain;
  FacetMesh mantle;         // over a substrate, the first top of the erodible layers
  double mantle_depth = 0;  // m, the greatest thickness of those layers
  double drag_reach = 0;    // m, the greatest depth at which any ground drags
  double tallest_bump = 0, narrowest_bump = kInfinity;  // m, of any ground
  MapFeaturesView map_features;
  bool has_walls = false;
  Box closed = kAllSpace;  // the domain's closed faces; the others are at infinity
  Box open = kAllSpace;    // its open faces: what crosses one has exited
  bool walls_stick = false, floor_sticks = false;
  bool planar = false;  // plane strain: everything moves in x and z, about y = 0
  Box extent;           // of the terrain and the fills, if there is terrain

  SCREE_INLINE bool sticks(int axis) const { return axis == 2 ? floor_sticks : walls_stick; }
  SCREE_INLINE double ground_below(Vec3 point) const {
    return max(top_over(point, terrain.ground_below(point)), closed.low.z);
  }
  // The first top of the erodible layers at a place where the terrain has this height.
  SCREE_INLINE double top_over(Vec3 place, double height) const {
    if (mantle.facet_count == 0 || height == -kInfinity) return height;
    return max(height, mantle.ground_below({place.x, place.y, height + mantle_depth}));
  }
  // What falls below this height has nothing left to land on.
  SCREE_INLINE double exit_height() const {
    return extent.empty() || closed.low.z > -kInfinity || gravity.z >= 0 ? -kInfinity
                                                                         : extent.low.z;
  }
};

class World {
 public:
  // With `ranks` the call is collective, and those of a node share the terrain's memory.
  explicit World(const Scene& scene, const Communicator* ranks = nullptr);

  std::size_t mesh_bytes() const {
    std::size_t bytes = terrain_.mesh_bytes();
    for (const auto* other : {&substrate_, &for_solids_, &for_water_})
      bytes += *other ? (*other)->mesh_bytes() : 0;
    return bytes;
  }
  // The user's coordinates of the solver's zero. A grid node lies there.
  Vec3 origin() const { return origin_; }
  // Things are placed on the top. They move on the substrate, since layers that wake become points.
  WorldView on_host(TerrainLevel level = TerrainLevel::kTop) const {
    return view(Side::kHost, level);
  }
  WorldView on_device(TerrainLevel level = TerrainLevel::kTop) const {
    return view(Side::kDevice, level);
  }

 private:
  WorldView view(Side side, TerrainLevel level) const;
  void add_faces(const Domain& domain);
  void add_barriers(const Scene& scene, const Communicator* ranks);

  Vec3 origin_;
  Terrain terrain_;
  std::optional<Terrain> substrate_, for_solids_, for_water_;  // where they differ
  MapFeatures map_features_;
  WorldView view_;
};

}  // namespace scree

// The solid fills and the layers that wake as they lie at the start, and how deep a block is in
// them.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::converge {

struct Penetration {
  double depth = 0;       // m
  Vec3 way_out{0, 0, 1};  // from the deepest place to the nearest free surface
};

class Bed {
 public:
  // The arguments outlive it.
  Bed(const Scene& scene, const World& world);

  // Whether the scene has anything but water and inflows.
  bool exists() const;
  // The deeper of the block's present penetration and an earlier one. A place is as deep as it is
  // far from the free surface, so the measure suits a slope or an upright face as well.
  Penetration deepest(const BlockRecord& block, Penetration earlier) const;

 private:
  // Places are in the solver's coordinates.
  bool holds(const mpm::FillLattice& fill, Vec3 place) const;
  bool is_in_solid_fill(Vec3 place) const;
  bool is_ground(Vec3 place) const;
  bool is_free(Vec3 place) const { return !is_in_solid_fill(place) && !is_ground(place); }
  void sound(Vec3 place, Penetration& found) const;

  const Scene& scene_;
  Vec3 origin_;
  WorldView world_;
  mpm::FillLattices fills_;
  std::vector<Vec3> rays_, sphere_;  // unit vectors
};

}  // namespace scree::converge

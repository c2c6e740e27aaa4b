// Fits the outermost points of a solid fill to its surface. A lattice alone leaves a staircase,
// which cannot roll, and which rests on a slope with only some of its steps.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

struct FittedSite {
  Vec3 place;
  double share = 1;  // of a site's volume
  Vec3 arm;          // to the terrain, if the point rests on it
  double area = 0;   // m2 on which it rests
};

// The row of the lattice that meets a surface most squarely. Its end takes up the room that is
// left.
struct RowEnd {
  int axis;
  double step;  // m, from one site of the row to the next, along the normal

  SCREE_INLINE RowEnd(const FillLattice& lattice, Vec3 normal)
      : axis(main_axis(normal)), step(lattice.pitch[axis] * fabs(normal[axis])) {}
};

// The distance from a site to a mesh and the inward direction, if that is within a pitch.
SCREE_FUNCTION SignedDistance depth_in(const TerrainView& mesh, const FillLattice& lattice,
                                       Vec3 site, bool planar) {
  SignedDistance depth;
  double limit = square(max(max(lattice.pitch.x, planar ? 0 : lattice.pitch.y), lattice.pitch.z));
  mesh.near(site, limit, [&](int /*facet*/, const Triangle& facet) {
    const Vec3 way = site - closest_point_on(facet, site);
    if (norm_squared(way) >= limit || (planar && fabs(facet.normal.y) > 0.99)) return;
    limit = norm_squared(way);
    const Vec3 inward = limit > square(1e-6 * lattice.pitch.z) ? way : -facet.normal;
    depth = {sqrt(limit), unit(Vec3{inward.x, planar ? 0 : inward.y, inward.z})};
  });
  return depth;
}

// The sites of a layer fit it already, and the lowest of each column rests on the ground.
SCREE_FUNCTION FittedSite site_of_layer(const FillLattice& lattice, const SignedDistance& ground,
                                        Vec3 index, Vec3 site) {
  constexpr double kSteepest = 0.2;  // the upward part of the ground's normal
  const double pitch = lattice.stack_at(index).pitch;
  FittedSite fitted{site, pitch / lattice.pitch.z};
  if (index.z > 0 || ground.distance <= 0 || ground.distance >= pitch) return fitted;
  fitted.arm = -ground.distance * ground.normal;
  fitted.area = lattice.pitch.x * lattice.pitch.y / max(ground.normal.z, +kSteepest);
  return fitted;
}

// `mesh` is the fill's own surface, if it has one. `ground` is the terrain as seen from the site.
SCREE_FUNCTION FittedSite fit_site(const FillLattice& lattice, const TerrainView& mesh,
                                   const SignedDistance& ground, GridGeometry spacing, Vec3 site) {
  constexpr double kTouching = 1e-3;  // of a step
  const double volume = lattice.pitch.x * lattice.pitch.y * lattice.pitch.z;
  FittedSite fitted{site};
  const SignedDistance depth = depth_in(mesh, lattice, site, spacing.planar);
  const RowEnd bottom(lattice, ground.normal);
  bool rests = ground.distance < bottom.step;
  if (depth.distance < ground.distance + kTouching * bottom.step) {
    // Each point lies its own radius deep, so that it touches the ground when the mesh would.
    if (const RowEnd end(lattice, depth.normal); depth.distance < end.step) {
      fitted.share = 0.5 + depth.distance / end.step;
      fitted.place +=
          (point_radius(fitted.share * volume, spacing) - depth.distance) * depth.normal;
    }
    rests = rests && ground.distance < depth.distance + kTouching * bottom.step;
  } else if (ground.distance < 2 * bottom.step) {
    // The last two sites share the difference, since a large point integrates its stress poorly.
    Vec3 outward;
    outward[bottom.axis] = -copysign(lattice.pitch[bottom.axis], ground.normal[bottom.axis]);
    const double sites = ground.distance / bottom.step, gained = sites - (rests ? 0.5 : 1.5);
    // A fill that ends short of the terrain is left so.
    if (!lattice.holds(site + (sites - kTouching) * outward)) {
      rests = false;
    } else {
      fitted = {site + (rests ? 0.75 : 0.25) * gained * outward, 1 + gained / 2};
    }
  }
  if (!rests) return fitted;
  fitted.arm = -(ground.distance + dot(fitted.place - site, ground.normal)) * ground.normal;
  fitted.area = volume / bottom.step;
  return fitted;
}

}  // namespace scree::mpm

// The closed volumes of rock that were lost or gained between two scans.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/imls_surface.hpp"

namespace scree::survey {

struct ChangeVolume {
  TriangleMesh surface;
  double volume = 0;  // m3
  Vec3 centre;
  double seen = 0;  // the share of its surface that has points near it
  PointCloud vertices;
  double reach = 0;  // m; a scanned point this near to a vertex is on the surface

  bool touches(Vec3 point) const {
    return vertices.bounds().grown(reach).contains(point) && vertices.any_within(point, reach);
  }
};

struct ChangeVolumeSearch {
  const PointCloud &fuller, &emptier;  // the scan that has the rock, and the one that lacks it
  const NormalGuide& guide;
  double spacing;  // m
  double least;    // m; anything thinner may be noise
  double rim;      // m; once found, a volume is followed down to this thickness
};

// Returns the volumes that have a seed on their surface.
std::vector<ChangeVolume> change_volumes_at(const Points& seeds, double rough_volume,
                                            const ChangeVolumeSearch& search,
                                            const Workers& workers);

// The volume of a closed mesh over those places on the map for which holds() is true.
double volume_over(const TriangleMesh& closed, const std::function<bool(Vec3)>& holds);

}  // namespace scree::survey

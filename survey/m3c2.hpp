// Distances between two scans along local normals, after Lague, Brodu and Leroux (2013).
#pragma once

#include "scree/survey/imls_surface.hpp"

namespace scree::survey {

struct M3c2Distance {
  float value = NAN;      // m; gain is positive, and it is NaN if a scan has no point there
  float detection = NAN;  // m; the level of detection, at 95 % confidence
  std::array<float, 3> direction{};
  bool is_significant = false;

  Vec3 normal() const { return {direction[0], direction[1], direction[2]}; }
};

// Fills in the radii that were not given. `error` stands in if the settings have none.
io::ChangeSettings settled(io::ChangeSettings settings, double spacing, double error);

std::vector<M3c2Distance> m3c2(std::span<const Vec3> cores, const PointCloud& before,
                               const PointCloud& after, const io::ChangeSettings& settled,
                               const NormalGuide& guide, const Workers& workers);

}  // namespace scree::survey

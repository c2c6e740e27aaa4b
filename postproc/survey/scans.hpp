// A survey's scans: read or sampled, cleaned, and aligned.
#pragma once

#include "scree/io/case/survey.hpp"
#include "scree/survey/icp.hpp"

namespace scree::survey {

struct Scan {
  PointCloud cloud;
  std::int64_t read = 0;
  // How many were dropped for each cause.
  std::int64_t by_class = 0, cropped = 0, voxel_downsampled = 0, outliers = 0, by_shape = 0;
  RigidTransform staged;  // what was done to samples
};

struct Scans {
  Scan before, after;  // the second may be empty
  std::optional<double> pairs_rms;
  std::optional<Alignment> alignment;  // its motion includes that of the pairs
  std::optional<double> fallen;        // m3, from a generated cliff

  // Of a staged survey: the farthest that alignment has left a point from its true place.
  double misalignment() const;
};

// With `aligns`, the later scan is moved onto the earlier.
Scans take_scans(const io::Survey& input, bool aligns, const Workers& workers);

}  // namespace scree::survey

// Telling longitudes and latitudes from metres, by the numbers alone.
#pragma once

#include <vector>

#include "scree/physics/vector.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {

inline Box extent_of(const std::vector<Vec3>& points) {
  Box extent;
  for (const Vec3& point : points) extent.include(point);
  return extent;
}

inline bool fits_degrees(const Box& extent) {
  return extent.low.x >= -360 && extent.high.x <= 360 && extent.low.y >= -90 && extent.high.y <= 90;
}

// Heights in metres over degrees make a relief far greater than the land is wide.
inline bool looks_like_degrees(const Box& extent) {
  const Vec3 size = extent.size();
  return fits_degrees(extent) && max(size.x, size.y) < 10 && size.z > 100 * max(size.x, size.y);
}

inline Error cloud_needs_reprojecting(const std::string& cause) {
  return bad_input(cause +
                   "; reproject it to a local system in metres, as with PDAL's "
                   "filters.reprojection, or export it again in one");
}

// For a cloud that names no CRS. An upright line of points is no evidence.
inline void refuse_unnamed_degrees(const Box& extent) {
  if (looks_like_degrees(extent) && extent.size().x > 0 && extent.size().y > 0) {
    throw cloud_needs_reprojecting(
        "the cloud seems to be in degrees, as it is over 100 times as high as it is wide");
  }
}

}  // namespace scree::io::reading

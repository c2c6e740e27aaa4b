// A change map as it looks from afar, along the normal of the slope, so that cliffs show too.
#pragma once

#include "scree/postproc/report/json.hpp"
#include "scree/survey/clusters.hpp"

namespace scree::survey {

using report::Json;

struct ViewFrame {
  Vec3 corner;     // at the lower left
  Vec3 right, up;  // unit vectors
  double pixel;    // m
  int columns, rows;
};

// Of the core points in the box.
ViewFrame frame_on(const Change& change, const Box& box);
ViewFrame frame_from(const Json& view);

// The frame, and for each pixel its nearest core point's `shade`, and its `change` if that is
// significant. Pixels without one are null.
Json view_of(const Change& change, const ViewFrame& frame);

inline Json json_of(Vec3 v) { return {v.x, v.y, v.z}; }

}  // namespace scree::survey

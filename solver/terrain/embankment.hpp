#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

// A protective dam along a line. The initial values are the case file's defaults.
struct Embankment {
  Polyline line;
  double height = 0;  // m, of the crest over the ground at the line
  double width = 0;   // m, of the crest
  double side_slope = 60;
  std::optional<double> crest;  // the height of a level one, in place of `height`
};

// Meshes the crest, sides and ends, which reach a little way into the scene's terrain. A line that
// leaves the terrain is bad input.
TriangleMesh build_embankment(const Embankment& bank, const Scene& scene);

}  // namespace scree

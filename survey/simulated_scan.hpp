// A simulated scan of meshes.
#pragma once

#include "scree/io/case/survey_settings.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

struct Scanner {
  io::SampleSettings settings;
  Points stations;  // if none, it looks from afar, within 80 degrees of the scene's mean normal
  Box window;       // outside which it takes no points; if empty, there is none
  bool is_wound = false;  // every triangle faces the air, so none is seen from behind
};

// Samples the visible surfaces evenly. A triangle's points depend only on its number and the seed,
// so two scenes that begin with the same triangles share those points.
Points sample(const TriangleMesh& scene, const Scanner& scanner, const Workers& workers);

}  // namespace scree::survey

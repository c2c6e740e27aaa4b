// The land and what is done to it, as plain data. The initial values are the case file's defaults.
#pragma once

#include <optional>

#include "scree/solver/geometry/area.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/solver/landscape/layers/layer_material.hpp"

namespace scree::landscape {

// Angles of repose, in degrees. A slope fails above `start`, and comes to rest at `stop`.
struct Repose {
  double stop, start;
};

struct Settings {
  std::optional<double> cell, floor, sea_level;
  std::int64_t smoothing = 1;  // cells
  double skin = 0.1;           // m; the depth over which cover and hardness are averaged
  PerSolid hardness{{1, 0.25, 0.5, 0.2}};
  Repose rocks{38, 41}, sand{32, 34};
};

enum class ToolShape { kSphere, kBox, kMesh, kTunnel, kCrack, kDitch, kBerm };

// The region that an edit changes. The last three shapes follow the ground along their path.
struct Tool {
  ToolShape shape = ToolShape::kSphere;
  std::vector<Vec3> path;  // of a sphere, its centre alone
  bool is_smooth = false;
  double radius = 0;
  Box box;
  TriangleMesh mesh;  // closed
  double width = 0, depth = 0, height = 0;
  double side_slope = 35;
  double roughness = 0, roughness_length = 1;
};

}  // namespace scree::landscape

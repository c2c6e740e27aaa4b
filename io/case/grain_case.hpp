// The tables of a case that tell of grains. The initial values are the defaults.
#pragma once

#include "scree/io/case/land_case.hpp"
#include "scree/solver/scene/granular.hpp"

namespace scree::io {

enum class GrainShape { kSphere, kTetrahedron, kElongated, kMesh };

struct GrainsEntry {
  GrainShape shape = GrainShape::kSphere;
  double aspect = 2;
  std::optional<std::filesystem::path> shape_file;
  std::int64_t spheres = 8;
  std::optional<double> diameter;
  double spread = 0.1;
  NumberRows grading{2, "[diameter, share passing]", {}};
  std::optional<std::filesystem::path> file;
  UpAxis up = UpAxis::kZ;
  grains::Population population;  // but for what follows from the above
};

struct WindEntry {
  FlowEntry flow;  // of which only the file's keys are used
  UpAxis up = UpAxis::kZ;
  grains::Wind wind;  // but for its field
};

}  // namespace scree::io

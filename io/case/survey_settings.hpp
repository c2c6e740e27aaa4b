// How each step of a survey works. The initial values are the defaults; survey_keys.cpp names the
// keys. A length that is left empty follows from the spacing of the points.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree::io {

// Which side of a cloud is air. With neither, it is the side that faces up on the whole.
struct AirSettings {
  std::optional<Vec3> viewpoint, facing;
};

enum class Vegetation { kClass, kShape, kKeep };

struct CleanSettings {
  Box crop;
  std::optional<double> thin, outliers;
  Vegetation vegetation = Vegetation::kClass;
  std::vector<std::int64_t> classes{3, 4, 5, 7, 18};
  std::vector<double> scales;
  double scatter = 0.15;
};

struct ChangeSettings {
  std::vector<double> normal_radii;
  std::optional<double> radius, core_spacing, error, least, least_volume;
  double depth = 5;
};

struct MeshSettings {
  std::optional<double> cell, gap, holes;
};

struct JointSettings {
  Box box;
  std::optional<double> tolerance, least_area;
  double spread = 20;
};

struct SampleSettings {
  double spacing = 0.1, noise = 0.01;
  std::int64_t seed = 0;
};

}  // namespace scree::io

// The settings of one stage of erosion. The initial values are the case file's defaults.
#pragma once

#include "scree/physics/erosion.hpp"
#include "scree/solver/geometry/flow_field.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::erosion {

// How the land is represented while particles erode it.
enum class Form { kLayers, kHeightfield, kVoxels, kBinary, kDistance };

// How the air and the water move.
struct FlowSettings {
  Vec3 velocity;  // m/s, wherever the field has none
  FlowField field;
  double gusts = 0;    // m/s
  double shelter = 0;  // degrees; the slope of the wind shadow behind high ground
};

struct Start {
  Box box;    // if empty, particles start on the ground
  Area area;  // of that ground; if empty, all of it
  std::optional<Vec3> velocity;
  double spread = 0;  // m/s
  double load = 0;    // as a share of the capacity
};

struct Settings {
  Form form = Form::kLayers;
  std::int64_t iterations = 1, particles = 1000;
  std::vector<double> radii;  // one, or the least and the most
  std::optional<double> life;
  ParticleLaw law;
  Start start;
  FlowSettings flow;
  bool is_submerged = false;
  bool stabilises = false;
  landscape::LayerMaterial deposit = landscape::LayerMaterial::kSand;
};

}  // namespace scree::erosion

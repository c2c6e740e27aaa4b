// Grains as the case asks for them. The initial values are the case file's defaults.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scree/solver/geometry/flow_field.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::grains {

// One sphere of a grain.
struct Pebble {
  Vec3 centre;
  double radius = 0;
};

// The shape of a grain, about its centre of mass and in its principal axes. It is scaled so that
// the sphere of equal volume has unit diameter.
struct Clump {
  std::vector<Pebble> pebbles{{{}, 0.5}};
  Vec3 inertia = uniform(0.1);  // per unit mass
  double reach = 0.5;           // the distance to its farthest point
};

// A point of a sieve curve.
struct Sieve {
  double diameter;
  double passing;  // the share of the mass that is finer
};

enum class Placing { kPacked, kLoose, kPoured };
// Fixed grains keep their given velocity. Those of a lid move as one, under its pressure.
enum class MotionType { kFree, kFixed, kLid };

// A population is one [[grains]] entry: grains of one kind, and where they start.
struct Population {
  Clump clump;
  std::vector<Sieve> grading;  // rises from 0 to 1
  double density = 2650;
  double young = 1e7;
  double friction = 0.5, rolling_friction = 0.01, restitution = 0.5;
  double moisture = 0;  // the water's mass over the grains'

  Box box;
  TriangleMesh mesh;  // if there is one, it is closed, and the box bounds it
  Placing placing = Placing::kPacked;
  std::optional<std::int64_t> count;
  Vec3 velocity;
  MotionType motion = MotionType::kFree;
  double pressure = 0;  // Pa, with which a lid presses down

  double smallest() const { return grading.front().diameter; }
  double largest() const { return grading.back().diameter; }
};

// The settings that all populations share.
struct Settings {
  std::optional<double> step, cell;
  double surface_tension = 0.072, contact_angle = 0;
  double spreading_time = 1;
  Vec3 shake;  // m, the amplitude of all that holds them
  double frequency = 10;
};

struct Wind {
  Vec3 velocity;  // m/s, outside the field
  erosion::FlowField field;
  double density = 1.2, viscosity = 1.8e-5;
  double shelter = 1;
  double ramp = 0;  // s
};

struct Granular {
  std::vector<Population> populations;
  Settings settings;
  std::optional<Wind> wind;

  bool is_shaken() const { return settings.shake != Vec3{}; }
};

}  // namespace scree::grains

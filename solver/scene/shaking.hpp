// A record of the ground's acceleration.
//
// Everything is solved in the frame of the ground. There the shaking is a body force, and gravity
// is felt less the ground's acceleration.
#pragma once

#include <vector>

#include "scree/physics/vector.hpp"

namespace scree {

struct GroundSample {
  double time;        // s
  Vec3 acceleration;  // m/s2
};

struct Shaking {
  // In ascending time. The acceleration is linear between them, and zero before and after.
  std::vector<GroundSample> record;

  bool empty() const { return record.empty(); }
  // Whether any of the record is still to come.
  bool lasts_beyond(double time) const { return !empty() && time < record.back().time; }
  // The exact mean between two times, so that a step of any length takes the right impulse.
  Vec3 mean_acceleration(double from, double to) const;
};

}  // namespace scree

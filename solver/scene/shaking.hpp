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

// The index of the first sample after a time, but at least 1 and at most the last's.
SCREE_INLINE int first_sample_after(const GroundSample* record, int count, double time) {
  int next = 1;
  for (int high = count - 1; next < high;) {
    const int middle = next + (high - next) / 2;
    if (record[middle].time > time)
      high = middle;
    else
      next = middle + 1;
  }
  return next;
}

// The exact mean of a record between two times, for the host or a kernel.
SCREE_FUNCTION Vec3 mean_of_record(const GroundSample* record, int count, double from, double to) {
  if (count < 2 || to <= from) return {};
  Vec3 impulse;
  for (int next = first_sample_after(record, count, from);
       next < count && to > record[next - 1].time; ++next) {
    const GroundSample &a = record[next - 1], &b = record[next];
    const double start = max(from, a.time), end = min(to, b.time);
    if (end <= start) break;
    const double share = (0.5 * (start + end) - a.time) / (b.time - a.time);
    impulse += (end - start) * (a.acceleration + share * (b.acceleration - a.acceleration));
  }
  return impulse / (to - from);
}

struct Shaking {
  // In ascending time. The acceleration is linear between them, and zero before and after.
  std::vector<GroundSample> record;

  bool empty() const { return record.empty(); }
  // Whether any of the record is still to come.
  bool lasts_beyond(double time) const { return !empty() && time < record.back().time; }
  // The exact mean between two times, so that a step of any length takes the right impulse.
  Vec3 mean_acceleration(double from, double to) const;
  // The greatest magnitude, in m/s2.
  double peak_acceleration() const;
};

}  // namespace scree

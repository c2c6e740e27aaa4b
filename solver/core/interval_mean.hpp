// The mean of a quantity over the steps since the last row of a table.
#pragma once

#include "scree/physics/vector.hpp"
#include "scree/solver/core/saved_state.hpp"

namespace scree {

struct IntervalMean {
  Vec3 mean;
  double span = 0;  // s, over which the next step continues that mean
  double row = 0;   // the number of the last row that was due

  // Adds the step that ends at this time. A row falls on the first step that ends within half a
  // step of its time, as in Schedule.
  void add(Vec3 value, double time, double dt, double interval) {
    mean = (span * mean + dt * value) / (span + dt);
    const double due = interval > 0 ? floor((time + dt / 2) / interval) : row + 1;
    span = std::exchange(row, due) == due ? span + dt : 0;
  }

  static void serialize(auto& self, const auto& visit) {
    visit("forces", self.mean);
    visit("spans", self.span, kMayBeAbsent);
    visit("rows", self.row, kMayBeAbsent);
  }
};

}  // namespace scree

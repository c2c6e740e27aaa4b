// The last state of a run, for comparing it with another's.
#pragma once

#include <cmath>
#include <map>

#include "scree/tests/support/results.hpp"

namespace scree::test {

using Columns = std::map<std::string, std::vector<double>>;

inline Columns state_of(const Results& results) {
  Columns state;
  for (const char* name : {"id", "material", "mass", "position", "velocity", "pressure"})
    state[name] = results.points(name);
  for (const char* name : {"x", "z", "vx", "vz", "wy", "qw"})
    state[name] = results.blocks().column(name);
  return state;
}

// The largest difference in any column, over that column's largest value.
inline double difference(const Columns& a, const Columns& b) {
  double worst = 0;
  for (const auto& [name, values] : a) {
    if (b.at(name).size() != values.size()) return INFINITY;
    double apart = 0, scale = 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      apart = std::max(apart, std::abs(values[i] - b.at(name)[i]));
      scale = std::max(scale, std::abs(values[i]));
    }
    worst = std::max(worst, apart / scale);
  }
  return worst;
}

}  // namespace scree::test

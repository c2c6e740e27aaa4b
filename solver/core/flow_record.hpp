// What the points of a run have done on the map, at its lines and in its zones.
#pragma once

#include <vector>

#include "scree/physics/portable.hpp"

namespace scree {

// Of a cell of the map. Depths are plumb, and the speed is the mean over the depth.
struct FlowCell {
  int cell = 0;
  double depth = 0, speed = 0, pressure = 0;  // the greatest, in m, m/s and Pa
  double arrival = kInfinity;                 // s
  double change = 0;                          // m: the solids at the end, less the layers lost
};

// What has crossed a line towards its right, or what lies in a zone.
struct FlowCount {
  double arrival = kInfinity;             // s
  double solid_mass = 0, water_mass = 0;  // kg
  double volume = 0;                      // m3
  double peak = 0;  // the greatest discharge in m3/s, or the greatest volume in the zone

  // Adds that of other matter. The peaks need not coincide, so their sum is an upper bound.
  void operator+=(const FlowCount& other) {
    arrival = min(arrival, other.arrival);
    solid_mass += other.solid_mass, water_mass += other.water_mass;
    volume += other.volume, peak += other.peak;
  }
};

struct FlowRecord {
  std::vector<FlowCell> cells;
  std::vector<FlowCount> lines, zones;
  std::vector<double> peak_loads;  // N, on each line's fence
};

}  // namespace scree

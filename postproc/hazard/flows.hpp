// What the flows of all runs add up to, on the map and at lines and zones.
#pragma once

#include <map>

#include "scree/postproc/hazard/tally.hpp"
#include "scree/solver/core/flow_record.hpp"

namespace scree::hazard {

// Depths that are summed over the runs are whole micrometres, so their order does not matter.
struct FlowCellRecord {
  double depth = 0, speed = 0, pressure = 0;  // the greatest of any run
  double arrival = kInfinity;                 // the earliest
  double runs = 0;                            // in which the flow has reached it
  double deposited = 0, eroded = 0;

  static constexpr double kUnit = 1e-6;  // m

  void operator+=(const FlowCellRecord& other) {
    depth = max(depth, other.depth), speed = max(speed, other.speed);
    pressure = max(pressure, other.pressure), arrival = min(arrival, other.arrival);
    runs += other.runs, deposited += other.deposited, eroded += other.eroded;
  }
};

// A line's or a zone's count in one run.
struct FlowRow {
  FlowCount count;
  double peak_load = NAN;  // N, of a fence
};

class Flows {
 public:
  void add(std::int64_t run, const FlowRecord& flow);

  bool empty() const { return cells_.empty() && rows_.empty(); }
  void pack(std::vector<double>& values) const;
  void merge(Unpacker& values);

  const std::map<int, FlowCellRecord>& cells() const { return cells_; }
  // By run: the lines, and then the zones.
  const std::map<std::int64_t, std::vector<FlowRow>>& rows() const { return rows_; }

 private:
  std::map<int, FlowCellRecord> cells_;
  std::map<std::int64_t, std::vector<FlowRow>> rows_;
};

}  // namespace scree::hazard

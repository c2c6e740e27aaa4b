// A discharge that changes with time.
#pragma once

#include <algorithm>
#include <vector>

namespace scree {

// It is linear between its rows, and zero before the first and after the last.
class Hydrograph {
 public:
  // In s and m3/s. The time is not before that of the last row.
  void add(double time, double discharge) {
    rows_.push_back({time, discharge, empty() ? 0 : rows_.back().volume_at(time, discharge)});
    peak_ = std::max(peak_, discharge);
  }

  bool empty() const { return rows_.empty(); }
  double peak() const { return peak_; }
  // The volume in m3 that flows from the time 0 to this one.
  double volume(double time) const { return volume_since_first(time) - volume_since_first(0); }

 private:
  struct Row {
    double time, discharge, volume;

    double volume_at(double later, double later_discharge) const {
      return volume + 0.5 * (discharge + later_discharge) * (later - time);
    }
  };

  double volume_since_first(double time) const {
    const auto next = std::ranges::upper_bound(rows_, time, {}, &Row::time);
    if (next == rows_.begin()) return 0;
    const Row& last = next[-1];
    if (next == rows_.end()) return last.volume;
    const double share = (time - last.time) / (next->time - last.time);
    return last.volume_at(time, last.discharge + share * (next->discharge - last.discharge));
  }

  std::vector<Row> rows_;
  double peak_ = 0;
};

}  // namespace scree

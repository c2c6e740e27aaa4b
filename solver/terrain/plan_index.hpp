// Builds and owns a PlanIndexView.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/geometry/area.hpp"
#include "scree/solver/terrain/plan_index_view.hpp"

namespace scree {

class PlanIndex {
 public:
  explicit PlanIndex(Vec3 origin) : origin_(plan(origin)) {}
  // Of that area alone, and closed.
  explicit PlanIndex(const Area& area, Vec3 origin = {}) : PlanIndex(origin) {
    add(area);
    close();
  }

  // Owners are numbered as they are added. A file holds areas or lines, not both.
  void add(const Area& area);
  void add(const std::vector<Polyline>& lines);
  // After the last.
  void close();

  PlanIndexView view(Side side) const;

 private:
  void add_edge(Vec2 from, Vec2 to, double station);

  Vec2 origin_;
  int owners_ = 0, polygons_ = 0;
  Box bounds_;
  DualArray<int> band_starts_;
  DualArray<PlanEdge> edges_;
  DualArray<PlanMask> masks_;
  DualArray<std::uint64_t> bits_;
};

}  // namespace scree

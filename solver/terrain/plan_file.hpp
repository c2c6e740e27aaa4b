// Builds and owns a PlanIndex.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/geometry/area.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree {

class PlanFile {
 public:
  explicit PlanFile(Vec3 origin) : origin_(plan(origin)) {}
  // Of that area alone, and closed.
  explicit PlanFile(const Area& area, Vec3 origin = {}) : PlanFile(origin) {
    add(area);
    close();
  }

  // Owners are numbered as they are added. A file holds areas or lines, not both.
  void add(const Area& area);
  void add(const std::vector<Polyline>& lines);
  // After the last.
  void close();

  PlanIndex view(Side side) const;

 private:
  void add_edge(Vec2 from, Vec2 to, double station);

  Vec2 origin_;
  int owners_ = 0, polygons_ = 0;
  Box bounds_;
  Mirrored<int> band_starts_;
  Mirrored<PlanEdge> edges_;
  Mirrored<PlanMask> masks_;
  Mirrored<std::uint64_t> bits_;
};

}  // namespace scree

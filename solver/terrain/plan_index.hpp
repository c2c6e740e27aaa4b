// A spatial index of areas or lines on the map. Their edges are sorted into bands of y, so that a
// query tests only the edges of one band or a few. Kernels use the view, and PlanIndex owns its
// data.
#pragma once

#include <cstdint>

#include "scree/solver/core/device.hpp"
#include "scree/solver/geometry/area.hpp"

namespace scree {

struct PlanEdge {
  Vec2 from, to;
  int owner;       // the area or line
  int polygon;     // of an area; a band's edges are sorted by it
  double station;  // m along a line, at `from`
};

struct PlanMask {
  PlanGrid grid;
  int owner;
  std::int64_t first_bit;
};

struct PlanCrossing {
  int owner;
  double fraction;  // of the path
  double station;   // m along the line
  Vec2 normal;      // of the line, to its right
};

struct PlanIndexView {
  Box bounds;  // of the edges
  int band_count = 0, mask_count = 0;
  const int* band_starts = nullptr;
  const PlanEdge* edges = nullptr;
  const PlanMask* masks = nullptr;
  const std::uint64_t* bits = nullptr;

  SCREE_INLINE bool empty() const { return band_count + mask_count == 0; }
  SCREE_INLINE int band_of(double y) const {
    const double share = (y - bounds.low.y) / max(bounds.size().y, 1e-9);
    return static_cast<int>(clamp(share * band_count, 0.0, band_count - 1.0));
  }

  // Calls visit(owner) once for each area that holds the place. Polygons use the even-odd rule.
  template <class Visit>
  SCREE_INLINE void each_around(Vec2 place, const Visit& visit) const {
    for (int m = 0; m < mask_count; ++m) {
      const int cell = masks[m].grid.cell_at(place);
      const std::int64_t bit = masks[m].first_bit + cell;
      if (cell >= 0 && (bits[bit / 64] >> (bit % 64) & 1) != 0) visit(masks[m].owner);
    }
    if (band_count == 0 || !bounds.contains(at_height(place, 0))) return;
    const int band = band_of(place.y), end = band_starts[band + 1];
    bool inside = false;
    int visited = -1;
    for (int e = band_starts[band]; e < end; ++e) {
      const PlanEdge& edge = edges[e];
      const bool rises = edge.to.y > place.y;
      if (rises != (edge.from.y > place.y) &&
          rises == (cross(edge.to - edge.from, place - edge.from) > 0)) {
        inside = !inside;
      }
      if (e + 1 < end && edges[e + 1].polygon == edge.polygon) continue;
      if (inside && edge.owner != visited) visit(visited = edge.owner);
      inside = false;
    }
  }

  SCREE_FUNCTION bool holds(Vec2 place) const {
    bool found = false;
    each_around(place, [&](int /*owner*/) { found = true; });
    return found;
  }

  // Calls visit(PlanCrossing) wherever a straight path crosses a line. A point exactly on a line
  // counts as left of it, so a path through a corner, or one made in two steps, crosses only once.
  template <class Visit>
  SCREE_INLINE void each_crossing(Vec2 from, Vec2 to, const Visit& visit) const {
    if (band_count == 0 || max(from.x, to.x) < bounds.low.x || min(from.x, to.x) > bounds.high.x ||
        max(from.y, to.y) < bounds.low.y || min(from.y, to.y) > bounds.high.y)
      return;
    const int first = band_of(min(from.y, to.y)), last = band_of(max(from.y, to.y));
    for (int band = first; band <= last; ++band) {
      for (int e = band_starts[band]; e < band_starts[band + 1]; ++e) {
        const PlanEdge& edge = edges[e];
        const Vec2 span = edge.to - edge.from;
        const double before = cross(span, from - edge.from), after = cross(span, to - edge.from);
        if ((before >= 0) == (after >= 0)) continue;
        const double start = cross(to - from, edge.from - from),
                     end = cross(to - from, edge.to - from);
        // An edge may be stored in several bands, and counts only in the first.
        if ((start >= 0) == (end >= 0) || band != max(first, band_of(min(edge.from.y, edge.to.y))))
          continue;
        visit(PlanCrossing{edge.owner, before / (before - after),
                           edge.station + norm(span) * start / (start - end),
                           (1 / norm(span)) * Vec2{span.y, -span.x}});
      }
    }
  }
};

class PlanIndex {
 public:
  explicit PlanIndex(Vec3 origin) : origin_(plan(origin)) {}
  // Indexes this area alone, and is ready for queries.
  explicit PlanIndex(const Area& area, Vec3 origin = {}) : PlanIndex(origin) {
    add(area);
    close();
  }

  // Owners are numbered as they are added. An index holds areas or lines, but not both.
  void add(const Area& area);
  void add(const std::vector<Polyline>& lines);
  // Builds the bands. Call it after the last add(), and before view().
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

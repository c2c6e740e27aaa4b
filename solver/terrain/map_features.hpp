// What stands on the terrain or is drawn on it: forests, fences, lines and zones.
#pragma once

#include "scree/solver/terrain/terrain.hpp"

namespace scree {

struct StandingStem {
  Stem stem;
  double top;  // the height of its tip; minus infinity off the terrain
  int id;      // its index in the scene
};

// A uniform grid of tree stems. Each is stored in the cell that holds its axis.
struct StemGrid {
  PlanGrid grid;
  double widest = 0;  // m, the greatest radius
  const int* cell_starts = nullptr;
  const StandingStem* stems = nullptr;

  SCREE_INLINE bool empty() const { return grid.columns == 0; }

  // Visits the stems that come within `radius` of the point in plan, and are taller than it.
  template <class Visit>
  SCREE_INLINE void each_near(Vec3 point, double radius, const Visit& visit) const {
    if (empty()) return;
    const Vec2 reach{radius + widest, radius + widest};
    const Vec2 low = grid.in_cells(plan(point) - reach), high = grid.in_cells(plan(point) + reach);
    const bool meets = min(high.x, high.y) >= 0 && low.x < grid.columns && low.y < grid.rows;
    if (!meets) return;
    const int first = static_cast<int>(max(low.x, 0.0)),
              last = static_cast<int>(min(high.x, grid.columns - 1.0));
    for (int row = static_cast<int>(max(low.y, 0.0)); row <= min(high.y, grid.rows - 1.0); ++row) {
      const int* starts = cell_starts + row * grid.columns;
      for (int s = starts[first]; s < starts[last + 1]; ++s) {
        const Vec2 away = stems[s].stem.place - plan(point);
        if (dot(away, away) <= square(radius + stems[s].stem.radius) && point.z < stems[s].top)
          visit(stems[s]);
      }
    }
  }
};

// Where a fence ends, or goes on as a lower one.
struct FenceEnd {
  Vec2 place;
  int line;
  double next_height;  // m; 0 if nothing follows
};

// The view for kernels. Stems and fences are numbered together: first the stems, then the lines.
struct MapFeaturesView {
  PlanIndexView forests, lines, zones;
  const Canopy* canopies = nullptr;  // for each forest
  const LineRole* roles = nullptr;   // for each line
  bool has_apex = false;             // whether any line is an apex
  StemGrid stem_grid;
  int stem_count = 0, end_count = 0;
  const FenceEnd* ends = nullptr;

  // Whether several blocks wear the same stems and fences. If so, `absorbed` holds the energy that
  // each had absorbed at the start of the step.
  bool is_shared = false;
  const double* absorbed = nullptr;  // J; null while all are intact
};

class MapFeatures {
 public:
  MapFeatures(const Scene& scene, const Terrain& terrain, Vec3 origin);

  MapFeaturesView view(Side side) const;

 private:
  void find_fence_ends(const std::vector<Line>& lines, Vec3 origin);
  void index_stems(const std::vector<Stem>& stems, const Terrain& terrain, Vec3 origin);

  PlanIndex forests_, lines_, zones_;
  DualArray<Canopy> canopies_;
  DualArray<LineRole> roles_;
  DualArray<FenceEnd> ends_;
  PlanGrid stem_grid_;
  double widest_ = 0;
  DualArray<int> cell_starts_;
  DualArray<StandingStem> stems_;
};

}  // namespace scree

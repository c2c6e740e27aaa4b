#include "scree/solver/terrain/map_features.hpp"

#include <algorithm>
#include <numeric>

namespace scree {

MapFeatures::MapFeatures(const Scene& scene, const Terrain& terrain, Vec3 origin)
    : forests_(origin), lines_(origin), zones_(origin) {
  for (const Forest& forest : scene.forests) {
    forests_.add(forest.area);
    canopies_.host.push_back(forest.canopy);
  }
  for (const Line& line : scene.lines) {
    lines_.add(line.path);
    roles_.host.push_back(line.role);
  }
  for (const Zone& zone : scene.zones) zones_.add(zone.area);
  for (PlanIndex* index : {&forests_, &lines_, &zones_}) index->close();
  canopies_.to_device();
  roles_.to_device();
  // In plane strain a fence has no ends.
  if (!scene.domain || !scene.domain->plane_strain) find_fence_ends(scene.lines, origin);
  if (!scene.stems.empty()) index_stems(scene.stems, terrain, origin);
}

// A fence continues past an end if a second line leaves a small square about that end.
void MapFeatures::find_fence_ends(const std::vector<Line>& lines, Vec3 origin) {
  constexpr double kJoint = 0.05;  // m
  constexpr Vec2 kCorners[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 1}};
  const PlanIndexView index = lines_.view(Side::kHost);
  for (int line = 0; line < std::ssize(lines); ++line) {
    for (const Polyline& path : lines[line].path) {
      if (lines[line].role.height == 0 || path.empty()) continue;
      for (const Vec2 given : {path.front(), path.back()}) {
        FenceEnd end{given - plan(origin), line, 0};
        int own = 0;
        for (int k = 0; k < 4; ++k) {
          index.each_crossing(end.place + kJoint * kCorners[k],
                              end.place + kJoint * kCorners[k + 1], [&](const PlanCrossing& next) {
                                if (next.owner == line && ++own == 1) return;
                                end.next_height =
                                    max(end.next_height, lines[next.owner].role.height);
                              });
        }
        if (end.next_height < lines[line].role.height) ends_.host.push_back(end);
      }
    }
  }
  ends_.to_device();
}

void MapFeatures::index_stems(const std::vector<Stem>& stems, const Terrain& terrain, Vec3 origin) {
  const TerrainView surface = terrain.view(Side::kHost);
  const double sky = terrain.bounds().high.z + 1;
  Box box;
  for (Stem stem : stems) {
    stem.place = stem.place - plan(origin);
    const double foot = surface.ground_below(at_height(stem.place, sky));
    stems_.host.push_back({stem, foot + stem.height, stems_.size()});
    box.include(at_height(stem.place, 0));
    widest_ = max(widest_, stem.radius);
  }
  // The cells hold about one stem each, even if the stems stand in a row.
  const Vec3 size = box.size();
  const double cell =
      max(max(sqrt(size.x * size.y / stems_.size()), norm(size) / stems_.size()), 1.0);
  stem_grid_ = {plan(box.low),
                {cell, 0},
                {0, cell},
                static_cast<int>(size.x / cell) + 2,
                static_cast<int>(size.y / cell) + 2};

  const auto cell_of = [&](const StandingStem& each) {
    return stem_grid_.cell_at(each.stem.place);
  };
  std::ranges::sort(stems_.host, {},
                    [&](const StandingStem& each) { return std::pair(cell_of(each), each.id); });
  std::vector<int>& starts = cell_starts_.host;
  starts.resize(stem_grid_.size() + 1);
  for (const StandingStem& each : stems_.host) ++starts[cell_of(each) + 1];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  cell_starts_.to_device();
  stems_.to_device();
}

MapFeaturesView MapFeatures::view(Side side) const {
  return {forests_.view(side),
          lines_.view(side),
          zones_.view(side),
          canopies_.data(side),
          roles_.data(side),
          std::ranges::any_of(roles_.host, &LineRole::is_apex),
          {stem_grid_, widest_, cell_starts_.data(side), stems_.data(side)},
          stems_.size(),
          ends_.size(),
          ends_.data(side)};
}

}  // namespace scree

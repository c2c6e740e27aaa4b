// How far the points of each material have run out at the end, and how high they lie.
#include "scree/io/read/frame_file.hpp"
#include "scree/postproc/converge/reading.hpp"
#include "scree/postproc/report/front.hpp"

namespace scree::converge {
namespace {

using Points = std::span<const io::FramePoint>;

// Places whose convex hull holds the fill in plan, unless only its box does.
Polyline outline_of(const Fill& fill) {
  Polyline places;
  for (const Vec3 vertex : fill.mesh.vertices) places.push_back(plan(vertex));
  for (const Polygon& polygon : fill.area.polygons)
    std::ranges::copy(polygon.rings.front(), std::back_inserter(places));
  const auto& [grid, chosen] = fill.area.mask;
  for (int cell = 0; cell < std::ssize(chosen); ++cell) {
    if (!chosen[cell]) continue;
    for (const double along : {-0.5, 0.5}) {
      for (const double across : {-0.5, 0.5})
        places.push_back(grid.centre(cell) + along * grid.next_column + across * grid.next_row);
    }
  }
  return places;
}

// The convex hull of a fill in plan, by the tangents to it.
class Footprint {
 public:
  Footprint(const Fill& fill, const Scene& scene) {
    // A distance is then within 0.04 %.
    constexpr int kTangents = 120;
    const int count = scene.domain && scene.domain->plane_strain ? 2 : kTangents;
    const Polyline outline = outline_of(fill);
    for (int n = 0; n < count; ++n) {
      const Vec2 out{cos(2 * kPi * n / count), sin(2 * kPi * n / count)};
      const auto along = [&](Vec2 place) { return dot(place, out); };
      const Box& box = fill.box;
      double offset =
          along({(out.x > 0 ? box.high : box.low).x, (out.y > 0 ? box.high : box.low).y});
      if (!outline.empty()) offset = min(offset, along(std::ranges::max(outline, {}, along)));
      tangents_.emplace_back(out, offset);
    }
  }

  // It is negative inside.
  double distance(Vec2 place) const {
    double farthest = -kInfinity;
    for (const auto& [out, offset] : tangents_) farthest = max(farthest, dot(place, out) - offset);
    return farthest;
  }

 private:
  std::vector<std::pair<Vec2, double>> tangents_;
};

// Of the foremost point of the body, beyond the nearest fill of its material.
double farthest_reach(const Scene& scene, Points points, int material) {
  // A part that has broken away counts, unless it is no more than spray.
  constexpr double kBody = 0.95;
  std::vector<Footprint> starts;
  for (const Fill& fill : scene.fills) {
    if (fill.material == material || (material == scene.water() && fill.saturation == 1))
      starts.emplace_back(fill, scene);
  }
  std::vector<double> reaches;
  for (const io::FramePoint& point : points) {
    if (point.material != material) continue;
    double& reach = reaches.emplace_back(kInfinity);
    for (const Footprint& start : starts) reach = min(reach, start.distance(plan(point.position)));
  }
  return report::front_of(std::move(reaches), kBody, scene.grid.cell);
}

// For each material, its highest point plumb over the ground, or NaN. In each column of cells, only
// the stack that stands on the ground counts, so that spray is no deposit.
std::vector<double> highest_points(const Scene& scene, const World& world, Points points) {
  constexpr double kGap = 2;  // cells, at which a stack ends
  const double cell = scene.grid.cell;
  const WorldView view = world.on_host();
  std::vector<std::tuple<double, double, double, int>> sorted;
  for (const io::FramePoint& point : points) {
    const Vec3 place = point.position - world.origin();
    if (const double height = place.z - view.ground_below(place); std::isfinite(height)) {
      sorted.emplace_back(floor(place.x / cell), view.planar ? 0 : floor(place.y / cell), height,
                          point.material);
    }
  }
  std::ranges::sort(sorted);
  std::vector<double> highest(scene.materials.size(), NAN);
  Vec2 column{NAN, NAN};
  for (double top = 0; const auto& [x, y, height, material] : sorted) {
    if (column != Vec2{x, y}) column = {x, y}, top = 0;
    if (height > top + kGap * cell) continue;
    top = height;
    highest[material] = std::fmax(highest[material], height);
  }
  return highest;
}

}  // namespace

void add_deposits(const Scene& scene, const World& world, const std::filesystem::path& results,
                  const std::string& remark, Readings& readings) {
  if (scene.fills.empty()) return;
  const std::vector<io::FramePoint> points = io::read_point_frame(results / "final" / "points.hdf");
  const std::vector<double> highest = highest_points(scene, world, points);
  // A point stands for the material so far around it.
  const double around = 0.5 * scene.grid.cell / static_cast<double>(scene.grid.points_per_edge);
  const double scale = length_scale(scene, world);
  for (int material = 0; material < std::ssize(scene.materials); ++material) {
    // A layer's points are wherever it has woken, and have not come from a fill.
    if (std::ranges::count(scene.fills, material, &Fill::material) == 0 ||
        std::ranges::count(scene.mantle.materials, material) > 0)
      continue;
    const std::string name = "deposit." + scene.materials[material].name;
    const double run_out = farthest_reach(scene, points, material) + around;
    readings.push_back({name + ".run_out", "m", run_out < 0 ? 0 : run_out, scale, remark});
    readings.push_back({name + ".height", "m", highest[material] + around, scale, remark});
  }
}

}  // namespace scree::converge

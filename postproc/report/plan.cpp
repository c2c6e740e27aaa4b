// The site from above.
#include <fmt/format.h>

#include "scree/postproc/report/labels.hpp"
#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"

namespace scree::report {
namespace {

constexpr int kPixels = 600;  // across the shading
constexpr std::size_t kMostPaths = 200, kMostPathPoints = 400, kMostDots = 5000;
constexpr std::size_t kMostEllipses = 6, kFewestStops = 10;

// With a margin, and in proportions that suit a page.
Box view_around(const Box& shown) {
  const Vec3 size = shown.size();
  const double margin = max(0.08 * max(size.x, size.y), 0.05);
  Vec3 half = 0.5 * size + uniform(margin);
  half = {max(half.x, half.y), max(half.y, 0.4 * half.x), 0};
  return {shown.centre() - half, shown.centre() + half};
}

Field heights_in(const Site& site, const Box& view) {
  double cell = view.size().x / kPixels;
  // Finer than a raster, the shading would show its triangles.
  const std::vector<TerrainPiece>& pieces = site.scene().terrain;
  if (pieces.size() == 1 && !pieces[0].heights.empty())
    cell = clamp(norm(pieces[0].heights.grid().next_column), cell, view.size().x / 40);
  Field heights{grid_over(view, cell)};
  for (int n = 0; n < heights.grid.size(); ++n)
    heights.values.push_back(site.top(heights.grid.centre(n)));
  return heights;
}

Json label_json(const std::optional<Label>& label) {
  return label ? Json{{"place", label->place}, {"is_upright", label->is_upright}} : Json();
}

// A mask is handed over on the grid of the shading, to be outlined.
Json area_json(const std::string& name, const Area& area, const PlanGrid& grid) {
  Json json{{"name", name},
            {"rings", Json::array()},
            {"mask", nullptr},
            {"label", label_json(label_of(area, grid.bounds()))}};
  for (const Polygon& polygon : area.polygons) {
    for (const Polyline& ring : polygon.rings) json["rings"].push_back(ring);
  }
  if (area.mask.chosen.empty()) return json;
  Field mask{grid};
  for (int n = 0; n < grid.size(); ++n) {
    const int cell = area.mask.grid.cell_at(grid.centre(n));
    mask.values.push_back(cell >= 0 && area.mask.chosen[cell] ? 1 : 0);
  }
  json["mask"] = mask;
  return json;
}

void add_drawings(const Site& site, const PlanGrid& grid, Json& json) {
  const Scene& scene = site.scene();
  for (const char* list : {"zones", "forests", "lines"}) json[list] = Json::array();
  for (const Zone& zone : scene.zones)
    json["zones"].push_back(area_json(zone.name, zone.area, grid));
  for (const Forest& forest : scene.forests)
    json["forests"].push_back(area_json("", forest.area, grid));
  const auto add_line = [&](const std::string& name, const char* kind,
                            const std::vector<Polyline>& paths) {
    json["lines"].push_back({{"name", name},
                             {"kind", kind},
                             {"paths", paths},
                             {"label", label_json(label_of(paths, grid.bounds()))}});
  };
  for (const Line& line : scene.lines)
    add_line(line.name, line.role.height > 0 ? "Fence" : "Line", line.path);
  for (const Section& section : scene.sections) add_line(section.name, "Section", {section.line});
  Curve stems;
  for (const Stem& stem : scene.stems) {
    if (grid.cell_at(stem.place) >= 0) stems.push_back(stem.place);
  }
  json["stems"] = scattered(stems, kMostDots);
}

// One for each [[block]] and [[debris]] with enough stops, or if those are many, for each kind.
Json ellipses_of(const Falls& falls) {
  std::map<std::string, Curve> groups, kinds;
  for (const Fall& fall : falls.all) {
    if (!fall.has_stopped()) continue;
    const char* table = fall.kind == "debris" ? "debris" : "block";
    groups[fmt::format("{}.{}", table, fall.entry)].push_back(plan(fall.end));
    kinds[fall.kind].push_back(plan(fall.end));
  }
  std::erase_if(groups, [](const auto& group) { return group.second.size() < kFewestStops; });
  Json list = Json::array();
  for (const auto& [name, stops] :
       groups.empty() || groups.size() > kMostEllipses ? kinds : groups) {
    if (stops.size() < kFewestStops) continue;
    const Ellipse ellipse = normal_ellipse(stops, 0.95);
    list.push_back({{"name", name},
                    {"stops", stops.size()},
                    {"centre", ellipse.centre},
                    {"length", 2 * ellipse.major},
                    {"width", 2 * ellipse.minor},
                    {"angle", ellipse.angle / radians(1)},
                    {"inside", ellipse.inside}});
  }
  return list;
}

void add_falls(const Falls& falls, Json& json) {
  std::map<std::string, Curve> places;
  std::map<std::string, const Fall*> farthest;
  for (const Fall& fall : falls.all) {
    places["start"].push_back(plan(fall.start));
    places[fall.fate].push_back(plan(fall.end));
    const Fall*& best = farthest[fall.fate];
    if (best == nullptr || fall.run_out > best->run_out) best = &fall;
  }
  json["places"] = Json::object();
  for (const auto& [name, all] : places) {
    Curve dots = scattered(all, kMostDots);
    // Thinning must not hide the block that matters most.
    if (dots.size() < all.size() && farthest.contains(name))
      dots.back() = plan(farthest[name]->end);
    json["places"][name] = {{"dots", dots}, {"count", all.size()}};
  }
  json["paths"] = Json::array();
  for (const BlockKey key : falls.some_paths(kMostPaths)) {
    Curve path;
    for (const PathPoint& point : evenly(falls.paths.at(key), kMostPathPoints))
      path.push_back(plan(point.position));
    json["paths"].push_back(path);
  }
  json["ellipses"] = ellipses_of(falls);
}

}  // namespace

Json plan_numbers(const Site& site, const Falls& falls, Box shown) {
  const std::optional<Domain>& domain = site.scene().domain;
  if (shown.empty() || (domain && domain->plane_strain)) return nullptr;
  // A fence that no block reaches is worth seeing, unless it would dwarf the falls.
  const Box near = shown.grown(0.3 * max(shown.size().x, shown.size().y));
  for (const Line& line : site.scene().lines) {
    for (const Polyline& path : line.path) {
      for (const Vec2 point : path)
        shown.include(each_min(each_max(at_height(point, 0), near.low), near.high));
    }
  }
  const Box view = view_around(shown);
  const Field heights = heights_in(site, view);
  Json json{{"low", plan(view.low)},
            {"high", plan(view.high)},
            {"heights", heights},
            {"shade", hillshade(heights)},
            {"scale_bar", round_up(view.size().x / 10)},
            {"has_north", !site.model().label.crs.empty()}};
  add_drawings(site, heights.grid, json);
  add_falls(falls, json);
  return json;
}

}  // namespace scree::report

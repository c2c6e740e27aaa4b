#include "scree/postproc/report/site.hpp"

#include <fmt/format.h>

namespace scree::report {
namespace {

// The case without what moves, whose files are not needed, and without the files that have gone.
io::Case standing_parts(const Folder& folder) {
  io::Case input = folder.input();
  input.blocks.clear(), input.debris.clear(), input.sources.clear();
  input.fills.clear(), input.inflows.clear(), input.grains.clear();
  input.probes.clear(), input.shaking.reset();
  const auto has_gone = [&](const std::optional<std::filesystem::path>& file) {
    if (std::error_code ignored; !file || exists(*file, ignored)) return false;
    folder.warn(fmt::format(
        "{} has gone, so maps and sections are drawn without it. Put it back, or correct its path "
        "in {}.",
        file->string(), input.file.string()));
    return true;
  };
  const auto drop_lost = [&](auto&... lists) {
    (std::erase_if(lists, [&](const auto& entry) { return has_gone(entry.drawing.file); }), ...);
  };
  drop_lost(input.zones, input.forests, input.fences, input.observers, input.sections);
  // Embankments stand on the other pieces, and what is drawn is checked against them all.
  const auto lacks_a_file = [&](const io::TerrainEntry& entry) {
    return std::ranges::count_if(entry.all_files(), has_gone) > 0;
  };
  if (std::ranges::count_if(input.terrain, lacks_a_file) > 0)
    input.terrain.clear(), input.land.reset();
  std::erase_if(input.layers, [&](const io::LayerEntry& layer) {
    return has_gone(layer.raster) || has_gone(layer.drawing.file);
  });
  for (io::LayerEntry& layer : input.layers) layer.wakes.reset();
  return input;
}

io::LoadedCase read_model(const Folder& folder) {
  const auto build = [](const io::Case& input) {
    // The run has given the files' warnings.
    return io::load_case(input, [](const std::string&) {}, *single_rank());
  };
  io::Case input = standing_parts(folder);
  try {
    return build(input);
  } catch (const Error& error) {
    // The files may have changed, or hold what the release that ran them let pass.
    folder.warn(fmt::format("maps and sections are drawn without the site. {}", error.what()));
  }
  input.terrain.clear(), input.land.reset(), input.layers.clear(), input.zones.clear();
  input.forests.clear(), input.fences.clear(), input.observers.clear(), input.sections.clear();
  return build(input);
}

Box bounds_of(const Scene& scene) {
  Box box = io::terrain_bounds(scene);
  if (scene.domain) box.include(scene.domain->box);
  return box;
}

}  // namespace

Curve SectionLine::cut(const std::array<Vec3, 3>& triangle) const {
  Curve segment;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 a = triangle[k], b = triangle[(k + 1) % 3];
    const double left_a = offset(plan(a)), left_b = offset(plan(b));
    if ((left_a > 0) == (left_b > 0)) continue;
    const Vec3 crossing = a + left_a / (left_a - left_b) * (b - a);
    segment.push_back({station(plan(crossing)), crossing.z});
  }
  return segment;
}

Site::Site(const Folder& folder)
    : model_(read_model(folder)),
      bounds_(bounds_of(scene())),
      origin_(bounds_.empty() ? Vec3{} : bounds_.centre()),
      terrain_(scene(), origin_),
      surface_(terrain_.view(Side::kHost)),
      is_profile_(std::ranges::none_of(folder.input().terrain, [](const io::TerrainEntry& entry) {
        return !entry.all_files().empty();
      })) {}

double Site::terrain_below(Vec3 point) const {
  return surface_.ground_below(point - origin_) + origin_.z;
}

double Site::floor_at(Vec2 place) const {
  const std::optional<Domain>& domain = scene().domain;
  if (!domain || domain->floor == Wall::kOpen) return -kInfinity;
  const double level = domain->box.low.z;
  return domain->box.contains(at_height(place, level)) ? level : -kInfinity;
}

double Site::top(Vec2 place) const {
  const double height = max(terrain_below(at_height(place, bounds_.high.z + 1)), floor_at(place));
  return std::isfinite(height) ? height : NAN;
}

Json Site::cut(const SectionLine& line, double from, double to) const {
  constexpr int kSteps = 800;
  constexpr double kThinnest = 1e-3;  // m, of a roof
  Curve ground;
  for (int step = 0; step <= kSteps; ++step) {
    const double station = from + (to - from) * step / kSteps;
    const Vec2 place = line.place(station);
    double lowest = top(place);
    for (double next = lowest; std::isfinite(next) && next >= floor_at(place);
         next = terrain_below(at_height(place, next - kThinnest)))
      lowest = next;
    ground.push_back({station, lowest});
  }

  Box column;
  column.include(at_height(line.place(from) - plan(origin_), -kInfinity));
  column.include(at_height(line.place(to) - plan(origin_), kInfinity));
  std::vector<Curve> outline;
  surface_.each_over(column, [&](int, const Triangle& facet) {
    const Curve segment =
        line.cut({facet.corner(0) + origin_, facet.corner(1) + origin_, facet.corner(2) + origin_});
    if (!segment.empty()) outline.push_back(segment);
  });
  return {{"from", from}, {"to", to}, {"ground", ground}, {"outline", outline}};
}

}  // namespace scree::report

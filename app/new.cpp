// scree new: writes a commented case to start from.
#include <fmt/format.h>

#include <algorithm>

#include "scree/api/console.hpp"
#include "scree/app/commands.hpp"
#include "scree/io/case/suggest.hpp"
#include "scree/io/write/geotiff.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::app {
namespace {

struct Template {
  std::string_view name, text;
};

constexpr Template kTemplates[] = {
#include "templates.inc"
};

// A cliff over a talus that runs out onto level ground, with shallow gullies.
double made_up_height(Vec2 place) {
  const double x = place.x + 2 * std::sin(place.y / 9);
  const double talus = 0.7 * 8 * std::log1p(exp((95 - max(x, 25.0)) / 8));
  return 500 + talus + 30 * clamp((25 - x) / 15, 0.0, 1.0) +
         0.3 * std::sin(place.x / 3) * std::sin(place.y / 4);
}

void write_made_up_slope(const std::filesystem::path& file) {
  const io::RasterFrame frame{{0, 1, 0, 160, 0, -1}, 180, 160};
  const PlanGrid grid = frame.in_metres(1);
  std::vector<io::CellValue> heights(grid.size());
  for (int cell = 0; cell < grid.size(); ++cell)
    heights[cell] = {cell, made_up_height(grid.centre(cell))};
  io::write_geotiff(file, frame, {}, {io::MapKind::kMeasure, "A made-up slope", "m"}, heights);
}

}  // namespace

std::vector<std::string_view> template_names() {
  std::vector<std::string_view> names;
  for (const Template& each : kTemplates) names.push_back(each.name);
  return names;
}

int start_case(const std::string& name, const std::filesystem::path& folder) {
  const auto* chosen = std::ranges::find(kTemplates, name, &Template::name);
  if (chosen == std::end(kTemplates))
    throw bad_input(
        fmt::format("there is no template \"{}\". {}", name, io::suggest(name, template_names())));
  const std::filesystem::path file = folder / "case.toml", slope = folder / "slope.tif";
  std::error_code ignored;
  const std::string suffix(io::kDraftSuffix);
  for (const std::string& taken :
       {file.string(), file.string() + suffix, slope.string() + suffix}) {
    if (exists(std::filesystem::symlink_status(taken, ignored)))
      throw bad_input(taken + " is there already. Choose another folder.");
  }
  io::make_folder(folder);
  // The user's own slope.tif stays.
  if (chosen->text.find("\"slope.tif\"") != std::string_view::npos &&
      !exists(symlink_status(slope, ignored)))
    write_made_up_slope(slope);
  io::replace_text(file, chosen->text);
  api::print(fmt::format("Wrote {}. Run it with: scree run {}\n", file.string(), folder.string()));
  return 0;
}

}  // namespace scree::app

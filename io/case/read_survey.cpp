// Reads a survey file, and checks what spans several of its keys.
#include <fmt/format.h>

#include <set>

#include "scree/io/case/document.hpp"
#include "scree/io/read/file.hpp"

namespace scree::io {
namespace {

void check_cliff(const Survey& survey) {
  if (survey.before.is_given() || survey.after.is_given())
    refuse(survey, "cliff", "makes both scans. Remove it, or their `file` and `meshes`.");
  const auto& sets = survey.cliff->sets.values;
  const auto is_sound = [](const auto& set) { return set[0] >= 0 && set[0] <= 90 && set[2] > 0; };
  if (sets.size() != 3 || !std::ranges::all_of(sets, is_sound))
    refuse(survey, "cliff.sets", "needs three rows, with dips from 0 to 90 and spacings above 0.");
  const auto normal = [&](int n) { return dip_normal(sets[n][0], sets[n][1]); };
  if (fabs(dot(normal(0), cross(normal(1), normal(2)))) < 0.2)
    refuse(survey, "cliff.sets", "bound no blocks, as they nearly share a direction. Turn one.");
}

void check_zones(const Survey& survey) {
  std::set<std::string> names;
  for (const SurveyZone& zone : survey.zones) {
    const std::string path = fmt::format("zone.{}", names.size());
    if (zone.drawing.polygon.empty() != zone.drawing.file.has_value())
      refuse(survey, path, "needs either `polygon` or `file`.");
    if (!names.insert(zone.name).second)
      refuse(survey, path + ".name", "is taken. Give each its own.");
  }
}

}  // namespace

Survey read_survey(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Survey survey;
  survey.file = reading::file_in(path, "survey.toml");
  read_tables(
      parse_document(survey.file, "survey", tables_of(survey), overrides), survey,
      [&] { return top_level_keys(survey); }, tables_of(survey));
  if (survey.cliff) {
    check_cliff(survey);
  } else if (!survey.before.is_given()) {
    refuse(survey, "before", "is missing. Give it a `file`, or `meshes` to sample.");
  }
  if (survey.air.facing == Vec3{}) refuse(survey, "facing", "has no direction. Give it one.");
  check_zones(survey);
  return survey;
}

}  // namespace scree::io

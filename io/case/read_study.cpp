// Reads a study file, and checks what spans several of its keys.
#include <fmt/format.h>

#include <set>

#include "scree/io/case/document.hpp"
#include "scree/io/read/file.hpp"

namespace scree::io {
namespace {

void check_range(const Study& study, const Factor& factor, const std::string& path) {
  const auto [least, most] = *factor.range;
  if (factor.is_logarithmic && least <= 0)
    refuse(study, path + ".range", "must be above 0, as `log` is true.");
  if (factor.is_whole && (least != floor(least) || most != floor(most)))
    refuse(study, path + ".range", "must have whole ends, as `whole` is true.");
  if (study.has_levels() && !factor.steps)
    refuse(study, path + ".steps", "is missing. Say how many values to take from the range.");
  if (!study.has_levels() && factor.steps)
    refuse(study, path + ".steps", R"(applies only with method "grid" or "list". Remove it.)");
}

std::int64_t level_count(const Factor& factor) {
  return factor.steps.value_or(std::ssize(factor.values.texts));
}

void check_factor(const Study& study, const Factor& factor, const std::string& path) {
  if (factor.range) check_range(study, factor, path);
  if (!factor.labels.empty() && factor.labels.size() != factor.values.texts.size()) {
    refuse(study, path + ".labels",
           fmt::format("has {} texts for {} values. Give one for each.", factor.labels.size(),
                       factor.values.texts.size()));
  }
  if (study.is_fit() && (!factor.range || factor.is_whole))
    refuse(study, path, "cannot be fitted. Give it a `range` of real numbers.");
  if (!study.has_levels() && !factor.range && level_count(factor) < 2)
    refuse(study, path + ".values", "has one value, so nothing varies. Move it to `set`.");
  const std::int64_t first = level_count(study.factors.front());
  if (study.method == Method::kList && level_count(factor) != first) {
    refuse(study, path,
           fmt::format("has {} values, but vary.0 has {}. A list takes one from each in turn.",
                       level_count(factor), first));
  }
}

void check_factors(const Study& study) {
  if (study.factors.empty())
    refuse(study, "vary", "is missing. Add a [[vary]] with a key, and a range or values.");
  std::vector<std::string> keys;
  for (int n = 0; const Factor& factor : study.factors) {
    const std::string path = fmt::format("vary.{}", n++);
    check_factor(study, factor, path);
    for (const std::string& key : factor.keys) {
      if (key.empty() || key.find('=') != std::string::npos)
        refuse(study, path + ".key", "is not a dotted key. Write it as in block.0.density.");
      // A table that is set whole would undo a key that was set within it.
      for (const std::string& earlier : keys) {
        if ((earlier + ".").starts_with(key + "."))
          refuse(study, path + ".key", fmt::format("replaces {}, which is varied too.", earlier));
      }
      keys.push_back(key);
    }
  }
}

void check_observed(const Study& study) {
  if (!study.is_fit()) {
    if (!study.observed.empty())
      refuse(study, "observed", R"(applies only with method "calibrate". Remove it.)");
    if (study.results.empty() && !study.material)
      refuse(study, "results", R"(is missing. Say what to measure, as ["run_out.mean"].)");
    return;
  }
  if (std::ranges::all_of(study.observed, [](const auto& set) { return set.left_out == 1; }))
    refuse(study, "observed", "has nothing to fit to. Add an [[observed]] that is not left out.");
  std::set<std::string> names;
  for (const ObservedEntry& entry : study.observed) {
    const std::string path = fmt::format("observed.{}", names.size());
    if (!names.insert(entry.name).second)
      refuse(study, path + ".name", "is taken. Give each its own, to tell their results apart.");
    if (!entry.along.empty() && entry.along.front() == entry.along.back())
      refuse(study, path + ".along", "has no direction. Give two different points.");
  }
}

bool is_for_case(std::string_view setting) {
  const std::string_view name = setting.substr(0, setting.find_first_of(".= "));
  Case blank;
  if (name == "test" || name == "materials_from") return true;
  // A study has a `material` too, but it is no table.
  return name == "material" ? setting.starts_with("material.")
                            : std::ranges::count(tables_of(blank), name, &Table::name) > 0;
}

}  // namespace

Study read_study(const std::filesystem::path& path, std::span<const std::string> overrides) {
  Study study;
  study.file = reading::file_in(path, "study.toml");
  std::vector<std::string> own, of_case;
  for (const std::string& setting : overrides)
    (is_for_case(setting) ? of_case : own).push_back(setting);
  const toml::table document = parse_document(study.file, "study", tables_of(study), own);
  if (document.contains("run") && !document.contains("case"))
    throw bad_input(study.file.string() + ": this is a case. Write a study that names it.");
  read_tables(document, study, [&] { return top_level_keys(study); }, tables_of(study));
  study.settings.insert(study.settings.end(), of_case.begin(), of_case.end());
  check_factors(study);
  check_observed(study);
  return study;
}

}  // namespace scree::io

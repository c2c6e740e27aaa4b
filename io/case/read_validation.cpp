// Reads a validation file, and checks what spans several of its keys.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::io {
namespace {

template <class T>
void require_named(const Validation& site, const std::string& key,
                   const std::optional<std::string>& name, std::span<const T> items) {
  if (!name || std::ranges::count(items, *name, &T::name) > 0) return;
  refuse(
      site, key,
      fmt::format(R"(names "{}", which is not there. {})", *name, suggest(*name, names_of(items))));
}

// It names a folder of results.
void require_plain(const Validation& site, const std::string& table, const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  };
  if (name.empty() || name == "case" || !std::ranges::all_of(name, is_plain))
    refuse(site, table + "." + name,
           R"(needs a name of letters, digits, - and _, but not "case".)");
}

void check_names(const Validation& site) {
  if (site.checks.empty()) refuse(site, "check", "is missing. Add a [check.NAME].");
  if (!site.axis.empty() && site.axis.front() == site.axis.back())
    refuse(site, "axis", "has no direction. Give two different points.");
  for (const Variant& variant : site.variants) {
    require_plain(site, "variant", variant.name);
    if (variant.case_file && site.survey_file)
      refuse(site, "variant." + variant.name + ".case",
             "applies only without `survey`. Remove it.");
  }
  for (const Check& check : site.checks) {
    const std::string path = "check." + check.name;
    require_named<Variant>(site, path + ".variant", check.variant, site.variants);
    require_named<Dataset>(site, path + ".observed", check.observed, site.datasets);
    require_named<Check>(site, path + ".like", check.like, {site.checks.data(), &check});
    require_named<Check>(site, path + ".below", check.below, {site.checks.data(), &check});
    for (const std::string& name : check.over)
      require_named<Check>(site, path + ".over", name, {site.checks.data(), &check});
    if (check.over.empty()) continue;
    if (check.sizes.size() != check.over.size() ||
        std::ranges::min(check.sizes) == std::ranges::max(check.sizes))
      refuse(site, path + ".sizes", "needs one number for each of `over`, and not all alike.");
    if (check.observed || check.like || check.by != Check().by || check.window)
      refuse(site, path + ".over",
             "gives one number. Remove `observed`, `like`, `by` and `window`.");
  }
  for (const Refinement& refinement : site.refinements) {
    require_plain(site, "refine", refinement.name);
    require_named<Check>(site, "refine." + refinement.name + ".check", refinement.check,
                         site.checks);
    if (!std::ranges::find(site.checks, refinement.check, &Check::name)->over.empty())
      refuse(site, "refine." + refinement.name + ".check",
             "names a check that has no run of its own.");
  }
}

}  // namespace

std::optional<std::filesystem::path> Validation::find(const std::string& key,
                                                      const std::string& path) const {
  // What --set names was meant to be there.
  const bool is_outside =
      path.starts_with("${") && path.find('}') != std::string::npos && lines.at(key) > 0;
  try {
    std::filesystem::path found = file.parent_path() / expand_variables(path);
    if (std::error_code ignored; exists(found, ignored)) return found;
    throw bad_input(fmt::format("names {}, which is not there. Correct the path.", found.string()));
  } catch (const Error& error) {
    if (is_outside) return std::nullopt;
    refuse(*this, key, error.what());
  }
}

Validation read_validation(const std::filesystem::path& folder,
                           std::span<const std::string> overrides) {
  Validation site;
  site.file = folder / "validation.toml";
  read_tables(
      parse_document(site.file, "validation", tables_of(site), overrides), site,
      [&] { return top_level_keys(site); }, tables_of(site));
  check_names(site);
  if (!site.case_file) site.case_file = folder / "case.toml";
  return site;
}

bool is_for_validation(std::string_view setting) {
  const std::string_view name = setting.substr(0, setting.find_first_of(".= "));
  Validation blank;
  // A case has those two as well, and tables of sources.
  return name != "title" && name != "format" && !setting.starts_with("source.") &&
         (std::ranges::count(tables_of(blank), name, &Table::name) > 0 ||
          std::ranges::count(top_level_keys(blank), name, &Key::name) > 0);
}

}  // namespace scree::io

// A study file as plain data. The initial values are the defaults; study_keys.cpp names the keys.
#pragma once

#include "scree/io/case/case.hpp"

namespace scree::io {

enum class Method { kGrid, kList, kLatin, kMorris, kSobol, kCalibrate };
inline constexpr std::string_view kMethodNames[] = {"grid",   "list",  "latin",
                                                    "morris", "sobol", "calibrate"};

// Of any type, each spelled as --set takes it.
struct AnyValues {
  std::vector<std::string> texts;
};

// One thing that is varied.
struct Factor {
  std::vector<std::string> keys;
  std::optional<std::string> given_name;
  AnyValues values;
  std::vector<std::string> labels;
  std::optional<Limits> range;
  std::optional<std::int64_t> steps;
  bool is_logarithmic = false, is_whole = false;

  const std::string& name() const { return given_name ? *given_name : keys.front(); }
};

struct ObservedEntry {
  std::string name;
  std::optional<std::filesystem::path> stops, profile, curve;
  LayerOptions options;
  PlainColumns table;
  Polyline along, mapped;
  std::optional<std::string> of, against;
  std::vector<double> values;
  std::optional<double> error;
  double left_out = 0.25;
  std::vector<std::string> settings;
};

struct Study : KeyedFile {
  std::int64_t format = 1;
  std::string title;
  std::optional<std::filesystem::path> case_file;
  std::vector<std::string> settings;
  Method method = Method::kGrid;
  std::optional<std::int64_t> samples;
  std::int64_t rounds = 5;
  std::int64_t seed = 0;
  std::int64_t ranks_per_sample = 1;
  std::vector<std::string> results;
  std::optional<std::string> material;  // the name of the sand that it writes
  std::vector<Factor> factors;
  std::vector<ObservedEntry> observed;

  bool is_fit() const { return method == Method::kCalibrate; }
  bool has_levels() const { return method == Method::kGrid || method == Method::kList; }
};

// Reads a study file, or the study.toml in a folder, but not its case.
Study read_study(const std::filesystem::path& path, std::span<const std::string> overrides = {});

// With every default filled in and every path absolute.
std::string resolved_study(Study study);

// Every table and key, in Markdown.
std::string study_reference_page();

// Of a case's dotted key. Empty if it has none.
std::string_view unit_of(std::string_view key);

}  // namespace scree::io

// A validation file as plain data. The initial values are the defaults; validation_keys.cpp names
// the keys.
#pragma once

#include "scree/io/case/study.hpp"
#include "scree/io/case/survey.hpp"

namespace scree::io {

// What a check is held against, from the strongest evidence down.
enum class Basis { kMeasured, kLaw, kComputed, kDescribed };
inline constexpr std::string_view kBasisNames[] = {"measured", "law", "computed", "described"};

// Each is "KEY=VALUE", for the case.
struct SizedSettings {
  std::vector<std::string> both, quick, full;
  bool is_slow = false;
};

struct Variant {
  std::string name;
  std::optional<std::filesystem::path> case_file;
  SizedSettings settings;
};

struct Dataset {
  std::string name;
  // As it was written, since the variable that it names may not be set.
  std::optional<std::string> file;
  LayerOptions options;
  PlainColumns table;
  double shift = 0;
  std::vector<double> values;
};

struct Check {
  std::string name, title;
  std::optional<std::string> variant;
  std::string of, by = "mean";
  std::optional<std::string> material;
  std::optional<double> at, level;
  std::optional<Limits> window;
  double offset = 0;
  std::vector<std::string> over;  // earlier checks, through whose numbers a power law is fitted
  std::vector<double> sizes;

  Basis basis = Basis::kMeasured;
  std::optional<std::string> observed, like, below;
  std::optional<double> value, most;
  std::optional<Limits> between;
  std::optional<double> within, within_share;

  std::optional<std::string> fitted, miss_reason;
  std::string note;
  double miss_error = 0;

  bool has_target() const { return observed || like || value || between || most || below; }
};

struct Refinement {
  std::string name, check;
  std::vector<std::string> keys, settings;
  std::vector<double> values;
};

struct Validation : KeyedFile {
  std::int64_t format = 1;
  std::string title, source, data;
  std::vector<std::string> needs;
  bool is_reconstruction = false;
  std::optional<std::filesystem::path> case_file, survey_file;
  SizedSettings settings;
  Polyline axis;
  std::vector<Variant> variants;
  std::vector<Dataset> datasets;
  std::vector<Check> checks;
  std::vector<Refinement> refinements;

  // The file that a path names, unless that is outside data which this machine lacks. Any other
  // that is missing is bad input.
  std::optional<std::filesystem::path> find(const std::string& key, const std::string& path) const;
};

// Reads the validation.toml in a folder, but not its cases.
Validation read_validation(const std::filesystem::path& folder,
                           std::span<const std::string> overrides = {});

// Whether a setting is for the validation file, and not for the case.
bool is_for_validation(std::string_view setting);

// Every table and key, in Markdown.
std::string validation_reference_page();

}  // namespace scree::io

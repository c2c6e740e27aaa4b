// The schema as text: with a case's values in TOML, and with the defaults in Markdown.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "scree/io/case/keys.hpp"
#include "scree/io/case/presets.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::io {
namespace {

std::string toml_name(const std::string& name) {
  const bool bare = !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_' || letter == '-';
  });
  return bare ? name : in_quotes(name);
}

std::string toml_lines(const std::vector<Key>& keys) {
  std::string text;
  for (const Key& key : keys) {
    if (!key.condition.holds) continue;
    if (const auto value = value_text(key)) {
      text += fmt::format("{} = {}\n", key.name, *value);
    } else if (!key.if_omitted.empty()) {
      text += fmt::format("# {} is omitted: {}\n", key.name, key.if_omitted);
    }
  }
  return text;
}

std::string default_text(const Key& key) {
  if (key.is_required) return "required";
  if (const auto value = value_text(key)) return fmt::format("`{}`", *value);
  return key.if_omitted.empty() ? "none" : std::string(key.if_omitted);
}

std::string markdown_table(const std::vector<Key>& keys) {
  std::string text = "| Key | Takes | Unit | Default | Meaning |\n|---|---|---|---|---|\n";
  for (const Key& key : keys) {
    const std::string condition =
        key.condition.text.empty() ? "" : fmt::format(". Only {}", key.condition.text);
    text += fmt::format("| `{}` | {} | {} | {} | {}{} |\n", key.name, expectation(key), key.unit,
                        default_text(key), key.help, condition);
  }
  return text;
}

std::string preset_table() {
  std::string text =
      "\n## Ground presets\n\nThe ranges in brackets are those of [`ensemble.draw_grounds`]"
      "(ground.md#uncertainty).\n\n| Preset | For | Values | Evidence |\n|---|---|---|---|\n";
  for (const GroundPreset& preset : std::span(kGroundPresets).subspan(1)) {
    GroundEntry plain, entry{.ground = preset.ground};
    const Keys defaults = keys_of(plain), keys = keys_of(entry);
    const auto number = [](const Key& key) { return *std::get<double*>(key.slot); };
    std::vector<std::string> values;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const Key& key = keys[k];
      const auto spread = std::ranges::find(keys, fmt::format("spread.{}", key.name), &Key::name);
      const bool has_range = spread != keys.end() && number(*spread) > 1 && number(key) > 0;
      if (key.name.starts_with("spread.") ||
          (!has_range && value_text(key) == value_text(defaults[k])))
        continue;
      const double scale = key.unit == "Pa" ? 1e-6 : 1, value = scale * number(key);
      std::string range;
      if (has_range)
        range =
            fmt::format(" ({:.2g} to {:.2g})", value / number(*spread), value * number(*spread));
      values.push_back(
          fmt::format("`{}` {:g}{}{}", key.name, value, range, scale < 1 ? " MPa" : ""));
    }
    text += fmt::format("| `{}` | {} | {} | It {} |\n", preset.name, preset.use,
                        fmt::join(values, ", "), preset.evidence);
  }
  return text;
}

constexpr const char* kIntroduction = R"(# Case file

<!-- Made from the keys in io/case by `build/bin/scree reference > docs/case-file.md`. -->

A case is a TOML file in UTF-8, or in UTF-16 with its mark. Units are SI, angles are in degrees, and z is up.

- A path is relative to the case file, and may hold `${VARIABLE}` from the environment.
- A whole number serves wherever a number does. `nan` and `inf` are refused.
- An unknown key is an error, and so is one that does not apply, such as `radius` on a box.
- Keys and headers may be in any letter case. Your own names, as in `[ground.Rock]`, keep theirs.
- A table in double brackets may be repeated.
- [`--set`](commands.md#changing-a-case-with---set) changes any key from the command line.

## Top level

)";

constexpr const char* kStudyIntroduction = R"(# Study file

<!-- Made from io/case/study_keys.cpp by `build/bin/scree reference study > docs/study-file.md`. -->

A [study](studies.md) is a TOML file, under the same rules as [a case](case-file.md).

## Top level

)";

constexpr const char* kElementIntroduction = R"(# Element file

<!-- Made from io/case/element_keys.cpp by `build/bin/scree reference element > docs/element-file.md`. -->

The file of [`scree element`](element.md) is under the same rules as [a case](case-file.md), and has
the same [`[material.NAME]`](case-file.md#materialname) tables.

## Top level

)";

constexpr const char* kValidationIntroduction = R"(# Validation file

<!-- Made from io/case by `build/bin/scree reference validation > docs/validation-file.md`. -->

A `validation.toml` tells [`scree validate`](validate.md) what to run and compare. It is under the same
rules as [a case](case-file.md).

## Top level

)";

constexpr const char* kSurveyIntroduction = R"(# Survey file

<!-- Made from io/case/survey_keys.cpp by `build/bin/scree reference survey > docs/survey-file.md`. -->

A `survey.toml` holds the settings of [`scree survey`](survey.md), under the same rules as
[a case](case-file.md). A spacing is the side of the square that one point of a scan stands for.

## Top level

)";

template <class Input>
std::string resolved(Input& input) {
  std::string text = toml_lines(top_level_keys(input));
  for (const Table& table : tables_of(input)) {
    for (const Entry& entry : table.entries()) {
      text +=
          fmt::format("\n{}\n{}", table.header(toml_name(entry.name)), toml_lines(entry.keys()));
    }
  }
  return text;
}

template <class Input>
std::string reference(Input defaults, std::string_view left_out = "") {
  std::string text = markdown_table(top_level_keys(defaults));
  for (const Table& table : tables_of(defaults)) {
    if (table.name == left_out) continue;
    text += fmt::format("\n## `{}`\n\n{}\n\n{}", table.header(), table.help,
                        markdown_table(table.add("").keys()));
  }
  return text;
}

}  // namespace

std::string resolved_case(Case input) { return resolved(input); }
std::string resolved_study(Study study) { return resolved(study); }
std::string resolved_survey(Survey survey) { return resolved(survey); }

std::string resolved_element_case(ElementCase input) {
  input.materials_from.reset();
  return resolved(input);
}

std::string zone_tables(Survey survey) {
  std::string text;
  for (SurveyZone& zone : survey.zones) {
    Keys keys = keys_of(zone);
    std::erase_if(keys, [](const Key& key) { return !value_text(key); });
    text += "\n[[zone]]\n" + toml_lines(keys);
  }
  return text;
}

std::string survey_reference_page() { return kSurveyIntroduction + reference(Survey()); }
std::string reference_page() { return kIntroduction + reference(Case()) + preset_table(); }
std::string study_reference_page() { return kStudyIntroduction + reference(Study()); }
std::string element_reference_page() {
  return kElementIntroduction + reference(ElementCase(), "material");
}
std::string validation_reference_page() {
  return kValidationIntroduction + reference(Validation());
}

}  // namespace scree::io

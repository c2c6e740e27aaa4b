// Runs element tests, and writes a table for each, their summary and their report.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "scree/api/workflows.hpp"
#include "scree/io/case/element.hpp"
#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

constexpr const char* kElementSummary = "element.json";

std::string table_name(const element::Test& test) { return test.name + ".csv"; }

void check_element_folder(const io::OwnFiles& files, const io::ElementCase& input, bool overwrite) {
  const std::string folder = files.folder().string();
  // There is one report.html, so a folder holds one kind of results.
  for (const char* other : {"summary.json", "study.json", "survey.json", "validation.json"}) {
    if (std::error_code ignored; exists(files.folder() / other, ignored))
      throw bad_input(folder + ": this folder holds other results. Choose another with -o.");
  }
  std::vector<std::string> names{kElementSummary, "report.html"};
  for (const io::TestEntry& entry : input.tests) names.push_back(table_name(entry.test));
  files.check(names, input.files());
  if (!overwrite && !files.names().empty()) {
    throw bad_input(folder +
                    ": this folder holds results. Add --overwrite, or choose another with -o.");
  }
}

std::string readings_csv(const element::Test& test, const element::Result& result) {
  const std::vector<element::Column> columns = element::columns_of(test);
  std::string text;
  const auto add_row = [&](const auto& cell_of) {
    for (const element::Column& column : columns) text.append(cell_of(column)).push_back(',');
    text.back() = '\n';
  };
  add_row([](const element::Column& column) { return column.name; });
  // Adding zero takes the sign off a negative zero.
  for (const element::Reading& row : result.readings)
    add_row(
        [&](const element::Column& column) { return io::number_cell(row.*column.value + 0.0); });
  return text;
}

// JSON has no NaN, so that becomes null.
std::string element_json(const io::ElementCase& input, std::span<const element::Result> results) {
  using Json = nlohmann::ordered_json;
  Json tests = Json::object();
  for (auto result = results.begin(); const io::TestEntry& entry : input.tests) {
    const element::Test& test = entry.test;
    Json& json = tests[test.name];
    json = {{"kind", element::kApparatusNames[static_cast<int>(test.apparatus)]},
            {"material", test.material},
            {"drained", test.is_drained},
            {"is_cyclic", test.cycles > 1},
            {"status", result->reached_strain_limit ? "strain_limit" : "completed"},
            {"driven_strain", driven_strain(test).name},
            {"driven_stress", driven_stress(test).name}};
    for (const element::Figure& figure : element::summary_of(test, *result++))
      json["results"][figure.name] = figure.value;
  }
  const Json json{
      {"format", 1},          {"title", input.title.empty() ? input.short_name() : input.title},
      {"version", version()}, {"cautions", io::doubts_about(input)},
      {"tests", tests},       {"input", io::resolved_element_case(input)}};
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string test_digest(const element::Test& test, const element::Result& result) {
  std::string text = fmt::format(
      "{}{}\n", test.name, result.reached_strain_limit ? ", which ended at its strain_limit" : "");
  for (const auto& [name, unit, value] : element::summary_of(test, result)) {
    if (std::isnan(value)) continue;
    const bool is_stress = unit == "Pa";
    text += fmt::format("  {:<26}{:.6g}{}{}\n", name, (is_stress ? value / 1000 : value) + 0.0,
                        unit.empty() ? "" : " ", is_stress ? "kPa" : unit);
  }
  return text;
}

}  // namespace

void run_element_tests(const RunOptions& options) {
  const Warn warn = warning_printer();
  const io::ElementCase input = io::read_element_case(options.case_file, options.settings);
  for (const std::string& doubt : io::doubts_about(input)) warn(doubt);
  const std::filesystem::path folder = results_folder(options, input.short_name());
  std::optional<io::FolderLock> lock(folder);
  std::optional<io::OwnFiles> files(std::in_place, folder, io::Writer::kElement);
  check_element_folder(*files, input, options.overwrite);

  std::vector<element::Result> results;
  for (const io::TestEntry& entry : input.tests) {
    const Task task("Testing " + entry.test.name, 1);
    results.push_back(input.run(results.size()));
    if (!options.quiet) print(test_digest(entry.test, results.back()));
  }

  io::make_folder(folder);
  lock.emplace(folder);
  files->remove(files->names());
  for (auto result = results.begin(); const io::TestEntry& entry : input.tests)
    io::replace_text(folder / table_name(entry.test), readings_csv(entry.test, *result++));
  io::replace_text(folder / kElementSummary, element_json(input, results));
  files.reset();
  try_to_write_report(folder, warn);
  if (!options.quiet) print(fmt::format("The results are in {}\n", folder.string()));
}

}  // namespace scree::api

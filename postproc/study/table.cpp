#include <fmt/format.h>

#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/postproc/study/results.hpp"

namespace scree::study {
namespace {

struct Row {
  std::size_t number;
  const Sample& sample;
  std::vector<Level> levels;
  Finding total;
};

struct Column {
  std::string name;
  std::function<std::string(const Row&)> cell;
};

void add_results(const Plan& plan, std::vector<Column>& columns) {
  for (std::size_t n = 0; n < plan.study.results.size(); ++n) {
    const Measure& measure = plan.experiments[0].measures[n];
    const auto add = [&](const char* suffix, double Estimate::* part) {
      columns.push_back({measure.name + suffix, [n, part](const Row& row) {
                           return io::number_cell(row.sample.value(0, n).*part);
                         }});
    };
    add("", &Estimate::value);
    if (!measure.has_interval()) continue;
    add("_low", &Estimate::low);
    add("_high", &Estimate::high);
  }
}

std::vector<Column> columns_of(const Plan& plan) {
  std::vector<Column> columns{
      {"sample", [](const Row& row) { return std::to_string(row.number); }},
      {"status", [](const Row& row) { return row.total.error.empty() ? "completed" : "failed"; }}};
  for (std::size_t k = 0; k < plan.study.factors.size(); ++k) {
    columns.push_back({plan.study.factors[k].name(), [k](const Row& row) {
                         const Level& level = row.levels[k];
                         return std::isnan(level.number) ? io::csv_cell(level.label) : level.text;
                       }});
  }
  if (plan.study.is_fit()) {
    columns.push_back({"round", [](const Row& row) { return std::to_string(row.sample.round); }});
    columns.push_back({"misfit", [&plan](const Row& row) {
                         return io::number_cell(
                             miss_of(row.sample, plan.observations, false).score);
                       }});
  }
  add_results(plan, columns);
  columns.insert(
      columns.end(),
      {{"blocks_released", [](const Row& row) { return std::to_string(row.total.released); }},
       {"blocks_exited", [](const Row& row) { return std::to_string(row.total.exited); }},
       {"blocks_moving", [](const Row& row) { return std::to_string(row.total.moving); }},
       {"message", [](const Row& row) {
          return io::csv_cell(row.total.error.empty() ? row.total.warning : row.total.error);
        }}});
  return columns;
}

}  // namespace

void check_columns(const Plan& plan) {
  std::set<std::string> names;
  for (const Column& column : columns_of(plan)) {
    if (names.insert(column.name).second) continue;
    throw bad_input(fmt::format(
        R"({}: two columns would be named "{}". Give a [[vary]] another name, or list a result once.)",
        plan.study.file.string(), column.name));
  }
}

std::string samples_table(const Plan& plan, const Outcome& outcome) {
  const std::vector<Column> columns = columns_of(plan);
  std::string text;
  const auto add_line = [&](const auto& cell_of) {
    for (const Column& column : columns) text += cell_of(column) + ',';
    text.back() = '\n';
  };
  add_line([](const Column& column) { return io::csv_cell(column.name); });
  for (std::size_t n = 0; const Sample& sample : outcome.samples) {
    const Row row{n++, sample, levels_at(plan.study, sample.point), sample.total()};
    add_line([&](const Column& column) { return column.cell(row); });
  }
  return text;
}

}  // namespace scree::study

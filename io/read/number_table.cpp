#include "scree/io/read/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "scree/io/read/columns.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io {
namespace {

using namespace reading;

// A row with one bad value is still a row, and must not pass for a title.
bool is_row(const Fields& fields) {
  const auto numbers =
      std::ranges::count_if(fields, [](const auto& field) { return number_in(field).has_value(); });
  return numbers > 0 && 2 * numbers >= std::ssize(fields);
}

class NumberTable {
 public:
  // With no columns given, it reads all, and only notes their faults.
  NumberTable(std::string_view text, std::span<const std::int64_t> columns)
      : lines_(text),
        columns_(columns.begin(), columns.end()),
        values_(columns.size()),
        reads_all_(columns.empty()) {}

  std::vector<std::vector<double>> read() {
    std::string_view heading, above;
    while (const auto line = lines_.next()) {
      if (is_comment(*line)) {
        if (width_ == 0) comment_ = *line;
        continue;
      }
      if (width_ == 0) separator_ = separator_of(*line, 2);
      const Fields fields = split(*line, separator_);
      if (width_ == 0 && is_row(fields)) {
        if (is_title(*line, lines_.peek(), 2)) continue;
        start(fields.size(), heading, above);
      }
      if (fields.empty()) continue;
      if (width_ > 0) read_row(fields);
      above = std::exchange(heading, *line);
    }
    if (separator_ == ',' && width_ == 2 && std::ranges::max(columns_) == 1 && !marks_.has_point())
      throw bad_input("its commas may be decimal ones, or part two columns; use decimal points");
    if (width_ == 0) throw bad_input("there is no row of numbers; add the observations");
    return std::move(values_);
  }

  // Empty if it has none.
  std::string heading(std::int64_t column) const {
    return column <= std::ssize(headings_) ? headings_[column - 1] : "";
  }

  const Fields& headings() const { return headings_; }
  std::size_t width() const { return width_; }
  const std::map<std::size_t, std::string>& faults() const { return faults_; }

 private:
  // A word in the first row may have hidden its separator.
  void start(std::size_t width, std::string_view heading, std::string_view above) {
    width_ = width;
    if (reads_all_) {
      values_.resize(width);
      while (columns_.size() < width) columns_.push_back(std::ssize(columns_) + 1);
    }
    if (const Fields fields = split(heading, separator_); fields.size() == width && is_row(fields))
      throw lines_.fault("the row above is neither numbers nor headings; correct it, or remove it");
    headings_ = split_headings(above, separator_);
    if (headings_.size() == width && take_units(headings_, split(heading, separator_))) return;
    for (const std::string_view line : {heading, comment_}) {
      headings_ = split_headings(line, separator_);
      // A lone heading may hold blanks.
      if (width == 1 && !line.empty()) headings_ = {std::string(line)};
      if (headings_.size() == width) return;
    }
    // The last columns may be headed but empty.
    headings_ = split_headings(heading, separator_);
    headings_.resize(reads_all_ && separator_ != ' ' && headings_.size() > width ? width : 0);
  }

  void read_row(const Fields& fields) {
    if (is_summary(fields.front()))
      throw lines_.fault(in_quotes(fields.front()) +
                         " marks a row that sums up the others; remove it");
    if (fields.size() != width_) {
      throw lines_.fault(
          fmt::format("this row has {} values and the first has {}; give each row the same columns",
                      fields.size(), width_));
    }
    for (auto list = values_.begin(); const std::int64_t column : columns_) {
      if (column > std::ssize(fields))
        throw lines_.fault(fmt::format("there is no column {}; count them from 1", column));
      const std::string& field = fields[column - 1];
      const std::optional<double> value = number_in(field);
      const bool is_noted = reads_all_ && !(value && std::isfinite(*value));
      if (is_noted) faults_.try_emplace(column - 1, no_number(field).what());
      list++->push_back(is_noted ? NAN : number(field));
    }
  }

  double number(const std::string& field) {
    marks_.note(field);
    if (marks_.are_mixed()) throw lines_.fault(in_quotes(field) + DecimalMarks::kComplaint);
    const std::optional<double> value = number_in(field);
    if (!value || !std::isfinite(*value)) throw no_number(field);
    return *value;
  }

  Error no_number(const std::string& field) const {
    return lines_.fault(in_quotes(field) + " is no number; correct it, or remove the row");
  }

  Lines lines_;
  std::vector<std::int64_t> columns_;
  std::vector<std::vector<double>> values_;
  bool reads_all_;
  std::map<std::size_t, std::string> faults_;
  char separator_ = ' ';
  std::size_t width_ = 0;
  DecimalMarks marks_;
  std::string_view comment_;  // the last above the rows
  Fields headings_;
};

// What a column's numbers are multiplied by to be in the wanted unit.
double conversion(const std::string& text, const Unit& wanted) {
  const Heading heading = parse_heading(text);
  if (heading.unit && heading.unit->si == wanted.si) return heading.unit->in(wanted);
  // A ratio is often marked with a dash, as in "strain (-)".
  if (wanted.si == "m/m" && heading.brackets == "-") return 1;
  // The ends of "x/H", "run t" and "x (LV95)" only look like units.
  const bool names_unit =
      heading.brackets.empty()
          ? heading.unit && heading.unit->symbol.size() > 1
          : heading.unit || heading.brackets.find_first_of("0123456789") == std::string::npos;
  if (!names_unit) return 1;
  throw bad_input(fmt::format(
      "the column {} is needed in {}, and its heading names no unit of that kind; pick another "
      "column, or correct the heading",
      in_quotes(text), wanted.symbol));
}

// Masses are in the first column unless the case says otherwise, and that is often a number.
void require_masses(const std::string& chosen, const Fields& headings) {
  const auto names_mass = [](const std::string& text) {
    const Heading heading = parse_heading(text);
    return (heading.unit && heading.unit->si == "kg") ||
           std::ranges::count(heading.words, "mass") > 0 ||
           std::ranges::count(heading.words, "weight") > 0;
  };
  const auto other = std::ranges::find_if(headings, names_mass);
  if (names_mass(chosen) || other == headings.end()) return;
  throw bad_input(
      fmt::format("the masses seem to be in column {}, {}, and not in {}; pick that column",
                  other - headings.begin() + 1, in_quotes(*other), in_quotes(chosen)));
}

void scale_column(std::vector<double>& values, double scale) {
  for (double& value : values) {
    if (!std::isfinite(value * scale))
      throw bad_input(fmt::format(
          "{} is too large for a `scale` of {}; correct it, or remove the row", value, scale));
    value *= scale;
  }
}

}  // namespace

std::vector<std::vector<double>> read_columns(const std::filesystem::path& file,
                                              const PlainColumns& wanted) {
  if (!wanted.scale.empty() && wanted.scale.size() != wanted.columns.size()) {
    throw bad_input(fmt::format("`scale` has {} numbers for {} columns. Give one for each",
                                wanted.scale.size(), wanted.columns.size()));
  }
  return naming_file(file, {}, [&](const Warn& /*named*/) {
    const std::string text = plain_text(load_bytes(file, kLargestTable));
    NumberTable table(text, wanted.columns);
    std::vector<std::vector<double>> lists = table.read();
    if (wanted.are_all && table.width() > lists.size()) {
      const std::string heading = table.heading(std::ssize(lists) + 1);
      throw bad_input(fmt::format("column {}{} would be ignored; remove it", lists.size() + 1,
                                  heading.empty() ? "" : ", " + in_quotes(heading) + ","));
    }
    for (std::size_t k = 0; k < lists.size(); ++k) {
      const std::string heading = table.heading(wanted.columns[k]);
      const auto unit = k < wanted.units.size() ? unit_named(wanted.units[k]) : std::nullopt;
      if (unit && unit->si == "kg") require_masses(heading, table.headings());
      double scale = wanted.scale.empty() ? 1 : wanted.scale[k];
      if (unit && fabs(scale) == 1) scale *= conversion(heading, *unit);
      scale_column(lists[k], scale);
      Intake::note(file,
                   fmt::format("{} rows of column {}{}, times {:g}{}", lists[k].size(),
                               wanted.columns[k], heading.empty() ? "" : ", " + in_quotes(heading),
                               scale, unit ? fmt::format(" to give {}", unit->symbol) : ""));
    }
    return lists;
  });
}

WholeTable read_whole_table(const std::filesystem::path& file) {
  return naming_file(file, {}, [&](const Warn& /*named*/) {
    const std::string text = plain_text(load_bytes(file, kLargestTable));
    NumberTable table(text, {});
    std::vector<std::vector<double>> columns = table.read();
    return WholeTable{table.headings(), std::move(columns), table.faults()};
  });
}

Polyline read_stops(const std::filesystem::path& file, const LayerOptions& options,
                    const PlainColumns& table, const Georeference& terrain, const Warn& warn) {
  if (table.columns.empty()) {
    if (!table.scale.empty()) throw bad_input("`scale` needs `columns`. Add them");
    Polyline points = read_layer(file, options, terrain, {}, warn).points;
    if (points.empty()) throw bad_input(file.string() + " holds no points. Give a layer of them");
    return points;
  }
  if (table.columns.size() != 2) throw bad_input("stops need two `columns`, for x and y");
  const std::vector<std::vector<double>> lists =
      read_columns(file, {table.columns, table.scale, {"m", "m"}});
  Polyline points(lists[0].size());
  std::ranges::transform(lists[0], lists[1], points.begin(),
                         [](double x, double y) { return Vec2{x, y}; });
  return points;
}

}  // namespace scree::io

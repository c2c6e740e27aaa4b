#include "scree/io/read/number_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "scree/io/read/columns.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/text.hpp"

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
  NumberTable(std::string_view text, std::span<const std::int64_t> columns)
      : lines_(text), columns_(columns), values_(columns.size()) {}

  std::vector<std::vector<double>> read() && {
    std::string_view heading;
    while (const auto line = lines_.next()) {
      if (is_comment(*line)) continue;
      if (width_ == 0) separator_ = separator_of(*line, 2);
      const Fields fields = split(*line, separator_);
      if (width_ == 0 && is_row(fields)) {
        if (is_title(*line, lines_.peek(), 2)) continue;
        start(fields.size(), heading);
      }
      if (fields.empty()) continue;
      if (width_ > 0) read_row(fields);
      heading = *line;
    }
    if (separator_ == ',' && width_ == 2 && std::ranges::max(columns_) == 1 && !marks_.has_point())
      throw bad_input("its commas may be decimal ones, or part two columns; use decimal points");
    if (width_ == 0) throw bad_input("there is no row of numbers; add the observations");
    return std::move(values_);
  }

 private:
  // A word in the first row may have hidden its separator.
  void start(std::size_t width, std::string_view heading) {
    width_ = width;
    if (const Fields fields = split(heading, separator_); fields.size() == width && is_row(fields))
      throw lines_.fault("the row above is neither numbers nor headings; correct it, or remove it");
  }

  void read_row(const Fields& fields) {
    if (fields.size() != width_) {
      throw lines_.fault(
          fmt::format("this row has {} values and the first has {}; give each row the same columns",
                      fields.size(), width_));
    }
    for (auto list = values_.begin(); const std::int64_t column : columns_) {
      if (column > std::ssize(fields))
        throw lines_.fault(fmt::format("there is no column {}; count them from 1", column));
      list++->push_back(number(fields[column - 1]));
    }
  }

  double number(const std::string& field) {
    marks_.note(field);
    if (marks_.are_mixed()) throw lines_.fault(in_quotes(field) + DecimalMarks::kComplaint);
    const std::optional<double> value = number_in(field);
    if (!value || !std::isfinite(*value))
      throw lines_.fault(in_quotes(field) + " is no number; correct it, or remove the row");
    return *value;
  }

  Lines lines_;
  std::span<const std::int64_t> columns_;
  std::vector<std::vector<double>> values_;
  char separator_ = ' ';
  std::size_t width_ = 0;
  DecimalMarks marks_;
};

}  // namespace

std::vector<std::vector<double>> read_columns(const std::filesystem::path& file,
                                              const PlainColumns& wanted) {
  if (!wanted.scale.empty() && wanted.scale.size() != wanted.columns.size()) {
    throw bad_input(fmt::format("`scale` has {} numbers for {} columns. Give one for each",
                                wanted.scale.size(), wanted.columns.size()));
  }
  std::vector<std::vector<double>> lists = naming_file(file, {}, [&](const Warn& /*named*/) {
    const std::string text = plain_text(load_bytes(file, kLargestTable));
    return NumberTable(text, wanted.columns).read();
  });
  for (std::size_t k = 0; k < wanted.scale.size(); ++k) {
    for (double& value : lists[k]) {
      if (!std::isfinite(value * wanted.scale[k])) {
        throw bad_input(
            fmt::format("{}: {} is too large for a `scale` of {}; correct it, or remove the row",
                        file.string(), value, wanted.scale[k]));
      }
      value *= wanted.scale[k];
    }
  }
  return lists;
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
  const std::vector<std::vector<double>> lists = read_columns(file, table);
  Polyline points(lists[0].size());
  std::ranges::transform(lists[0], lists[1], points.begin(),
                         [](double x, double y) { return Vec2{x, y}; });
  return points;
}

}  // namespace scree::io

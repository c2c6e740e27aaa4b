#include "scree/io/read/columns.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>

#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

std::size_t find_outside_quotes(std::string_view row, char separator) {
  bool quoted = false;
  for (std::size_t k = 0; k < row.size(); ++k) {
    if (row[k] == '"') quoted = !quoted;
    if (row[k] == separator && !quoted) return k;
  }
  return row.size();
}

int axis_named(std::string_view name) {
  if (name == "x" || name == "easting" || name == "east") return 0;
  if (name == "y" || name == "northing" || name == "north") return 1;
  if (name == "z" || name == "elevation" || name == "height") return 2;
  return -1;
}

}  // namespace

char separator_of(std::string_view row, int fewest_columns) {
  constexpr auto kNowhere = std::string_view::npos;
  if (row.find(';') != kNowhere) return ';';
  if (row.find('|') != kNowhere) return '|';
  if (row.find(',') == kNowhere) return ' ';
  int words = 0;
  for (auto word = take_word(row); !word.empty(); word = take_word(row), ++words) {
    if (word.starts_with(',') || word.ends_with(',') || std::ranges::count(word, ',') > 1)
      return ',';
  }
  return words >= fewest_columns ? ' ' : ',';
}

std::string_view Cells::without_quotes(std::string_view cell) {
  const std::size_t start = unquoted_.size();
  std::ranges::remove_copy(cell, std::back_inserter(unquoted_), '"');
  return std::string_view(unquoted_).substr(start);
}

const std::vector<std::string_view>& Cells::split(std::string_view row, char separator) {
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(row.size());  // so that no cell moves
  if (separator == ' ' && row.find('\t') != std::string_view::npos) {
    spaced_ = row;
    std::ranges::replace(spaced_, '\t', ' ');
    row = spaced_;
  }
  const bool has_quotes = row.find('"') != std::string_view::npos;
  while (!row.empty()) {
    std::string_view cell =
        row.substr(0, has_quotes ? find_outside_quotes(row, separator) : row.find(separator));
    row.remove_prefix(std::min(cell.size() + 1, row.size()));
    if (has_quotes) cell = without_quotes(cell);
    if (separator != ' ' || !cell.empty()) {
      cell = trimmed(cell);
      cells_.emplace_back(cell.data(), cell.size());
    }
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

Fields split(std::string_view row, char separator) {
  Cells cells;
  const std::vector<std::string_view>& views = cells.split(row, separator);
  return {views.begin(), views.end()};
}

std::string with_decimal_point(std::string field) {
  if (std::ranges::count(field, ',') == 1 && field.find('.') == std::string_view::npos)
    field[field.find(',')] = '.';
  return field;
}

std::optional<double> number_in(std::string_view cell) {
  if (const auto number = to_real(cell)) return number;
  return to_real(with_decimal_point(std::string(cell)));
}

// A spreadsheet's error in the first cell, such as #DIV/0! or #N/A, must not hide its row.
bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with("//");
  const std::string_view first = line.substr(0, line.find_first_of(",;|\t "));
  return first != "#N/A" && !first.ends_with('!') && !first.ends_with('?');
}

bool means_null(std::string_view field) {
  const std::string word = lower_case(field);
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "nan" ||
         word == "null";
}

std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
  std::string spaced = lower_case(heading);
  std::ranges::replace_if(spaced, [](unsigned char c) { return c < 128 && !std::isalnum(c); }, ' ');
  std::string_view words = spaced;
  const std::string name(take_word(words));
  return {name, std::string(trimmed(words))};
}

bool is_summary(std::string_view first_cell) {
  const std::string word = name_and_unit(first_cell).first;
  return word == "total" || word == "totals" || word == "sum" || word == "mean" ||
         word == "average";
}

std::optional<double> coordinate_unit(std::string_view heading) {
  if (const auto metres = metres_in(name_and_unit(heading).second)) return metres;
  const std::optional<Unit> unit = parse_heading(heading).unit;
  return unit && unit->si == "m" ? std::optional(unit->size) : std::nullopt;
}

std::vector<std::size_t> columns_of_axis(const Fields& headings, int axis) {
  std::vector<std::size_t> plain, with_suffix;
  for (std::size_t k = 0; k < headings.size(); ++k) {
    const auto [name, suffix] = name_and_unit(headings[k]);
    if (axis_named(name) == axis)
      (suffix.empty() || metres_in(suffix) ? plain : with_suffix).push_back(k);
  }
  return plain.empty() ? with_suffix : plain;
}

bool is_title(std::string_view line, std::string_view below, int fewest_columns) {
  const auto is_number = [](std::string_view cell) { return number_in(cell).has_value(); };
  const char separator = separator_of(line, fewest_columns);
  const Fields own = split(line, separator);
  if (own.empty() || is_number(own.front()) || below.empty() || is_comment(below)) return false;
  const char next_separator = separator_of(below, fewest_columns);
  if (next_separator != ' ' && line.find(next_separator) == std::string_view::npos) return true;
  const Fields headings = split_headings(below, next_separator);
  return std::ssize(headings) >= fewest_columns && std::ranges::none_of(headings, is_number);
}

Fields split_headings(std::string_view line, char separator) {
  line = trimmed(line.substr(std::min(line.find_first_not_of("#/"), line.size())));
  if (separator == ' ' && line.find('\t') != std::string_view::npos) separator = '\t';
  Fields headings;
  for (const std::string& field : split(line, separator)) {
    const bool is_unit = separator == ' ' && !headings.empty() && field.find_first_of("([") == 0;
    (is_unit ? headings.back() : headings.emplace_back()) += field;
  }
  return headings;
}

}  // namespace scree::io::reading

#include "scree/io/write/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scree/io/write/formula.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

bool ends_in_quotes(std::string_view text) {
  return text.find('"') != std::string_view::npos && std::ranges::count(text, '"') % 2 == 1;
}

std::string_view first_cell(std::string_view row) {
  if (!row.starts_with('"')) return row.substr(0, row.find(','));
  bool quoted = false;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (row[at] == '"') quoted = !quoted;
    if (row[at] == ',' && !quoted) return row.substr(0, at);
  }
  return row;
}

void split_row(std::string_view row, std::vector<std::string_view>& cells) {
  cells.clear();
  for (std::size_t start = 0; start <= row.size(); start += cells.back().size() + 1)
    cells.push_back(first_cell(row.substr(start)));
}

}  // namespace

std::vector<std::string_view> cells_of(std::string_view row) {
  if (row.ends_with('\n')) row.remove_suffix(1);
  std::vector<std::string_view> cells;
  split_row(row, cells);
  return cells;
}

CsvReader::CsvReader(std::filesystem::path table, std::filesystem::path product)
    : table_(std::move(table)), product_(std::move(product)), in_(table_, std::ios::binary) {
  if (!in_) throw failure(table_.string() + " cannot be opened");
  next();
  for (std::size_t column = 0; column < cells_.size(); ++column) names_.push_back(name(column));
}

bool CsvReader::has_column(std::string_view name) const {
  return std::ranges::count(names_, name) > 0;
}

std::size_t CsvReader::column(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  // A file of no bytes is a table of no rows.
  if (found == names_.end() && !names_.empty()) throw fault(fmt::format("has no column {}", name));
  return found - names_.begin();
}

bool CsvReader::next() {
  if (!read_line(line_)) return false;
  for (bool quoted = ends_in_quotes(line_); quoted;) {
    std::string more;
    if (!read_line(more)) throw fault("is cut off");
    line_.append("\n").append(more);
    quoted = !ends_in_quotes(more);
  }
  // As Windows saves it.
  if (line_.ends_with('\r')) line_.pop_back();
  if (names_.empty() && line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
  split_row(line_, cells_);
  if (!names_.empty() && cells_.size() != names_.size()) throw fault("does not match the header");
  return true;
}

std::string CsvReader::name(std::size_t column) const {
  const std::string_view cell = cells_[column];
  const std::size_t quotes = cell.starts_with('"') ? 1 : 0;
  std::string text;
  for (std::size_t at = quotes; at + quotes < cell.size(); at += cell[at] == '"' ? 2 : 1)
    text += cell[at];
  return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
}

std::string_view CsvReader::word(std::size_t column,
                                 std::span<const std::string_view> words) const {
  if (std::ranges::count(words, cells_[column]) == 0)
    throw fault("has an unknown " + names_[column]);
  return cells_[column];
}

bool CsvReader::read_line(std::string& line) {
  ++line_number_;
  if (!std::getline(in_, line)) {
    if (in_.bad()) throw fault("cannot be read");
    return false;
  }
  if (in_.eof()) throw fault("is cut off");
  return true;
}

Error CsvReader::fault(std::string_view cause) const {
  return failure(fmt::format("line {} of {} {}", line_number_, table_.string(), cause));
}

Error CsvReader::failure(const std::string& message) const {
  return product_.empty() ? bad_input(message) : write_failure(product_, message);
}

}  // namespace scree::io

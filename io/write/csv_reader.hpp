// Reads one of Scree's own CSV files again, a row at a time.
#pragma once

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scree/solver/core/errors.hpp"

namespace scree::io {

// The cells of a row, with their quotes.
std::vector<std::string_view> cells_of(std::string_view row);

class CsvReader {
 public:
  // A fault in the table is bad input.
  explicit CsvReader(std::filesystem::path table) : CsvReader(std::move(table), {}) {}
  // A fault in the table is a failure to write `product`.
  CsvReader(std::filesystem::path table, std::filesystem::path product);

  const std::vector<std::string>& names() const { return names_; }
  bool has_column(std::string_view name) const;
  std::size_t column(std::string_view name) const;
  // Whether there is another row.
  bool next();
  bool is_at_end() const { return in_.eof(); }

  std::string_view text(std::size_t column) const { return cells_[column]; }
  // The text that csv_cell was given.
  std::string name(std::size_t column) const;

  // The cell, which must be one of these.
  std::string_view word(std::size_t column, std::span<const std::string_view> words) const;

  template <class Number = double>
  Number number(std::size_t column) const {
    const std::string_view cell = cells_[column];
    Number value{};
    const auto [stop, status] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (status != std::errc{} || stop != cell.data() + cell.size())
      throw fault("has no number for " + names_[column]);
    return value;
  }

 private:
  bool read_line(std::string& line);
  Error fault(std::string_view cause) const;
  Error failure(const std::string& message) const;

  std::filesystem::path table_, product_;
  std::ifstream in_;
  std::int64_t line_number_ = 0;
  std::string line_;
  std::vector<std::string> names_;
  std::vector<std::string_view> cells_;
};

}  // namespace scree::io

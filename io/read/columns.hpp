// The cells and headings of tables in text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scree::io::reading {

using Fields = std::vector<std::string>;

// Commas inside so many blank-separated numbers are decimal commas.
char separator_of(std::string_view row, int fewest_columns);
// A space stands for any run of blanks. Quotes, and the empty cells at the end, are dropped.
Fields split(std::string_view row, char separator);
// The same without a copy of each cell, for files of many rows.
class Cells {
 public:
  // They last as long as the row, and until the next call.
  const std::vector<std::string_view>& split(std::string_view row, char separator);

 private:
  std::string_view without_quotes(std::string_view cell);

  std::vector<std::string_view> cells_;
  std::string spaced_, unquoted_;
};
Fields split_headings(std::string_view line, char separator);
std::string with_decimal_point(std::string field);
// With a decimal point or comma.
std::optional<double> number_in(std::string_view cell);
bool is_comment(std::string_view line);
// Whether a line such as "Test 3", which might be a row with a label, stands above headings or is
// parted otherwise than the line below.
bool is_title(std::string_view line, std::string_view below, int fewest_columns);
// A spreadsheet's last row may hold the sums or means of its columns.
bool is_summary(std::string_view first_cell);
// Empty, or one of the words that programs write for a missing value.
bool means_null(std::string_view field);

// "X", "x (m)", "x_mm" or "Easting [ft]", as a name and what follows it.
std::pair<std::string, std::string> name_and_unit(std::string_view heading);
// The metres in the unit of a coordinate, if its heading names a length.
std::optional<double> coordinate_unit(std::string_view heading);
// Those that name x, y or z, for 0, 1 or 2. If there is a plain "x (m)", then "x_error" does not.
std::vector<std::size_t> columns_of_axis(const Fields& headings, int axis);

// In one table, 1,234 beside 5.6 may be a thousand and more.
class DecimalMarks {
 public:
  void note(std::string_view cell) {
    has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
    has_comma_ = has_comma_ || cell.find(',') != std::string_view::npos;
  }
  bool has_point() const { return has_point_; }
  bool has_comma() const { return has_comma_; }
  bool are_mixed() const { return has_point_ && has_comma_; }

  // It goes on from the cell.
  static constexpr const char* kComplaint =
      " is ambiguous, as the numbers hold both commas and points; use decimal points, and no "
      "separator for thousands";

 private:
  bool has_point_ = false, has_comma_ = false;
};

}  // namespace scree::io::reading

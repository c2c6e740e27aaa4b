// The cells and headings of tables in text.
#pragma once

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
bool is_comment(std::string_view line);
// Empty, or one of the words that programs write for a missing value.
bool means_null(std::string_view field);

// "X", "x (m)", "x_mm" or "Easting [ft]", as a name and what follows it.
std::pair<std::string, std::string> name_and_unit(std::string_view heading);
// 0, 1 or 2 for a name of x, y or z, and else -1.
int axis_named(std::string_view name);

}  // namespace scree::io::reading

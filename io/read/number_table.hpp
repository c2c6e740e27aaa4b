// Columns of numbers in a text file, such as a digitised curve.
#pragma once

#include <map>

#include "scree/io/read/layer.hpp"

namespace scree::io {

// The names are those of the keys.
struct PlainColumns {
  std::vector<std::int64_t> columns;  // from 1
  std::vector<double> scale;          // none, or one for each column
  // No key. The units that the columns are wanted in, as "m". None, or an empty one, is any.
  std::vector<std::string> units;
  bool are_all = false;  // No key. A table with more columns than these is then bad input.
};

// Those columns, each with a finite value for every row. A unit in a heading is converted to the
// wanted one, unless a scale other than 1 or -1 does that. A fault is bad input that names the
// file.
std::vector<std::vector<double>> read_columns(const std::filesystem::path& file,
                                              const PlainColumns& wanted);

// Every column of a table as it stands, for a caller that picks them by their headings.
struct WholeTable {
  std::vector<std::string> headings;  // one for each column, or none
  std::vector<std::vector<double>> columns;
  // Of each column with a cell that is no finite number, what is wrong with the first.
  std::map<std::size_t, std::string> faults;
};
WholeTable read_whole_table(const std::filesystem::path& file);

// The points of a layer, or if columns are given, of a plain table. Never empty.
Polyline read_stops(const std::filesystem::path& file, const LayerOptions& options,
                    const PlainColumns& table, const Georeference& terrain, const Warn& warn);

}  // namespace scree::io

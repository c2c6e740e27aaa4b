// Material points that are given one by one. They stay in their file and are read a piece at a
// time, so that no rank has to hold them all.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace scree {

struct PointTable {
  static constexpr int kAbsent = -1;
  // Every row starts with these. The position is in the user's coordinates, and the mass in kg.
  static constexpr int kPosition = 0, kMass = 3, kId = 4, kCommon = 5;

  // Some numbers of each row, named as the array in the results. A tensor is in their order too.
  struct Array {
    std::string name;
    int first, size;
  };
  using Visit = std::function<void(std::span<const double> rows)>;

  std::string file;           // for messages; the fills of one file share its ids
  std::vector<Array> arrays;  // besides the common ones
  int width = kCommon;        // of a row
  std::function<void(const Visit&)> each_piece;

  double count = 0;
  double id_end = 0;     // above all ids of the file
  double top_speed = 0;  // m/s

  int find(const std::string& name) const {
    const auto found = std::ranges::find(arrays, name, &Array::name);
    return found == arrays.end() ? kAbsent : found->first;
  }
  bool has(const std::string& name) const { return find(name) != kAbsent; }
  // Calls visit(row) with the first number of each row.
  void each_row(const auto& visit) const {
    each_piece([&](std::span<const double> rows) {
      for (std::size_t at = 0; at < rows.size(); at += width) visit(&rows[at]);
    });
  }
};

}  // namespace scree

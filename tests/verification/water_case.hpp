// A tank of water in plane strain, and readings from it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scree/tests/support/program.hpp"

namespace scree::test {

inline constexpr double kG = 9.81;

// It is 0.1 m thick and holds nothing yet.
inline std::string tank(double length, double cell, double duration, std::string_view more) {
  return fmt::format(R"(
[run]
duration = {}
[domain]
box = [[0, 0, 0], [{}, 0.1, 1]]
floor = "slip"
plane_strain = true
[grid]
cell = {}
[material.water]
model = "water"
density = 1000
{}
)",
                     duration, length, cell, more);
}

inline std::string level(double height) {
  return fmt::format("[[fill]]\nmaterial = 'water'\nlevel = {}\n", height);
}

inline std::string probe(const char* name, const char* quantity, double x, double z) {
  return fmt::format("[[probe]]\nname = '{}'\nquantity = '{}'\nposition = [{}, 0.05, {}]\n", name,
                     quantity, x, z);
}

inline const Arguments kExplicit{"material.water.pressure=explicit",
                                 "material.water.sound_speed=25"};

inline CsvTable probes_of(const Results& results) {
  return CsvTable(results.folder() / "probes.csv");
}

inline double largest(const std::vector<double>& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

// Over the rows from a time on.
inline double mean_since(const CsvTable& table, const std::string& column, double time) {
  const std::vector<double> times = table.column("time"), values = table.column(column);
  double sum = 0, count = 0;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (times[row] < time) continue;
    sum += values[row];
    ++count;
  }
  return sum / count;
}

struct Dot {
  double x, z, mass;
};

inline std::vector<Dot> dots_of(const Results& results, int material,
                                const std::filesystem::path& file = "final/points.hdf") {
  const std::vector<double> places = results.points("position", file),
                            materials = results.points("material", file),
                            masses = results.points("mass", file);
  std::vector<Dot> dots;
  for (std::size_t p = 0; p < masses.size(); ++p) {
    if (materials[p] == material) dots.push_back({places[3 * p], places[3 * p + 2], masses[p]});
  }
  return dots;
}

}  // namespace scree::test

// Readings and expectations for the tests of the ways in which points start.
#pragma once

#include <gmock/gmock.h>

#include <numeric>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {

// Of the points of one material, at the end.
inline double mass_of_material(const Results& results, int material) {
  const std::vector<double> masses = results.points("mass"), materials = results.points("material");
  double sum = 0;
  for (std::size_t p = 0; p < masses.size(); ++p) sum += materials[p] == material ? masses[p] : 0;
  return sum;
}

// The root of the mean squared distance between two lists of vectors.
inline double rms_distance(const std::vector<double>& a, const std::vector<double>& b) {
  EXPECT_EQ(a.size(), b.size());
  double squares = 0;
  for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n)
    squares += (a[n] - b[n]) * (a[n] - b[n]);
  return std::sqrt(3 * squares / static_cast<double>(a.size()));
}

inline void expect_check_to_refuse(const Trial& trial, const Arguments& settings,
                                   const std::vector<std::string>& parts) {
  Arguments arguments{"check", "case.toml"};
  for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
  const Outcome outcome = trial.scree(arguments);
  EXPECT_EQ(outcome.status, 2) << parts.back() << '\n' << outcome.err;
  for (const std::string& part : parts) EXPECT_THAT(outcome.err, testing::HasSubstr(part));
}

// An Esri grid of square cells, whose south-west corner is at (west, south).
inline std::string esri_grid(double west, double south, double cell, int columns, int rows,
                             const std::function<double(double, double)>& value) {
  std::string text = fmt::format(
      "ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value -9999\n", columns,
      rows, west, south, cell);
  for (int row = rows - 1; row >= 0; --row) {
    for (int column = 0; column < columns; ++column)
      text +=
          fmt::format("{:.4f} ", value(west + (column + 0.5) * cell, south + (row + 0.5) * cell));
    text += '\n';
  }
  return text;
}

// The text of a .prj file.
inline std::string utm_zone(int zone) {
  return fmt::format(R"(PROJCS["WGS_1984_UTM_Zone_{}N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",)"
                     R"(SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
                     R"(UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],)"
                     R"(PARAMETER["False_Easting",500000],PARAMETER["False_Northing",0],)"
                     R"(PARAMETER["Central_Meridian",{}],PARAMETER["Scale_Factor",0.9996],)"
                     R"(PARAMETER["Latitude_Of_Origin",0],UNIT["Meter",1]])",
                     zone, 6 * zone - 183);
}

}  // namespace scree::test

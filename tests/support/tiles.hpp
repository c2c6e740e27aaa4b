// Rasters of a known surface.
#pragma once

#include <fmt/format.h>
#include <gdal_priv.h>
#include <gdal_utils.h>
#include <gtest/gtest.h>

#include <functional>

#include "scree/tests/support/crs.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

// It falls to the east, and a little to the north.
inline double hillside(double x, double y) { return 900 - 0.6 * x - 0.05 * y; }

// Places are counted from the origin, which is that of the Swiss grid unless another is given.
struct Tile {
  double west = 0, south = 0, cell = 2;
  int columns = 20, rows = 20;
  std::function<double(double, double)> height = hillside;
  const char* crs = "EPSG:2056";
  std::array<double, 2> origin{2'600'000, 1'200'000};
  std::optional<double> nodata;

  // In the format that the extension names.
  std::filesystem::path write(const std::filesystem::path& file) const {
    GDALAllRegister();
    create_directories(file.parent_path());
    const auto driver = [](const char* name) {
      return GetGDALDriverManager()->GetDriverByName(name);
    };
    const GDALDatasetUniquePtr raster(
        driver("MEM")->Create("", columns, rows, 1, GDT_Float64, nullptr));
    std::array<double, 6> transform{
        origin[0] + west, cell, 0, origin[1] + south + rows * cell, 0, -cell};
    raster->SetGeoTransform(transform.data());
    const OGRSpatialReference system = system_of(crs);
    raster->SetSpatialRef(&system);
    std::vector<double> heights;
    for (int row = rows - 1; row >= 0; --row) {
      for (int column = 0; column < columns; ++column)
        heights.push_back(height(west + (column + 0.5) * cell, south + (row + 0.5) * cell));
    }
    GDALRasterBand& band = *raster->GetRasterBand(1);
    if (nodata) band.SetNoDataValue(*nodata);
    EXPECT_EQ(band.RasterIO(GF_Write, 0, 0, columns, rows, heights.data(), columns, rows,
                            GDT_Float64, 0, 0),
              CE_None);
    const char* format = file.extension() == ".asc"   ? "AAIGrid"
                         : file.extension() == ".xyz" ? "XYZ"
                                                      : "GTiff";
    GDALClose(driver(format)->CreateCopy(file.c_str(), raster.get(), 0, nullptr, nullptr, nullptr));
    return file;
  }
};

// As gdalbuildvrt does.
inline std::filesystem::path build_vrt(const std::filesystem::path& file,
                                       const std::vector<std::filesystem::path>& tiles) {
  CPLStringList names;
  for (const std::filesystem::path& tile : tiles) names.AddString(tile.c_str());
  GDALClose(GDALBuildVRT(file.c_str(), names.size(), nullptr, names.List(), nullptr, nullptr));
  return file;
}

}  // namespace scree::test

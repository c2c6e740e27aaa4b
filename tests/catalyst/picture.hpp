#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <stdexcept>
#include <vector>

namespace scree::test {

// How many pixels of a PNG are yellow to red, to the left of where a legend would be.
inline int warm_pixels(const std::filesystem::path& file) {
  GDALAllRegister();
  const GDALDatasetUniquePtr picture(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!picture) throw std::runtime_error("cannot read " + file.string());
  const int width = picture->GetRasterXSize() * 9 / 10, height = picture->GetRasterYSize();
  const auto band = [&](int number) {
    std::vector<int> values(static_cast<std::size_t>(width) * height);
    if (picture->GetRasterBand(number)->RasterIO(GF_Read, 0, 0, width, height, values.data(), width,
                                                 height, GDT_Int32, 0, 0) != CE_None) {
      throw std::runtime_error("cannot read " + file.string());
    }
    return values;
  };
  const std::vector<int> red = band(1), blue = band(3);
  int count = 0;
  for (std::size_t i = 0; i < red.size(); ++i) count += red[i] > 1.5 * blue[i] + 10 ? 1 : 0;
  return count;
}

}  // namespace scree::test

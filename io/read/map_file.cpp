#include "scree/io/read/map_file.hpp"

#include "scree/io/read/gdal.hpp"

namespace scree::io {

MapFile read_map(const std::filesystem::path& file, bool keeps_zeros) {
  const GdalScope gdal;
  const auto damaged = [&] { return bad_input(file.string() + " is cut off or damaged"); };
  const GDALDatasetUniquePtr raster = reading::try_open_raster(file);
  if (!raster) throw damaged();
  MapFile map{.frame = {{}, raster->GetRasterXSize(), raster->GetRasterYSize()}};
  if (raster->GetGeoTransform(map.frame.transform.data()) != CE_None) throw damaged();
  if (const OGRSpatialReference* crs = raster->GetSpatialRef()) map.unit = crs->GetLinearUnits();

  GDALRasterBand& band = *raster->GetRasterBand(1);
  const double nodata = band.GetNoDataValue();
  const int columns = map.frame.columns;
  int width = 0, height = 0;
  band.GetBlockSize(&width, &height);
  std::vector<double> values;
  for (int top = 0; top < map.frame.rows; top += height) {
    for (int left = 0; left < columns; left += width) {
      const int across = min(width, columns - left), down = min(height, map.frame.rows - top);
      // Most tiles of a large map were never written.
      if (band.GetDataCoverageStatus(left, top, across, down) == GDAL_DATA_COVERAGE_STATUS_EMPTY)
        continue;
      values.resize(across * down);
      if (band.RasterIO(GF_Read, left, top, across, down, values.data(), across, down, GDT_Float64,
                        0, 0) != CE_None)
        throw damaged();
      for (int k = 0; k < across * down; ++k) {
        if ((keeps_zeros || values[k] != 0) && values[k] != nodata)
          map.cells.emplace_back((top + k / across) * columns + left + k % across, values[k]);
      }
    }
    band.FlushCache();
  }
  // A file that is cut off in its index of tiles seems to have none.
  if (CPLGetLastErrorType() >= CE_Failure) throw damaged();
  return map;
}

}  // namespace scree::io

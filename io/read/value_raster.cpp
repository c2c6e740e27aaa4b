#include "scree/io/read/value_raster.hpp"

#include <fmt/format.h>

#include "scree/io/read/gdal.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/naming_file.hpp"

namespace scree::io {
namespace {

std::optional<std::string> crs_difference(const GDALDataset& raster, const RasterFrame& frame,
                                          const Georeference& terrain) {
  const OGRSpatialReference* stated = raster.GetSpatialRef();
  std::optional<OGRSpatialReference> wanted = reading::try_parse_crs(terrain.crs);
  if (stated == nullptr || stated->IsEmpty() || terrain.crs.empty() || !wanted) return {};
  // Then it is tagged wrongly, as a terrain may be.
  if (stated->IsGeographic() && !reading::fits_degrees(frame.in_metres(1).bounds())) return {};
  OGRSpatialReference own = *stated;
  own.StripVertical(), wanted->StripVertical();
  const char* const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  if (own.IsSame(&*wanted, options)) return {};
  return fmt::format("in {}, but the terrain in {}", own.GetName(), wanted->GetName());
}

std::vector<double> values_of(GDALRasterBand& band) {
  const int columns = band.GetXSize(), rows = band.GetYSize();
  std::vector<double> values(static_cast<std::size_t>(columns) * rows);
  std::vector<std::uint8_t> valid(values.size());
  const auto read = [&](GDALRasterBand& from, void* into, GDALDataType type) {
    if (from.RasterIO(GF_Read, 0, 0, columns, rows, into, columns, rows, type, 0, 0) != CE_None)
      throw reading::unreadable("the raster is cut off or damaged; copy or export it again");
  };
  read(band, values.data(), GDT_Float64);
  read(*band.GetMaskBand(), valid.data(), GDT_Byte);
  const double scale = band.GetScale(), offset = band.GetOffset();
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    // The largest float is a common mark for nodata.
    const bool counts = valid[cell] != 0 && fabs(values[cell]) < 1e30;
    values[cell] = counts ? values[cell] * scale + offset : NAN;
  }
  return values;
}

}  // namespace

std::optional<std::string> crs_difference(const std::filesystem::path& file,
                                          const Georeference& terrain) {
  const GdalScope gdal;
  const GDALDatasetUniquePtr raster = reading::try_open_raster(file);
  return raster ? crs_difference(*raster, reading::frame_of(*raster), terrain) : std::nullopt;
}

ValueRaster read_value_raster(const std::filesystem::path& file, int most_bands,
                              const Georeference& terrain, const Warn& warn) {
  constexpr double kMostCells = 2.5e8;
  return reading::naming_file(file, warn, [&](const Warn& /*named*/) {
    const GdalScope gdal;
    const GDALDatasetUniquePtr raster = reading::try_open_raster(file);
    if (!raster)
      throw reading::unreadable("the file is cut off, or no raster; give a GeoTIFF, say");
    const RasterFrame frame = reading::frame_of(*raster);
    if (1.0 * frame.columns * frame.rows > kMostCells)
      throw bad_input("the raster is too large for the memory; crop or coarsen it");
    reading::check_ascii_grid(*raster);
    if (const std::optional<std::string> difference = crs_difference(*raster, frame, terrain))
      throw bad_input("the raster is " + *difference + "; reproject it (gdalwarp -t_srs)");
    ValueRaster found{frame.in_metres(terrain.unit)};
    found.bands.resize(min(raster->GetRasterCount(), most_bands));
    for (int band = 0; band < std::ssize(found.bands); ++band)
      found.bands[band] = values_of(*raster->GetRasterBand(band + 1));
    Intake::note(file, fmt::format("{} bands of {} x {} cells of {:g} m", found.bands.size(),
                                   frame.columns, frame.rows, norm(found.grid.next_column)));
    return found;
  });
}

}  // namespace scree::io

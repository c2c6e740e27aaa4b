#include "scree/io/read/gdal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scree/io/read/columns.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

// Formats that hold their own data. Others, such as VRT and WMS, can point at a network.
constexpr const char* kRasterDrivers[] = {
    "GTiff", "AAIGrid", "GRASSASCIIGrid", "HFA",  "EHdr",    "ENVI", "GSAG",
    "GSBG",  "GS7BG",   "SAGA",           "GPKG", "USGSDEM", "XYZ",  nullptr};
constexpr const char* kVectorDrivers[] = {"GPKG", "ESRI Shapefile", "GeoJSON", nullptr};

// The @ before an option lets the drivers that lack it ignore it.
GDALDatasetUniquePtr try_open(const std::filesystem::path& file, unsigned kind,
                              const char* const* drivers, const char* option) {
  const char* options[] = {option, nullptr};
  return GDALDatasetUniquePtr(GDALDataset::Open(std::filesystem::absolute(file).c_str(),
                                                kind | GDAL_OF_READONLY, drivers, options));
}

}  // namespace

Error unreadable(std::string_view cause, std::string_view detail) {
  detail = detail.substr(0, detail.find('\n'));
  return bad_input(detail.empty() ? std::string(cause)
                                  : fmt::format("{} (GDAL: {})", cause, detail));
}

GDALDatasetUniquePtr try_open_raster(const std::filesystem::path& file) {
  // Text grids are otherwise rounded to single precision.
  GDALDatasetUniquePtr raster = try_open(file, GDAL_OF_RASTER, kRasterDrivers, "@DATATYPE=Float64");
  if (raster && raster->GetRasterCount() == 0) raster.reset();
  return raster;
}

GDALDatasetUniquePtr try_open_vectors(const std::filesystem::path& file) {
  // This keeps the crs member of GeoJSON as it was written.
  return try_open(file, GDAL_OF_VECTOR, kVectorDrivers, "@NATIVE_DATA=YES");
}

// GDAL reads a word as 0, and wraps the rows round a wrong count.
void check_ascii_grid(GDALDataset& raster) {
  if (std::string_view(raster.GetDriverName()) != "AAIGrid") return;
  const std::int64_t cells = std::int64_t{raster.GetRasterXSize()} * raster.GetRasterYSize();
  const std::string text = load_bytes(raster.GetDescription());
  Lines lines(text);
  const auto is_number = [](std::string_view word) {
    return to_real(word) || to_real(with_decimal_point(std::string(word)));
  };
  std::int64_t values = 0;
  while (auto words = lines.next()) {
    std::string_view word = take_word(*words);
    const bool in_header = values == 0 && !is_number(word);
    if (in_header) word = take_word(*words);
    for (; !word.empty(); word = take_word(*words)) {
      if (!is_number(word))
        throw lines.fault(in_quotes(word) + " is not a number; write one, or the NODATA_value");
      if (!in_header) ++values;
    }
  }
  if (values != cells) {
    throw bad_input(
        fmt::format("ncols and nrows count {} cells but the file holds {}, so it is cut off or "
                    "miscounted; copy or export it again",
                    cells, values));
  }
}

RasterFrame frame_of(GDALDataset& raster) {
  RasterFrame frame{{}, raster.GetRasterXSize(), raster.GetRasterYSize()};
  const bool placed = raster.GetGeoTransform(frame.transform.data()) == CE_None;
  const PlanGrid grid = frame.in_metres(1);
  if (!placed || !std::isnormal(cross(grid.next_column, grid.next_row)) ||
      !std::isfinite(norm(grid.corner))) {
    throw bad_input(
        "the raster has no valid position and cell size; assign them (gdal_translate -a_ullr)");
  }
  return frame;
}

std::optional<OGRSpatialReference> try_parse_crs(const std::string& text) {
  OGRSpatialReference system;
  // The limitations keep GDAL from taking the text for a file or a web address.
  const auto* limitations = OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get();
  if (system.SetFromUserInput(text.c_str(), limitations) != OGRERR_NONE) return std::nullopt;
  return system;
}

bool is_mercator(const OGRSpatialReference& system) {
  const char* projection = system.GetAttrValue("PROJECTION");
  return projection && std::string_view(projection).starts_with("Mercator");
}

}  // namespace scree::io::reading

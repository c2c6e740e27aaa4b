#include "scree/io/write/geotiff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "scree/io/write/gdal_file.hpp"

namespace scree::io {
namespace {

constexpr int kTile = 256;  // cells along a side
constexpr double kNodata = -9999;

GDALDataType type_of(MapKind kind) {
  if (kind == MapKind::kCount) return GDT_UInt32;
  return kind == MapKind::kClass ? GDT_Byte : GDT_Float32;
}

// By row and column, so that the file does not depend on the order of the cells. Cells are numbered
// within their tile.
using Tiles = std::map<std::pair<int, int>, std::vector<CellValue>>;

Tiles tiles_of(std::span<const CellValue> cells, int columns) {
  Tiles tiles;
  for (const auto [cell, value] : cells) {
    const int row = cell / columns, column = cell % columns;
    tiles[{row / kTile, column / kTile}].push_back({row % kTile * kTile + column % kTile, value});
  }
  return tiles;
}

void write_tiles(GdalFile& out, const Tiles& tiles, double background) {
  GDALRasterBand& band = *out->GetRasterBand(1);
  const GDALDataType type = band.GetRasterDataType();
  const int bytes = GDALGetDataTypeSizeBytes(type);
  std::vector<double> values(kTile * kTile);
  std::vector<std::byte> stored(values.size() * bytes);
  for (const auto& [tile, cells] : tiles) {
    std::ranges::fill(values, background);
    for (const auto [cell, value] : cells) values[cell] = std::isnan(value) ? background : value;
    GDALCopyWords(values.data(), GDT_Float64, sizeof(double), stored.data(), type, bytes,
                  kTile * kTile);
    out.check(band.WriteBlock(tile.second, tile.first, stored.data()) == CE_None);
  }
}

}  // namespace

void write_geotiff(const std::filesystem::path& file, const RasterFrame& frame,
                   const Georeference& place, const MapBand& band,
                   std::span<const CellValue> cells) {
  for (const CellValue& given : cells) {
    if (given.cell < 0 || given.cell >= std::int64_t{frame.columns} * frame.rows)
      throw write_failure(file, fmt::format("cell {} is outside the map", given.cell));
  }
  const std::string width = fmt::format("BLOCKXSIZE={}", kTile);
  const std::string height = fmt::format("BLOCKYSIZE={}", kTile);
  GdalFile out(file, "GTiff",
               {"TILED=YES", width.c_str(), height.c_str(), "COMPRESS=DEFLATE", "ZLEVEL=1",
                "SPARSE_OK=YES", "BIGTIFF=IF_SAFER"},
               frame.columns, frame.rows, type_of(band.kind));
  std::array transform = frame.transform;
  out.check(out->SetGeoTransform(transform.data()) == CE_None);
  if (const OGRSpatialReference system = out.system_of(place); !system.IsEmpty())
    out.check(out->SetSpatialRef(&system) == CE_None);

  GDALRasterBand& values = *out->GetRasterBand(1);
  values.SetDescription(band.description.c_str());
  out.check(values.SetUnitType(band.unit.c_str()) == CE_None);
  const bool has_nodata = band.kind == MapKind::kMeasure;
  if (has_nodata) out.check(values.SetNoDataValue(kNodata) == CE_None);
  write_tiles(out, tiles_of(cells, frame.columns), has_nodata ? kNodata : 0);
  out.publish();
}

}  // namespace scree::io

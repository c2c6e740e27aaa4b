#include "scree/io/read/gdal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scree/io/read/intake.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/text_grid.hpp"
#include "scree/io/read/vrt.hpp"

namespace scree::io::reading {
namespace {

// Formats that hold their own data. Others, such as WMS, can point at a network.
constexpr const char* kRasterDrivers[] = {
    "GTiff", "AAIGrid", "GRASSASCIIGrid", "HFA",  "EHdr",    "ENVI", "GSAG",
    "GSBG",  "GS7BG",   "SAGA",           "GPKG", "USGSDEM", "XYZ",  nullptr};
constexpr const char* kVectorDrivers[] = {"GPKG", "ESRI Shapefile", "GeoJSON", nullptr};
constexpr const char* kMemory = "/vsimem/scree-grid";

// The @ before an option lets the drivers that lack it ignore it.
GDALDatasetUniquePtr try_open(const std::filesystem::path& file, unsigned kind,
                              const char* const* drivers, const char* option) {
  const char* options[] = {option, nullptr};
  return GDALDatasetUniquePtr(GDALDataset::Open(std::filesystem::absolute(file).c_str(),
                                                kind | GDAL_OF_READONLY, drivers, options));
}

GDALDatasetUniquePtr try_open_cells(const std::filesystem::path& file) {
  // Text grids are otherwise rounded to single precision.
  return try_open(file, GDAL_OF_RASTER, kRasterDrivers, "@DATATYPE=Float64");
}

// The copy lasts as long as it is open. The files that hold its CRS go with it.
GDALDatasetUniquePtr try_open_copy(const std::filesystem::path& file, const std::string& text) {
  const std::filesystem::path folder = kMemory, copy = folder / file.filename();
  VSILFILE* const out = VSIFOpenL(copy.c_str(), "wb");
  const bool is_written = out && VSIFWriteL(text.data(), text.size(), 1, out) == 1;
  if (out) VSIFCloseL(out);
  const std::string stem = file.stem();
  for (const std::string& name :
       {stem + ".prj", stem + ".PRJ", file.filename().string() + ".aux.xml"}) {
    const std::filesystem::path companion = absolute(file).parent_path() / name;
    if (exists(companion)) CPLCopyFile((folder / name).c_str(), companion.c_str());
  }
  GDALDatasetUniquePtr raster = is_written ? try_open_cells(copy) : nullptr;
  VSIRmdirRecursive(kMemory);
  return raster;
}

GDALDatasetUniquePtr try_open_within(const std::filesystem::path& file, int depth);

GDALDatasetUniquePtr try_open_vrt(const std::filesystem::path& file, int depth) {
  constexpr int kMostLevels = 4;
  if (depth == kMostLevels)
    throw bad_input("the VRT names itself, or too many VRTs within each other");
  const Vrt vrt = parse_vrt(file);
  for (const std::filesystem::path& source : vrt.sources) {
    naming_file(source, {}, [&](const Warn& /*named*/) {
      const GDALDatasetUniquePtr tile = try_open_within(source, depth + 1);
      if (!tile) throw unreadable("the file is cut off, or no raster that holds its own cells");
      if (std::string_view(tile->GetDescription()).starts_with(kMemory))
        throw bad_input("GDAL would misread this text through a VRT; list the tiles in `files`");
      check_ascii_grid(*tile);
    });
  }
  Intake::note(file, fmt::format("a VRT of {} local files", vrt.sources.size()));
  constexpr const char* kVrt[] = {"VRT", nullptr};
  return GDALDatasetUniquePtr(GDALDataset::Open(vrt.xml.c_str(), GDAL_OF_RASTER, kVrt));
}

// GDAL would pass over a mask that it cannot open, and the cells that it hides would count.
void check_mask_file(const std::filesystem::path& file, int depth) {
  for (const char* extension : {".msk", ".MSK"}) {
    const std::filesystem::path mask = file.string() + extension;
    if (std::error_code ignored; !exists(mask, ignored)) continue;
    naming_file(mask, {}, [&](const Warn& /*named*/) {
      if (!try_open_within(mask, depth))
        throw bad_input(
            "this mask is no raster that holds its own cells; export it again, or remove it");
    });
  }
}

void refuse_several_rasters(GDALDataset& file) {
  const CPLStringList parts(CSLDuplicate(file.GetMetadata("SUBDATASETS")));
  const char* const first = parts.FetchNameValue("SUBDATASET_1_NAME");
  if (first == nullptr) return;
  // Each has a name and a description.
  throw bad_input(
      fmt::format("the file holds {} rasters; export the one that is meant, as with "
                  "gdal_translate {} OUT.tif",
                  parts.size() / 2, first));
}

GDALDatasetUniquePtr try_open_within(const std::filesystem::path& file, int depth) {
  check_mask_file(file, depth);
  GDALDatasetUniquePtr raster = is_vrt(file) ? try_open_vrt(file, depth) : try_open_cells(file);
  const std::string_view driver = raster ? raster->GetDriverName() : "";
  std::error_code ignored;
  if ((!raster || driver == "AAIGrid" || driver == "XYZ") && is_regular_file(file, ignored)) {
    if (const auto tidied = tidied_grid(file)) raster = try_open_copy(file, *tidied);
    if (const auto tidied = raster ? std::nullopt : tidied_points(file))
      raster = try_open_copy(file, *tidied);
  }
  if (!raster || raster->GetRasterCount() > 0) return raster;
  refuse_several_rasters(*raster);
  return nullptr;
}

}  // namespace

Error unreadable(std::string_view cause, std::string_view detail) {
  detail = detail.substr(0, detail.find('\n'));
  return bad_input(detail.empty() ? std::string(cause)
                                  : fmt::format("{} (GDAL: {})", cause, detail));
}

GDALDatasetUniquePtr try_open_raster(const std::filesystem::path& file) {
  return try_open_within(file, 0);
}

GDALDatasetUniquePtr try_open_vectors(const std::filesystem::path& file) {
  // This keeps the crs member of GeoJSON as it was written.
  return try_open(file, GDAL_OF_VECTOR, kVectorDrivers, "@NATIVE_DATA=YES");
}

void check_ascii_grid(GDALDataset& raster) {
  // A tidied one was checked as it was copied.
  const std::string_view file = raster.GetDescription();
  if (std::string_view(raster.GetDriverName()) == "AAIGrid" && !file.starts_with(kMemory))
    check_esri_grid(file);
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

OGRSpatialReference in_plan(OGRSpatialReference system) {
  system.DemoteTo2D(nullptr);
  system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

}  // namespace scree::io::reading

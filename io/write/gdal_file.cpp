#include "scree/io/write/gdal_file.hpp"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace scree::io {
namespace {

constexpr std::pair<const char*, const char*> kSettings[] = {
    {"GDAL_PAM_ENABLED", "NO"},
    {"OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z"},
    // A draft needs no protection from a crash.
    {"OGR_SQLITE_JOURNAL", "MEMORY"},
    {"OGR_SQLITE_SYNCHRONOUS", "OFF"},
    // That thread would use a file of its own, and print its failures.
    {"OGR_GPKG_ALLOW_THREADED_RTREE", "NO"},
    // This would count the tiles that are never written.
    {"CHECK_DISK_FREE_SPACE", "NO"},
};

}  // namespace

GdalFile::GdalFile(const std::filesystem::path& file, const char* driver,
                   std::vector<const char*> options, int columns, int rows, GDALDataType type)
    : draft_(file) {
  // Under GDAL 3.10, libtiff would print the faults of a full disk itself, so it writes to memory.
  if (std::string_view(driver) == "GTiff")
    in_memory_.emplace(fmt::format("/vsimem/scree-{}.tif", fmt::ptr(this)));
  const char* const path = in_memory_ ? in_memory_->name.c_str() : draft_.path().c_str();
  for (const auto& [key, value] : kSettings) settings_.emplace_back(key, value, false);
  GDALDriverH format = GDALGetDriverByName(driver);
  if (!format) throw draft_.failure(std::string("GDAL lacks the driver ") + driver);
  options.push_back(nullptr);
  dataset_.reset(GDALDataset::FromHandle(
      GDALCreate(format, path, columns, rows, type == GDT_Unknown ? 0 : 1, type, options.data())));
  check(dataset_ != nullptr);
}

OGRSpatialReference GdalFile::system_of(const Georeference& place) {
  OGRSpatialReference system;
  check(place.crs.empty() || system.importFromWkt(place.crs.c_str()) == OGRERR_NONE);
  system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

void GdalFile::check(bool fine) {
  const std::string failure = gdal_.take_failure();
  if (!failure.empty()) throw draft_.failure("GDAL: " + failure);
  if (!fine) throw draft_.failure("GDAL names no cause");
}

void GdalFile::publish() {
  dataset_.reset();
  check(true);
  if (in_memory_) copy_to_draft(*in_memory_);
  draft_.publish();
}

void GdalFile::copy_to_draft(const MemoryFile& memory) {
  vsi_l_offset size = 0;
  const GByte* bytes = VSIGetMemFileBuffer(memory.name.c_str(), &size, /*bUnlinkAndSeize=*/FALSE);
  check(bytes != nullptr);
  std::ofstream out(draft_.path(), std::ios::binary);
  if (out.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size)))
    out.close();
  if (!out) throw draft_.failure(std::strerror(errno));
}

}  // namespace scree::io

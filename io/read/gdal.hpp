// What the readers ask of GDAL. Call these inside a GdalScope. Messages leave the file's name to
// the caller.
#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "scree/io/read/degrees.hpp"
#include "scree/io/read/gdal_scope.hpp"
#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {

// Bad input, with what GDAL had to say.
Error unreadable(std::string_view cause, std::string_view detail = CPLGetLastErrorMsg());

// Null, unless the file is a raster with a band, in a format that holds its own cells or as a VRT
// of such files. A VRT or a mask that names anything else is bad input.
GDALDatasetUniquePtr try_open_raster(const std::filesystem::path& file);
// Null, unless the file is a GeoPackage, a Shapefile or GeoJSON.
GDALDatasetUniquePtr try_open_vectors(const std::filesystem::path& file);

// Refuses an ASCII grid that holds a word, or too few or too many values. Other rasters pass.
void check_ascii_grid(GDALDataset& raster);
// A raster without a position and a cell size is bad input.
RasterFrame frame_of(GDALDataset& raster);

// A code, WKT or a PROJ string. Nothing, if it is not known.
std::optional<OGRSpatialReference> try_parse_crs(const std::string& text);
// Without heights, and with east first.
OGRSpatialReference in_plan(OGRSpatialReference system);

}  // namespace scree::io::reading

// The surface of a layered terrain, as a run has written it.
#pragma once

#include <filesystem>

#include "scree/io/read/georeference.hpp"

namespace scree::io {

struct TerrainData;

// Where a land lies, and the grid of its maps.
struct LandSite {
  RasterFrame frame;
  Georeference place, label;  // as those of TerrainData
};

// The attribute of the file's root that holds the site, as JSON.
inline constexpr const char* kSiteAttribute = "scree_site";

// It is wound already, caves too, and tells what covers each triangle.
TerrainData read_land_surface(const std::filesystem::path& file);

}  // namespace scree::io

// GDAL's virtual rasters, which name other files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree::io::reading {

struct Vrt {
  std::string xml;  // with absolute paths, and with no value where no source lies
  std::vector<std::filesystem::path> sources;
  bool resamples = false;  // a source's cells are not its own
};

bool is_vrt(const std::filesystem::path& file);
// A source that is no local file is bad input. The message leaves the file's name to the caller.
Vrt parse_vrt(const std::filesystem::path& file);

// The files that a VRT names, and those that they name. None for any other file, or a bad VRT.
std::vector<std::filesystem::path> files_behind(const std::filesystem::path& file);

}  // namespace scree::io::reading

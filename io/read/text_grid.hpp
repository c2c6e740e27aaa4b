// Rasters in text. GDAL takes them only as programs write them, reads a word as 0, and wraps the
// rows round a wrong count.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace scree::io::reading {

bool is_esri_grid(const std::filesystem::path& file);
// Refuses one that holds a word, or too few or too many values. Other files pass.
void check_esri_grid(const std::filesystem::path& file);

// The text as GDAL needs it. Nothing, if the file can be opened as it is.
std::optional<std::string> tidied_grid(const std::filesystem::path& file);
// The same for a grid that is a list of points, once GDAL has refused it.
std::optional<std::string> tidied_points(const std::filesystem::path& file);

}  // namespace scree::io::reading

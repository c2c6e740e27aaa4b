// Geometry from users' files, in double precision. A fault is bad input that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scree/solver/errors.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree::io {

// With y up, a file's (x, y, z) becomes (x, -z, y).
enum class UpAxis { kZ, kY };

struct TerrainFileOptions {
  UpAxis up = UpAxis::kZ;
  bool flip = false;               // swap which side is air
  std::optional<std::string> crs;  // replaces a raster's own; "local" means plain metres
};

// A raster or a mesh, welded and wound with the air on the side that faces up on the whole.
TriangleMesh read_terrain(const std::filesystem::path& file, const TerrainFileOptions& options,
                          const Warn& warn);

// A closed mesh, or the hull of a file of points.
Shape read_rock(const std::filesystem::path& file, UpAxis up, const Warn& warn);

}  // namespace scree::io

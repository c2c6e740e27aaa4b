// Geometry from users' files, in double precision. A fault is bad input that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/errors.hpp"
#include "scree/solver/geometry/height_field.hpp"
#include "scree/solver/geometry/shape.hpp"
#include "scree/solver/parallel/ranks.hpp"

namespace scree::io {

// With y up, a file's (x, y, z) becomes (x, -z, y).
enum class UpAxis { kZ, kY };

struct TerrainFileOptions {
  UpAxis up = UpAxis::kZ;
  bool flip = false;               // swap which side is air
  std::optional<std::string> crs;  // replaces a raster's own; "local" means plain metres
};

// Either a raster's heights, or a mesh that is welded and wound with the air on the side that faces
// up on the whole. A raster that is flipped becomes a mesh.
struct TerrainData {
  TriangleMesh mesh;
  std::vector<std::uint8_t> solids;  // of a land's surface: what covers each triangle
  HeightField heights;
  RasterFrame frame;   // of a raster
  Georeference place;  // for layers to be brought into
  Georeference label;  // for results to state, so that they lie over the file in a GIS
};

// Collective. The ranks of a node share a raster's heights.
TerrainData read_terrain(const std::filesystem::path& file, const TerrainFileOptions& options,
                         const Warn& warn, const Ranks& ranks);

// A closed mesh, or the hull of a file of points.
Shape read_rock(const std::filesystem::path& file, UpAxis up, const Warn& warn);

}  // namespace scree::io

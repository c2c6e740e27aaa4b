// Geometry from users' files, in double precision. A fault is bad input that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/height_field.hpp"
#include "scree/solver/geometry/shape.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::io {

// With y up, a file's (x, y, z) becomes (x, -z, y).
enum class UpAxis { kZ, kY };

struct TerrainFileOptions {
  UpAxis up = UpAxis::kZ;
  bool flip = false;               // swap which side is air
  std::optional<std::string> crs;  // replaces a raster's own; "local" means plain metres
};

using TileMark = std::uint16_t;

// Rasters that are parts of one surface.
struct TileSet {
  std::vector<std::filesystem::path> files;
  TerrainFileOptions options;
  TileMark mark = 0;  // by which the caller knows their cells in a mosaic
};

// Either a raster's heights, or a mesh that is welded and wound with the air on the side that faces
// up on the whole. A raster that is flipped becomes a mesh.
struct TerrainData {
  TriangleMesh mesh;
  std::vector<std::uint8_t> solids;  // of a land's surface: what covers each triangle
  HeightField heights;
  // For each cell of the frame, if its tiles have different marks.
  std::shared_ptr<const TileMark> marks;
  RasterFrame frame;   // of a raster
  Georeference place;  // for layers to be brought into
  Georeference label;  // for results to state, so that they lie over the file in a GIS
};

// Collective. The ranks of a node share a raster's heights.
TerrainData read_terrain(const std::filesystem::path& file, const TerrainFileOptions& options,
                         const Warn& warn, const Communicator& ranks);

// Collective. The mosaic of all the sets, which is flipped if the first says so.
TerrainData read_tiles(std::span<const TileSet> sets, const Warn& warn, const Communicator& ranks);

// False for a mesh and for a land's surface.
bool names_raster(const std::filesystem::path& file);
// In metres, and half a cell larger on each side, so that those of sets that abut meet. Sets in
// different systems are bad input.
std::vector<Box> outlines_of(std::span<const TileSet> sets);
// The frame with as many more of its cells as hold the other too. Nothing, if they are too many.
std::optional<RasterFrame> covering(const RasterFrame& frame, const RasterFrame& other);

// A closed mesh, where its file has it. Anything that only has a hull is bad input.
TriangleMesh read_solid(const std::filesystem::path& file, UpAxis up, const Warn& warn);
// A closed mesh, or the hull of a file of points.
Shape read_rock(const std::filesystem::path& file, UpAxis up, const Warn& warn);

}  // namespace scree::io

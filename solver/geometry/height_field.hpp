// A raster of heights and the tiles that bound them, in one piece of memory that ranks can share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "scree/solver/geometry/raster.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

class HeightField {
 public:
  // To make one, allocate this many bytes, fill in heights_in() and call finish(). It needs at
  // least two columns and two rows.
  static std::size_t bytes_for(int columns, int rows);
  // The heights run row by row. They are in metres, and NaN on nodata.
  static std::span<double> heights_in(std::byte* bytes, int columns, int rows);
  // Builds the tiles, and returns the number of triangles.
  static std::int64_t finish(std::byte* bytes, const PlanGrid& grid);

  HeightField() = default;
  explicit HeightField(std::shared_ptr<const std::byte> finished) : bytes_(std::move(finished)) {}

  bool empty() const { return !bytes_; }
  const PlanGrid& grid() const { return header().grid; }
  Box bounds() const { return header().bounds; }
  std::int64_t triangle_count() const { return header().triangle_count; }

  std::span<const double> heights() const {
    return {reinterpret_cast<const double*>(&header() + 1),
            static_cast<std::size_t>(grid().size())};
  }
  std::span<const RasterTile> tiles() const {
    return {reinterpret_cast<const RasterTile*>(heights().data() + heights().size()),
            header().tile_count};
  }
  Raster view(Vec3 origin = {}) const { return {grid(), heights().data(), tiles().data(), origin}; }

  TriangleMesh triangulated() const;

 private:
  struct Header {
    PlanGrid grid;
    Box bounds;
    std::int64_t triangle_count;
    std::size_t tile_count;
  };
  const Header& header() const { return *reinterpret_cast<const Header*>(bytes_.get()); }

  std::shared_ptr<const std::byte> bytes_;
};

}  // namespace scree

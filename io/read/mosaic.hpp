// Raster tiles as one grid of heights. A fault is bad input that names the tile.
#pragma once

#include "scree/io/read/raster.hpp"
#include "scree/io/read/readers.hpp"

namespace scree::io::reading {

// It has the grid of its finest tiles. Where tiles overlap, the finer holds, and then the later.
class Mosaic {
 public:
  // Reads the headers alone.
  Mosaic(std::span<const TileSet> sets, const Warn& warn);

  Mosaic(const Mosaic&) = delete;
  Mosaic& operator=(const Mosaic&) = delete;

  const RasterFrame& frame() const { return frame_; }
  const RasterUnits& units() const { return units_; }

  // Makes a HeightField in the bytes that it needs. `marks` is empty, or gets for each cell the
  // mark of the set that gave its height.
  void read_into(std::byte* bytes, std::span<TileMark> marks, const Warn& warn) const;

 private:
  struct Tile {
    RasterFile file;
    TileMark mark;
  };
  // Tiles whose cells line up, and the frame that holds them all.
  struct Lattice {
    RasterFrame frame;
    std::vector<const Tile*> tiles;
  };

  static std::vector<std::filesystem::path> tiles_of(const TileSet& set);
  void sort_into_lattices();
  void join(std::span<double> heights, std::span<TileMark> marks, const Warn& warn) const;

  std::vector<Tile> tiles_;
  std::vector<Lattice> lattices_;  // from coarse to fine
  RasterFrame frame_;
  RasterUnits units_;
};

}  // namespace scree::io::reading

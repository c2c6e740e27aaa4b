// A raster of heights. Messages leave the file's name to the caller.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "scree/io/read/raster_units.hpp"

namespace scree::io::reading {

// Refuses a grid of which so many copies do not fit in this machine's memory.
void require_memory(double cells, int copies = 1);

class RasterFile {
 public:
  // Reads the header alone. `crs` replaces the file's own.
  RasterFile(std::filesystem::path file, const std::optional<std::string>& crs, const Warn& warn);

  const std::filesystem::path& path() const { return file_; }
  const RasterFrame& frame() const { return frame_; }
  const RasterUnits& units() const { return units_; }
  PlanGrid grid() const { return frame_.in_metres(units_.place.unit); }

  // A process may have only so many files open. Reading opens it again.
  void close() { raster_.reset(); }

  // Row by row, in metres, and NaN where there is none.
  void read_into(std::span<double> heights, const Warn& warn) const;

 private:
  std::filesystem::path file_;
  std::shared_ptr<GDALDataset> raster_;
  RasterFrame frame_;
  RasterUnits units_;
};

}  // namespace scree::io::reading

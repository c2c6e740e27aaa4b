#include "scree/io/read/raster.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "scree/io/read/gdal.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/projection.hpp"
#include "scree/io/read/raster_gaps.hpp"
#include "scree/io/read/text_grid.hpp"
#include "scree/solver/geometry/raster.hpp"

namespace scree::io::reading {
namespace {

constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

template <class Value>
void read_rows(GDALRasterBand& band, int first, std::span<Value> values, GDALDataType type) {
  const int columns = band.GetXSize(), rows = static_cast<int>(values.size() / columns);
  if (band.RasterIO(GF_Read, 0, first, columns, rows, values.data(), columns, rows, type, 0, 0) !=
      CE_None) {
    throw unreadable("the raster is cut off or damaged; copy or export it again");
  }
}

// With NaN where there is no height. A strip at a time, or GDAL would keep a second copy.
void read_heights(GDALDataset& raster, std::span<double> heights, const Warn& warn) {
  GDALRasterBand& band = *raster.GetRasterBand(1);
  if (band.GetColorInterpretation() == GCI_RedBand || band.GetColorTable()) {
    if (band.GetRasterDataType() == GDT_Byte)
      throw bad_input("the raster is a picture; give one that holds heights");
  }
  if (raster.GetRasterCount() > 1)
    warn("the raster has several bands; the first is read as heights");
  int block_columns = 0, block_rows = 0;
  band.GetBlockSize(&block_columns, &block_rows);
  const int strip = block_rows * max(256 / block_rows, 1);
  const std::size_t columns = band.GetXSize();
  const double scale = band.GetScale(), offset = band.GetOffset();
  std::int64_t undeclared = 0;
  for (int first = 0; first < band.GetYSize(); first += strip) {
    const std::span rows =
        heights.subspan(first * columns, min(strip, band.GetYSize() - first) * columns);
    std::vector<std::uint8_t> valid(rows.size());
    read_rows(band, first, rows, GDT_Float64);
    read_rows(*band.GetMaskBand(), first, std::span(valid), GDT_Byte);
    band.FlushCache();
    for (std::size_t cell = 0; cell < rows.size(); ++cell) {
      const double height = rows[cell] * scale + offset;
      // No ground lies so low or so high, even in feet.
      const bool is_mark = height == -9999 || height <= -32767 || height >= 32767;
      if (valid[cell] && is_mark) ++undeclared;
      rows[cell] = valid[cell] && !is_mark ? height : kNoHeight;
    }
  }
  if (undeclared > 0) {
    warn(
        fmt::format("{} cells hold a value such as -9999 or 3.4e38 that is not declared as nodata; "
                    "they are read as holes",
                    undeclared));
  }
}

std::shared_ptr<GDALDataset> open_heights(const std::filesystem::path& file) {
  if (GDALDatasetUniquePtr raster = try_open_raster(file)) return raster;
  check_esri_grid(file);
  throw unreadable(
      "the file is cut off, or in no known terrain format; give a raster such as GeoTIFF or an "
      "ASCII grid, or a mesh (.obj, .ply, .stl, .vtp)");
}

}  // namespace

void require_memory(double cells, int copies) {
  const double bytes_per_cell = 11.0 * copies;  // the height, and its share of the tiles
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
  const auto most_cells = min<double>(memory / bytes_per_cell, Raster::kMostCells);
  if (cells <= most_cells) return;
  throw bad_input(fmt::format(
      "the raster's {:.0f} cells need {:.0f} GB of memory, and at most {:.0f} cells fit; "
      "crop or coarsen it (gdal_translate -projwin, or -tr)",
      cells, cells * bytes_per_cell / 1e9, most_cells));
}

RasterFile::RasterFile(std::filesystem::path file, const std::optional<std::string>& crs,
                       const Warn& warn)
    : file_(std::move(file)) {
  const GdalScope gdal;
  raster_ = open_heights(file_);
  const std::int64_t cells = std::int64_t{raster_->GetRasterXSize()} * raster_->GetRasterYSize();
  require_memory(static_cast<double>(cells));
  // A text this short is miscounted, which should be said before memory is taken for its cells.
  if (std::cmp_greater(cells, file_size(file_))) check_ascii_grid(*raster_);
  frame_ = frame_of(*raster_);
  units_ = raster_units(*raster_, frame_.in_metres(1).bounds(), crs, warn);
}

void RasterFile::read_into(std::span<double> heights, const Warn& warn) const {
  const GdalScope gdal;
  const std::shared_ptr<GDALDataset> raster = raster_ ? raster_ : open_heights(file_);
  check_ascii_grid(*raster);
  read_heights(*raster, heights, warn);

  Box extent = frame_.in_metres(1).bounds();
  extent.low.z = kInfinity;
  extent.high.z = -kInfinity;
  for (const double height : heights) {
    extent.low.z = min(extent.low.z, height);
    extent.high.z = max(extent.high.z, height);
  }
  refuse_hidden_degrees(units_, extent);
  refuse_undeclared_gaps(heights, grid(), units_.height);
  for (double& height : heights) height *= units_.height;
  if (!Intake::is_wanted()) return;
  Intake::note(
      file_,
      fmt::format(
          "{} x {} cells of {:g} m, {} without a height, in {}; heights in units of {:.7g} m",
          frame_.columns, frame_.rows, norm(grid().next_column),
          std::ranges::count_if(heights, [](double height) { return std::isnan(height); }),
          name_of(units_.place), units_.height));
}

}  // namespace scree::io::reading

#include "scree/io/read/layer_mask.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cmath>

namespace scree::io::reading {
namespace {

// Takes a grid row by row, and keeps only a bit a cell between the first and last chosen in each.
class MaskBuilder {
 public:
  explicit MaskBuilder(const PlanGrid& grid) : grid_(grid) {}

  void add_row(int row, std::span<const std::uint8_t> chosen) {
    const auto first = std::ranges::find(chosen, 1);
    if (first == chosen.end()) return;
    auto end = chosen.end();
    while (!end[-1]) --end;
    stretches_.push_back({row, static_cast<int>(first - chosen.begin()), {first, end}});
    left_ = std::min(left_, stretches_.back().column);
    right_ = std::max(right_, static_cast<int>(end - chosen.begin()));
  }

  bool empty() const { return stretches_.empty(); }

  Mask cropped() const {
    const int top = stretches_.front().row;
    const int columns = right_ - left_, rows = stretches_.back().row + 1 - top;
    if (std::int64_t{columns} * rows > INT_MAX) {
      throw bad_input(
          fmt::format("the chosen cells span {} by {}, which is too many; crop or coarsen the "
                      "raster (gdal_translate -projwin, or -tr)",
                      columns, rows));
    }
    const Vec2 corner = grid_.place({1.0 * left_, 1.0 * top});
    Mask mask{{corner, grid_.next_column, grid_.next_row, columns, rows},
              std::vector<bool>(static_cast<std::size_t>(columns) * rows)};
    for (const Stretch& stretch : stretches_) {
      int cell = (stretch.row - top) * columns + (stretch.column - left_);
      for (const bool chosen : stretch.chosen) mask.chosen[cell++] = chosen;
    }
    return mask;
  }

 private:
  struct Stretch {
    int row, column;
    std::vector<bool> chosen;
  };

  PlanGrid grid_;
  std::vector<Stretch> stretches_;
  int left_ = INT_MAX, right_ = 0;
};

void read_row(GDALRasterBand& band, int row, GDALDataType type, void* values) {
  const int columns = band.GetXSize();
  if (band.RasterIO(GF_Read, 0, row, columns, 1, values, columns, 1, type, 0, 0) != CE_None)
    throw unreadable("the raster is cut off or damaged; copy or export it again");
  // GDAL would keep every block that it has read.
  int block_columns = 0, block_rows = 0;
  band.GetBlockSize(&block_columns, &block_rows);
  if ((row + 1) % block_rows != 0) return;
  for (int block = 0; block <= (columns - 1) / block_columns; ++block)
    band.FlushBlock(block, row / block_rows);
}

// The grid whose cells come nearest to the transformed ones, so that few are lost or doubled.
PlanGrid nearest_grid(const PlanGrid& own, const Placement& placement) {
  const double columns = own.columns, rows = own.rows;
  Polyline marks{{0, rows / 2},
                 {columns, rows / 2},
                 {columns / 2, 0},
                 {columns / 2, rows},
                 {columns / 2, rows / 2}};
  Polyline rim{{0, 0}, {columns, 0}, {columns, rows}, {0, rows}, {0, 0}};
  for (Polyline* points : {&marks, &rim}) {
    for (Vec2& point : *points) point = own.place(point);
  }
  placement.to_case(marks);
  placement.line_to_case(rim);

  PlanGrid grid{marks[4], (1 / columns) * (marks[1] - marks[0]),
                (1 / rows) * (marks[3] - marks[2])};
  grid.corner = grid.place({-columns / 2, -rows / 2});
  Box reach;
  for (const Vec2 point : rim) reach.include(at_height(grid.in_cells(point), 0));
  const Vec2 first{std::floor(reach.low.x), std::floor(reach.low.y)};
  const Vec2 size = Vec2{std::ceil(reach.high.x), std::ceil(reach.high.y)} - first;
  if (!std::isnormal(size.x * size.y) || size.x * size.y > 4 * (columns + 2) * (rows + 2)) {
    throw bad_input(
        "the raster reaches too far to be laid on the terrain's CRS; crop it (gdal_translate "
        "-projwin)");
  }
  return {grid.place(first), grid.next_column, grid.next_row, static_cast<int>(size.x),
          static_cast<int>(size.y)};
}

// Each cell takes the value under its centre.
Mask warped(const Mask& mask, const Placement& placement) {
  const PlanGrid grid = nearest_grid(mask.grid, placement);
  // Transforming is slow, and as good as linear over some cells or some hundred metres.
  const int stride = static_cast<int>(std::clamp(500 / norm(grid.next_column), 1.0, 64.0));
  MaskBuilder builder(grid);
  Polyline knots(grid.columns / stride + 2);
  std::vector<std::uint8_t> chosen(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    for (int k = 0; k < std::ssize(knots); ++k)
      knots[k] = grid.place({k * stride + 0.5, row + 0.5});
    placement.to_file(knots);
    for (Vec2& knot : knots) knot = mask.grid.in_cells(knot);
    for (int column = 0; column < grid.columns; ++column) {
      const int k = column / stride;
      const double share = static_cast<double>(column % stride) / stride;
      const int cell = mask.grid.cell_of(knots[k] + share * (knots[k + 1] - knots[k]));
      chosen[column] = cell >= 0 && mask.chosen[cell];
    }
    builder.add_row(row, chosen);
  }
  if (builder.empty()) {
    throw bad_input(
        "the chosen cells are too few and far apart to be transformed; turn them into polygons "
        "(gdal_polygonize)");
  }
  return builder.cropped();
}

}  // namespace

Mask read_mask(GDALDataset& raster, std::span<const std::int64_t> values, const Warn& warn) {
  constexpr double kUndeclaredNodata = 1e38;
  const PlanGrid grid = frame_of(raster).in_metres(1);
  check_ascii_grid(raster);
  if (raster.GetRasterCount() > 1) warn("the raster has several bands; the first is read");
  GDALRasterBand& band = *raster.GetRasterBand(1);
  const double scale = band.GetScale(), offset = band.GetOffset();
  const bool has_gaps = values.empty() && band.GetMaskFlags() != GMF_ALL_VALID;

  MaskBuilder builder(grid);
  std::vector<double> cells(grid.columns);
  std::vector<std::uint8_t> valid(grid.columns, 1), chosen(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    if (has_gaps) read_row(*band.GetMaskBand(), row, GDT_Byte, valid.data());
    read_row(band, row, GDT_Float64, cells.data());
    for (int column = 0; column < grid.columns; ++column) {
      const double value = cells[column] * scale + offset;
      chosen[column] = values.empty() ? valid[column] && value > 0 && value < kUndeclaredNodata
                                      : std::ranges::count(values, value) > 0;
    }
    builder.add_row(row, chosen);
  }
  if (!builder.empty()) return builder.cropped();
  if (values.empty())
    throw bad_input("no cell is above 0; list the values to choose in the values key");
  throw bad_input(fmt::format("no cell has any of the values [{}]; check the values key",
                              fmt::join(values, ", ")));
}

Mask placed(Mask mask, const Placement& placement) {
  const std::optional<double> scale = placement.plain_scale();
  if (!scale) return warped(mask, placement);
  for (Vec2* part : {&mask.grid.corner, &mask.grid.next_column, &mask.grid.next_row})
    *part = *scale * *part;
  return mask;
}

}  // namespace scree::io::reading

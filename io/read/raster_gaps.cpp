#include "scree/io/read/raster_gaps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <vector>

#include "scree/solver/errors.hpp"

namespace scree::io::reading {
namespace {

// No ground rises so far from one cell to the next all along a shore.
constexpr double kTallestCliff = 200;  // m

bool may_mark_gap(double value) {
  return value == 0 || value == -1 || value <= -99 || value == 255 || value == 999 || value == 9999;
}

// Cells of one value that share sides.
struct Patch {
  std::int64_t cells = 0;
  bool is_enclosed = true;                           // by cells with heights
  double lowest_wall = kInfinity, tallest_wall = 0;  // m
};

class GapFinder {
 public:
  GapFinder(std::span<const double> heights, const PlanGrid& grid, double unit)
      : heights_(heights),
        grid_(grid),
        unit_(unit),
        cell_(max(norm(grid.next_column), norm(grid.next_row))),
        least_wall_(max(2.0, 3 * cell_)) {}

  void check(int cell) {
    if (!may_mark_gap(heights_[cell]) || (!seen_.empty() && seen_[cell])) return;
    const auto is_walled = [&](int next) { return wall(cell, next) > least_wall_; };
    if (std::ranges::none_of(neighbours(cell), is_walled)) return;
    const Patch patch = flood(cell);
    if (!is_gap(patch, heights_[cell])) return;
    const Vec2 place = grid_.centre(cell);
    throw bad_input(fmt::format(
        "{0} cells from ({1:.10g}, {2:.10g}) on hold {3:g}, with a wall of at least {4:.4g} m all "
        "round them, so they are a gap that is not declared; declare it (gdal_translate -a_nodata "
        "{3:g}) or, if they are ground, add 0.001 to them",
        patch.cells, place.x, place.y, heights_[cell], patch.lowest_wall));
  }

 private:
  // -1 beyond the edge.
  std::array<int, 4> neighbours(int cell) const {
    const int columns = grid_.columns, column = cell % columns;
    return {column > 0 ? cell - 1 : -1, column + 1 < columns ? cell + 1 : -1,
            cell >= columns ? cell - columns : -1,
            cell + columns < grid_.size() ? cell + columns : -1};
  }

  // NaN towards an edge or a hole.
  double wall(int cell, int next) const {
    return next < 0 ? NAN : unit_ * fabs(heights_[next] - heights_[cell]);
  }

  Patch flood(int start) {
    seen_.resize(heights_.size());
    seen_[start] = true;
    Patch patch;
    for (std::queue<int> front({start}); !front.empty(); front.pop()) {
      ++patch.cells;
      for (const int next : neighbours(front.front())) {
        const double height = wall(front.front(), next);
        if (std::isnan(height)) {
          patch.is_enclosed = false;
        } else if (height > 0) {
          patch.lowest_wall = min(patch.lowest_wall, height);
          patch.tallest_wall = max(patch.tallest_wall, height);
        } else if (!seen_[next]) {
          seen_[next] = true;
          front.push(next);
        }
      }
    }
    return patch;
  }

  // A real shore is low somewhere, and a cliff that was drawn over a floor at 0 has a level brink.
  bool is_gap(const Patch& patch, double value) const {
    constexpr int kFewestCellsOfGround = 4;
    if (grid_.size() - patch.cells < kFewestCellsOfGround) return false;
    if (patch.lowest_wall > max(kTallestCliff, least_wall_)) return true;
    if (value != floor(value)) return false;
    if (patch.is_enclosed) return patch.lowest_wall > least_wall_;
    const bool is_drawn = value == 0 && patch.tallest_wall == patch.lowest_wall;
    return !is_drawn && patch.lowest_wall > max(10.0, 5 * cell_);
  }

  std::span<const double> heights_;
  PlanGrid grid_;
  double unit_, cell_, least_wall_;
  std::vector<bool> seen_;
};

}  // namespace

void refuse_undeclared_gaps(std::span<const double> heights, const PlanGrid& grid, double unit) {
  GapFinder finder(heights, grid, unit);
  for (int cell = 0; cell < grid.size(); ++cell) finder.check(cell);
}

}  // namespace scree::io::reading

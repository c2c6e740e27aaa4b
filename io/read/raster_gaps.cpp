#include "scree/io/read/raster_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>
#include <vector>

#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {
namespace {

// No ground rises so far from one cell to the next all along a shore.
constexpr double kTallestCliff = 200;  // m
// A sea cliff may rise so far, and no pit with a level floor has such walls all round.
constexpr double kTallCliff = 50;  // m

bool is_usual_mark(double value) {
  return value == 0 || value == -1 || value <= -99 || value == 255 || value == 999 || value == 9999;
}

// Cells of one value that share sides.
struct Patch {
  std::int64_t cells = 0;
  bool is_enclosed = true;                           // by cells with heights
  double lowest_wall = kInfinity, tallest_wall = 0;  // m
  // Sides towards other heights, and those of them that face a tall wall across the patch.
  std::int64_t sides = 0, trench_sides = 0;
  double lowest_trench = kInfinity;  // m

  bool is_trench() const { return 5 * trench_sides >= 2 * sides; }
};

class GapFinder {
 public:
  GapFinder(std::span<const double> heights, const PlanGrid& grid, double unit)
      : heights_(heights),
        grid_(grid),
        unit_(unit),
        cell_(max(norm(grid.next_column), norm(grid.next_row))),
        least_wall_(max(2.0, 3 * cell_)),
        trench_wall_(max(10.0, 2 * cell_)) {}

  void check(int cell) {
    const bool is_usual = is_usual_mark(heights_[cell]);
    // A patch of any other value begins with a tall step along a row.
    const bool is_step = cell > 0 && wall(cell, cell - 1) > kTallCliff;
    if (!is_usual && !is_step) return;
    if (!seen_.empty() && seen_[cell]) return;
    const auto is_walled = [&](int next) {
      return wall(cell, next) > min(least_wall_, trench_wall_);
    };
    if (std::ranges::none_of(neighbours(cell), is_walled)) return;
    const Patch patch = flood(cell);
    if (!is_gap(patch, heights_[cell])) return;
    const Vec2 place = grid_.centre(cell);
    throw bad_input(fmt::format(
        "{0} cells from ({1:.10g}, {2:.10g}) on hold {3:g}, between walls of at least {4:.4g} m, "
        "so they are a gap that is not declared; declare it (gdal_translate -a_nodata "
        "{3:g}) or, if they are ground, give them a slight slope",
        patch.cells, place.x, place.y, heights_[cell],
        patch.is_trench() ? patch.lowest_trench : patch.lowest_wall));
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

  // The wall at which the patch ends on that side.
  double far_wall(int cell, int side) const {
    while (wall(cell, neighbours(cell)[side]) == 0) cell = neighbours(cell)[side];
    return wall(cell, neighbours(cell)[side]);
  }

  Patch flood(int start) {
    seen_.resize(heights_.size());
    seen_[start] = true;
    Patch patch;
    for (std::queue<int> front({start}); !front.empty(); front.pop()) {
      ++patch.cells;
      for (int side = 0; const int next : neighbours(front.front())) {
        const int opposite = side++ ^ 1;
        const double height = wall(front.front(), next);
        if (std::isnan(height)) {
          patch.is_enclosed = false;
        } else if (height > 0) {
          patch.lowest_wall = min(patch.lowest_wall, height);
          patch.tallest_wall = max(patch.tallest_wall, height);
          ++patch.sides;
          if (height <= trench_wall_ || !(far_wall(front.front(), opposite) > trench_wall_))
            continue;
          ++patch.trench_sides;
          patch.lowest_trench = min(patch.lowest_trench, height);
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
    if (!is_usual_mark(value) || value != floor(value)) {
      const double wall = patch.is_trench() ? patch.lowest_trench : patch.lowest_wall;
      if (patch.cells > 1 && (patch.is_enclosed || patch.is_trench()) &&
          wall > max(kTallCliff, 10 * cell_) && patch.tallest_wall > patch.lowest_wall)
        return true;
      return is_usual_mark(value) && patch.lowest_wall > max(kTallestCliff, least_wall_);
    }
    if (patch.lowest_wall > max(kTallestCliff, least_wall_)) return true;
    const bool is_drawn = value == 0 && patch.tallest_wall == patch.lowest_wall;
    if (patch.is_enclosed)
      return patch.lowest_wall > (is_drawn ? max(trench_wall_, least_wall_) : least_wall_);
    if (is_drawn) return false;
    return patch.is_trench() || patch.lowest_wall > max(value == 0 ? kTallCliff : 10.0, 5 * cell_);
  }

  std::span<const double> heights_;
  PlanGrid grid_;
  double unit_, cell_, least_wall_, trench_wall_;
  std::vector<bool> seen_;
};

}  // namespace

void refuse_undeclared_gaps(std::span<const double> heights, const PlanGrid& grid, double unit) {
  GapFinder finder(heights, grid, unit);
  for (int cell = 0; cell < grid.size(); ++cell) finder.check(cell);
}

}  // namespace scree::io::reading

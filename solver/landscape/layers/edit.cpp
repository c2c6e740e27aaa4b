#include "scree/solver/landscape/layers/edit.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/landscape/layers/tool.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::landscape {
namespace {

// Its legs are a few cells long, and its corners lie on the highest ground. Those off the land keep
// the height of the nearest that is on it.
std::vector<Vec3> draped(const std::vector<Vec3>& path, const LayerStacks& stacks) {
  const ColumnGrid& grid = stacks.grid();
  std::vector<Vec3> fine{path.front()};
  for (std::size_t k = 1; k < path.size(); ++k) {
    const Segment leg{path[k - 1], path[k]};
    const double parts = clamp(ceil(norm(leg.span()) / (4 * grid.cell)), 1.0, 1e4);
    for (int part = 1; part <= parts; ++part) fine.push_back(leg.at(part / parts));
  }
  const std::vector<double> heights = stacks.heights();
  double last = NAN;
  for (Vec3& corner : fine) {
    const int column = grid.column_at(plan(corner));
    if (column >= 0 && !std::isnan(heights[column])) {
      const BilinearStencil stencil(grid, plan(corner));
      double around[4];
      for (int c = 0; c < 4; ++c) around[c] = heights[stencil.column(grid, c)];
      last = std::isnan(stencil.blend(around)) ? heights[column] : stencil.blend(around);
    }
    corner.z = last;
  }
  if (std::isnan(last))
    throw bad_input("its line is off the land or on nodata. Move it, or check its CRS");
  for (std::size_t k = fine.size() - 1; k-- > 0;) {
    if (std::isnan(fine[k].z)) fine[k].z = fine[k + 1].z;
  }
  return fine;
}

SCREE_FUNCTION void turn(Column& column, int low, int high, const Edit& edit) {
  std::int64_t firm = 0;
  for (int k = 0; k < column.size(); ++k) {
    if (is_firm(column[k].material()))
      firm += max(min(column[k].top(), high) - max(column.bottom(k), low), 0);
  }
  if (firm == 0) return;
  const auto sand = static_cast<std::int64_t>(edit.sand_share * static_cast<double>(firm));
  const auto split =
      static_cast<int>(column.sink(high, sand, [](LayerMaterial old) { return is_firm(old); }));
  column.repaint(split, high,
                 [](LayerMaterial old) { return is_firm(old) ? LayerMaterial::kSand : old; });
  column.repaint(low, split, [&](LayerMaterial old) { return is_firm(old) ? edit.material : old; });
}

}  // namespace

LayerStacks edited(const LayerStacks& stacks, const Tool& tool, const Edit& edit) {
  const ColumnGrid grid = stacks.grid();
  std::vector<Vec3> corners = tool.is_smooth ? smoothed(tool.path) : tool.path;
  if (tool.shape >= ToolShape::kCrack) corners = draped(corners, stacks);
  const Array<Vec3> path = copy_to_device("scree::landscape::path", corners);
  const Terrain mesh({.terrain = {{.mesh = tool.mesh}}}, at_height(grid.corner, 0));
  const ToolView view{tool.shape,
                      path.data(),
                      static_cast<int>(corners.size()),
                      tool.box,
                      mesh.view(Side::kDevice),
                      tool.radius,
                      tool.width / 2,
                      tool.depth,
                      tool.height,
                      tan(radians(tool.side_slope)),
                      tool.roughness,
                      tool.roughness_length,
                      edit.seed};
  return rewritten(
      stacks, "scree::landscape::edit", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        view.each_span(grid, grid.centre(number), [&](double bottom, double top) {
          int low = max(grid.level(bottom), grid.floor);
          const int high = grid.level(top);
          // A berm does not fill the caves under it.
          if (bottom == -kInfinity && edit.mode == EditMode::kAdd)
            low = column.ground_below(kMaxLevel);
          if (edit.mode == EditMode::kAdd) column.cast(low, high, edit.material);
          if (edit.mode == EditMode::kCarve) column.carve(low, high);
          if (edit.mode == EditMode::kTurn) turn(column, low, high, edit);
        });
      });
}

LayerStacks roughened(const LayerStacks& stacks, double height, double length, std::uint64_t seed) {
  const LayerStacksView land = stacks.view();
  return rewritten(
      stacks, "scree::landscape::roughen", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0) return;
        const ColumnGrid& grid = land.grid;
        const int ground = land.top_of_ground(number);
        const double rise =
            height * fractal_noise(grid.centre(number) - grid.corner, length, grid.cell, seed);
        column.fill(ground, grid.ticks_in(rise), land.material_at(number, ground - 1));
        column.carve(max(ground - grid.ticks_in(-rise), grid.floor), ground);
      });
}

// Chaikin's corner cutting, which keeps the two ends.
std::vector<Vec3> smoothed(std::vector<Vec3> path) {
  for (int round = 0; round < 3 && path.size() > 2; ++round) {
    std::vector<Vec3> cut{path.front()};
    for (std::size_t k = 1; k < path.size(); ++k) {
      const Segment leg{path[k - 1], path[k]};
      if (k > 1) cut.push_back(leg.at(0.25));
      cut.push_back(leg.at(k + 1 < path.size() ? 0.75 : 1));
    }
    path = std::move(cut);
  }
  return path;
}

}  // namespace scree::landscape

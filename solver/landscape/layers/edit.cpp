#include "scree/solver/landscape/layers/edit.hpp"

#include "scree/physics/noise.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/landscape/layers/spans.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::landscape {
namespace {

// Fractional Brownian noise between -1 and 1. Each octave has half the length and half the height
// of the last, down to two cells.
SCREE_FUNCTION double fractal_noise(Vec2 place, double length, double cell, std::uint64_t seed) {
  double sum = 0, weights = 0;
  for (double weight = 1; weights == 0 || weight * length >= 2 * cell; weight /= 2) {
    // Each octave is rotated, so that their grids do not line up.
    place = {0.8 * place.x - 0.6 * place.y, 0.6 * place.x + 0.8 * place.y};
    sum += weight * value_noise(1 / (weight * length) * place, seed = splitmix64(seed)).value;
    weights += weight;
  }
  return sum / weights;
}

// A tool as kernels see it. It tells which heights of a column lie inside the tool.
struct ToolView {
  ToolShape shape;
  const Vec3* path;  // on the ground, if the shape follows that
  int corners;
  Box box;
  TerrainView mesh;  // about the land's corner
  double radius, half_width, depth, height, gradient;
  double roughness, roughness_length;
  std::uint64_t seed;

  // Calls visit(low, high), in m. The spans may overlap. Returns false if a mesh has too many.
  template <class Visit>
  SCREE_FUNCTION bool each_span(const ColumnGrid& grid, Vec2 place, const Visit& visit) const {
    const Vec2 own = place - grid.corner;
    const auto bump = [&](int kind) {
      return roughness > 0
                 ? roughness * fractal_noise(own, roughness_length, grid.cell, seed + kind)
                 : 0;
    };
    place = place + Vec2{bump(0), bump(1)};
    const auto roughened = [&](double low, double high) { visit(low + bump(2), high + bump(3)); };
    if (shape == ToolShape::kMesh)
      return landscape::each_span(mesh, place - grid.corner, grid.cell, roughened);
    if (shape == ToolShape::kBox) {
      if (box.contains(at_height(place, box.low.z))) roughened(box.low.z, box.high.z);
    } else if (shape == ToolShape::kSphere || shape == ToolShape::kTunnel) {
      for (int k = 0; k < max(corners - 1, 1); ++k) through_capsule(leg(k), place, roughened);
    } else {
      through_earthwork(place, roughened);
    }
    return true;
  }

 private:
  SCREE_INLINE Segment leg(int k) const { return {path[k], path[min(k + 1, corners - 1)]}; }

  // The point of a leg that lies the distance `ahead` beyond the one nearest in plan.
  SCREE_INLINE static Vec3 beside(const Segment& leg, Vec2 place, double ahead) {
    const Vec2 span = plan(leg.span());
    const double length = max(norm(span), 1e-9);
    return leg.at(clamp((dot(place - plan(leg.from), span) / length + ahead) / length, 0.0, 1.0));
  }

  // On a leg that climbs, the ball that reaches highest lies further up than the nearest.
  template <class Visit>
  SCREE_INLINE void through_capsule(const Segment& leg, Vec2 place, const Visit& visit) const {
    const auto half_chord = [&](Vec3 centre) {
      return sqrt(max(square(radius) - square(norm(plan(centre) - place)), 0.0));
    };
    if (half_chord(beside(leg, place, 0)) == 0) return;
    const double aside = cross(plan(unit(at_height(plan(leg.span()), 0))), place - plan(leg.from));
    const double ahead = sqrt(max(square(radius) - square(aside), 0.0)) * unit(leg.span()).z;
    const Vec3 lowest = beside(leg, place, -ahead), highest = beside(leg, place, ahead);
    visit(lowest.z - half_chord(lowest), highest.z + half_chord(highest));
  }

  template <class Visit>
  SCREE_INLINE void through_earthwork(Vec2 place, const Visit& visit) const {
    double low = kInfinity, high = -kInfinity;
    for (int k = 0; k < max(corners - 1, 1); ++k) {
      const Vec3 nearest = beside(leg(k), place, 0);
      const double away = norm(plan(nearest) - place),
                   side = gradient * max(away - half_width, 0.0);
      high = max(high, nearest.z + height - side);
      if (shape == ToolShape::kDitch) low = min(low, nearest.z - depth + side);
      if (shape == ToolShape::kCrack && away < half_width)
        low = min(low, nearest.z - depth * (1 - away / half_width));
    }
    shape == ToolShape::kBerm ? visit(-kInfinity, high) : visit(low, kInfinity);
  }
};

// Drapes a path over the highest ground, in legs a few cells long. Corners off the land keep the
// height of a neighbour along the path.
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
  const int firm = column.thickness(low, high, kAnyFirm);
  if (firm == 0) return;
  const auto sand = static_cast<std::int64_t>(edit.sand_share * firm);
  const auto split = static_cast<int>(column.sink(high, sand, kAnyFirm));
  column.replace(split, high, kAnyFirm, LayerMaterial::kSand);
  column.replace(low, split, kAnyFirm, edit.material);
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
        const bool fits = view.each_span(grid, grid.centre(number), [&](double bottom, double top) {
          int low = max(grid.level(bottom), grid.floor);
          const int high = grid.level(top);
          // A berm does not fill the caves under it.
          if (bottom == -kInfinity && edit.mode == EditMode::kAdd)
            low = column.ground_below(kMaxLevel);
          if (edit.mode == EditMode::kAdd) column.cast(low, high, edit.material);
          if (edit.mode == EditMode::kCarve) column.carve(low, high);
          if (edit.mode == EditMode::kTurn) turn(column, low, high, edit);
        });
        if (!fits) column.mark_overfull();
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

// This is corner cutting (Chaikin 1974), with the two ends kept.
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

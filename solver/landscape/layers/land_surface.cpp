#include "scree/solver/landscape/layers/land_surface.hpp"

#include <map>

#include "scree/solver/geometry/isosurface.hpp"
#include "scree/solver/landscape/layers/convolution.hpp"

namespace scree::landscape {
namespace {

// Cells along a side. Each tile is sampled only as high as its own ground reaches.
constexpr int kTile = 32;
// No value is nearer to 0, so no vertex lies on a node, and no triangle collapses.
constexpr float kLeastValue = 0.002F;

class Mesher {
 public:
  explicit Mesher(const ColumnGrid& grid) : grid_(grid) {}

  void add(const SampleGrid& tile, std::vector<float> values) {
    std::vector<bool> is_missing(tile.size[0] * tile.size[1]);
    for (std::size_t n = 0; n < is_missing.size(); ++n) is_missing[n] = std::isnan(values[n]);
    for (float& value : values) {
      if (!(fabs(value) >= kLeastValue)) value = value > 0 ? kLeastValue : -kLeastValue;
    }
    const TriangleMesh part = isosurface(values, {tile.size[0], tile.size[1], tile.size[2]});
    std::vector<int> numbers(part.vertices.size(), -1);
    for (std::array<int, 3> corners : part.triangles) {
      const Vec3 centre =
          (part.vertices[corners[0]] + part.vertices[corners[1]] + part.vertices[corners[2]]) / 3;
      const int first = min(static_cast<int>(centre.y), tile.size[1] - 2) * tile.size[0] +
                        min(static_cast<int>(centre.x), tile.size[0] - 2);
      if (is_missing[first] || is_missing[first + 1] || is_missing[first + tile.size[0]] ||
          is_missing[first + tile.size[0] + 1])
        continue;
      for (int& corner : corners) {
        if (numbers[corner] < 0) numbers[corner] = vertex(tile, part.vertices[corner]);
        corner = numbers[corner];
      }
      mesh_.triangles.push_back(corners);
    }
  }

  TriangleMesh take() && { return std::move(mesh_); }

 private:
  // A vertex on a tile's side is known by the edge that it lies on.
  int vertex(const SampleGrid& tile, Vec3 own) {
    const Vec3 at = own + Vec3{1.0 * tile.first[0], 1.0 * tile.first[1], 1.0 * tile.first[2]};
    if (own.x == 0 || own.y == 0 || own.x == tile.size[0] - 1 || own.y == tile.size[1] - 1) {
      std::array<int, 3> edge{};
      for (int axis = 0; axis < 3; ++axis)
        edge[axis] = static_cast<int>(floor(at[axis]) + ceil(at[axis]));
      const auto [known, is_new] = on_sides_.try_emplace(edge, mesh_.vertex_count());
      if (!is_new) return known->second;
    }
    mesh_.vertices.push_back(at_height(grid_.place(plan(at)), node_height(grid_, at.z)));
    return mesh_.vertex_count() - 1;
  }

  ColumnGrid grid_;
  TriangleMesh mesh_;
  std::map<std::array<int, 3>, int> on_sides_;
};

}  // namespace

LandSurface land_surface_of(const LayerStacks& stacks, const Settings& settings) {
  const ColumnGrid& grid = stacks.grid();
  const int smoothing = static_cast<int>(settings.smoothing);
  Mesher mesher(grid);
  for (int j = 0; j < grid.rows - 1; j += kTile) {
    for (int i = 0; i < grid.columns - 1; i += kTile) {
      const SampleGrid tile = sample_grid_over(
          stacks, {{i, j}, {min(kTile + 1, grid.columns - i), min(kTile + 1, grid.rows - j)}},
          smoothing);
      if (tile.count() > 0) mesher.add(tile, convolved(stacks, tile, smoothing));
    }
  }
  LandSurface skin{std::move(mesher).take()};
  skin.covers = covers_at(stacks, skin.mesh.vertices, settings);
  return skin;
}

TriangleMesh water_of(const LayerStacks& stacks) {
  const ColumnGrid& grid = stacks.grid();
  const std::vector<double> levels = water_levels(stacks);
  TriangleMesh mesh;
  std::vector<int> numbers(levels.size(), -1);
  for (int first = 0; first < grid.size() - grid.columns; ++first) {
    if ((first + 1) % grid.columns == 0) continue;
    std::array corners{first, first + 1, first + grid.columns + 1, first + grid.columns};
    double level = NAN;
    for (const int column : corners) level = std::fmax(level, levels[column]);
    if (std::isnan(level)) continue;
    for (int& corner : corners) {
      if (numbers[corner] < 0) {
        numbers[corner] = mesh.vertex_count();
        mesh.vertices.push_back(
            at_height(grid.centre(corner), std::isnan(levels[corner]) ? level : levels[corner]));
      }
      corner = numbers[corner];
    }
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    mesh.triangles.push_back({corners[0], corners[2], corners[3]});
  }
  return mesh;
}

std::vector<std::uint8_t> solids_on(const LandSurface& skin) {
  std::vector<std::uint8_t> solids;
  solids.reserve(skin.mesh.triangles.size());
  for (const std::array<int, 3>& corners : skin.mesh.triangles) {
    PerSolid sum;
    for (const int corner : corners) {
      for (int s = 0; s < kSolids; ++s) sum.of[s] += skin.covers[corner].of[s];
    }
    solids.push_back(index_of(sum.greatest()));
  }
  return solids;
}

}  // namespace scree::landscape

#include "scree/solver/landscape/layers/land_surface.hpp"

#include <map>

#include "scree/solver/geometry/isosurface.hpp"

namespace scree::landscape {
namespace {

// Cells along a side of a tile. Each tile is sampled only as high as its own ground reaches.
constexpr int kTile = 32;
constexpr float kNone = -2;

// The nodes over a tile of columns. They are a cell apart in height too.
struct SampleGrid {
  int first[3] = {}, size[3] = {};

  SCREE_INLINE int count() const { return size[0] * size[1] * size[2]; }
};

// The offset keeps nodes off the round numbers, at which level ground tends to lie.
SCREE_INLINE double node_height(const ColumnGrid& grid, double k) {
  return (k + 0.382) * grid.cell;
}

// A box filter along one axis, whose ends cover half a column each. Columns count in opposite
// pairs, so that a plane stays in its place beside nodata.
SCREE_INLINE float blurred(const float* middle, int stride, int reach) {
  if (*middle == kNone) return kNone;
  float sum = *middle, weights = 1;
  for (int away = 1; away <= reach; ++away) {
    const float before = middle[-away * stride], after = middle[away * stride];
    if (before == kNone || after == kNone) break;
    const float weight = away == reach ? 0.5F : 1.0F;
    sum += weight * (before + after), weights += 2 * weight;
  }
  return sum / weights;
}

// The nodes of the tile that starts at column (i, j), as high as the surface reaches there.
SampleGrid sample_grid_over(const LayerStacks& stacks, int i, int j, int smoothing) {
  const ColumnGrid& grid = stacks.grid();
  const int wide = min(kTile + 1, grid.columns - i), deep = min(kTile + 1, grid.rows - j);
  const std::vector<int> levels =
      stacks.floor_range(i - smoothing, j - smoothing, wide + 2 * smoothing, deep + 2 * smoothing);
  if (levels[1] == 0) return {};
  const auto node = [&](int level) {
    return static_cast<int>(floor(grid.height(level) / grid.cell));
  };
  const int bottom = node(levels[0]) - 1;
  return {{i, j, bottom}, {wide, deep, node(levels[1]) + 2 - bottom}};
}

// Returns 2 V / (2 s)^3 - 1 at each node, with x running fastest. V is the volume of solid in the
// cube of half-side s = `smoothing` cells. The value is NaN over nodata.
std::vector<float> convolved(const LayerStacks& stacks, const SampleGrid& samples, int smoothing) {
  const LayerStacksView land = stacks.view();
  const int wide = samples.size[0] + 2 * smoothing, deep = samples.size[1] + 2 * smoothing,
            levels = samples.size[2];
  const auto vertical = uninitialised_array<float>("scree::landscape::plumb", wide * deep * levels),
             rows = uninitialised_array<float>("scree::landscape::rows", wide * deep * levels),
             found = uninitialised_array<float>("scree::landscape::convolved", samples.count());
  const double half = smoothing * land.grid.cell / land.grid.tick;
  parallel_for(
      Space(), "scree::landscape::convolve_z", wide * deep, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(samples.first[0] - smoothing + n % wide,
                                            samples.first[1] - smoothing + n / wide);
        for (int k = 0; k < levels; ++k) {
          const double level =
              (node_height(land.grid, samples.first[2] + k) - land.grid.base) / land.grid.tick;
          vertical(k * wide * deep + n) =
              land.has_ground(column)
                  ? static_cast<float>(
                        land.solids_between(column, level - half, level + half).sum() / half - 1)
                  : kNone;
        }
      });
  parallel_for(
      Space(), "scree::landscape::convolve_x", wide * deep * levels, KOKKOS_LAMBDA(int n) {
        if (n % wide >= smoothing && n % wide < wide - smoothing)
          rows(n) = blurred(&vertical(n), 1, smoothing);
      });
  parallel_for(
      Space(), "scree::landscape::convolve_y", samples.count(), KOKKOS_LAMBDA(int n) {
        const int i = n % samples.size[0], j = n / samples.size[0] % samples.size[1],
                  k = n / (samples.size[0] * samples.size[1]);
        const float value =
            blurred(&rows((k * deep + j + smoothing) * wide + i + smoothing), wide, smoothing);
        found(n) = value == kNone ? NAN : value;
      });
  return copy_to_host(found);
}

// The shares of the solids that show at places on the surface. A thin layer decides the cover, so
// columns count by the face that they show, and not by volume.
std::vector<PerSolid> covers_at(const LayerStacks& stacks, const std::vector<Vec3>& places,
                                const Settings& settings) {
  const LayerStacksView land = stacks.view();
  const Array<Vec3> at = copy_to_device("scree::landscape::places", places);
  const auto found = uninitialised_array<PerSolid>("scree::landscape::covers", places.size());
  const int skin = max(land.grid.ticks_in(settings.skin), 1);
  const double near = static_cast<double>(settings.smoothing) * land.grid.cell / land.grid.tick;
  parallel_for(
      Space(), "scree::landscape::covers", static_cast<int>(places.size()), KOKKOS_LAMBDA(int n) {
        const BilinearStencil stencil(land.grid, plan(at(n)));
        const int level = land.grid.level(at(n).z);
        PerSolid sum;
        for (int corner = 0; corner < 4; ++corner) {
          const int column = stencil.column(land.grid, corner);
          if (!land.has_ground(column)) continue;
          const LayerFace face = land.nearest_face(column, level);
          const double gap = clearance(face, level);
          // Ground far below is no part of a wall, so it counts only if there is nothing else.
          const double weight = max(stencil.weight(corner), 1e-3) * (gap > near ? 1e-6 : 1);
          const PerSolid shown = land.cover(column, gap < -near ? LayerFace{level} : face, skin);
          for (int s = 0; s < kSolids; ++s) sum.of[s] += weight * shown.of[s];
        }
        const double all = sum.sum();
        for (double& share : sum.of) share = all > 0 ? share / all : 0;
        found(n) = sum;
      });
  return copy_to_host(found);
}

// Values are kept this far from 0, so no vertex lies on a node, and no triangle collapses.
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
      const auto [a, b, c] = corners;
      const Vec3 centre = (part.vertices[a] + part.vertices[b] + part.vertices[c]) / 3;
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
  // Tiles share the vertices on their sides, which are identified by their grid edge.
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

// For each column, the height of its highest water, or NaN.
std::vector<double> water_levels(const LayerStacks& stacks) {
  const LayerStacksView land = stacks.view();
  const auto found = uninitialised_array<double>("scree::landscape::water", land.grid.size());
  parallel_for(
      Space(), "scree::landscape::water", land.grid.size(), KOKKOS_LAMBDA(int column) {
        const int level = land.top_of_water(column);
        const bool shows =
            land.has_ground(column) && land.material_at(column, level - 1) == LayerMaterial::kWater;
        found(column) = shows ? land.grid.height(level) : NAN;
      });
  return copy_to_host(found);
}

}  // namespace

std::vector<double> cover_classes(const LayerStacks& stacks, const Settings& settings) {
  const LayerStacksView land = stacks.view();
  const Array<double> found("scree::landscape::classes", land.grid.size());
  const int skin = max(land.grid.ticks_in(settings.skin), 1);
  parallel_for(
      Space(), "scree::landscape::classes", land.grid.size(), KOKKOS_LAMBDA(int column) {
        if (land.has_ground(column))
          found(column) =
              1 + index_of(land.cover(column, {land.top_of_ground(column)}, skin).greatest());
      });
  return copy_to_host(found);
}

VoxelVolume volume_of(const LayerStacks& stacks, double most_cubes) {
  const LayerStacksView land = stacks.view();
  const ColumnGrid grid = land.grid;
  Box box = stacks.bounds();
  box.high.z = max(box.high.z, grid.height(grid.sea));
  const double levels = box.size().z / grid.cell + 4;
  const int stride = static_cast<int>(ceil(std::cbrt(grid.size() * levels / most_cubes)));
  const int middle = (stride - 1) / 2;
  const double spacing = stride * grid.cell, bottom = spacing * (floor(box.low.z / spacing) - 1);
  const int wide = (grid.columns - 1 - middle) / stride + 1,
            deep = (grid.rows - 1 - middle) / stride + 1,
            high = static_cast<int>((box.high.z - bottom) / spacing) + 2;
  const auto solid = uninitialised_array<float>("scree::landscape::solid", wide * deep * high);
  const auto material = uninitialised_array<std::uint8_t>("scree::landscape::stuff", solid.size());
  parallel_for(
      Space(), "scree::landscape::volume", wide * deep * high, KOKKOS_LAMBDA(int n) {
        const int column =
            grid.column(n % wide * stride + middle, n / wide % deep * stride + middle);
        const int k = n / (wide * deep);
        const double ticks = spacing / grid.tick,
                     low = (bottom - grid.base) / grid.tick + k * ticks;
        const PerSolid solids = land.solids_between(column, low, low + ticks);
        solid(n) = static_cast<float>(solids.sum() / ticks);
        const LayerMaterial centre = land.material_at(column, static_cast<int>(low + ticks / 2));
        material(n) = index_of(solid(n) >= 0.5    ? solids.greatest()
                               : is_solid(centre) ? LayerMaterial::kAir
                                                  : centre);
      });
  return {at_height(grid.place({1.0 * middle, 1.0 * middle}), bottom + spacing / 2),
          spacing,
          {wide, deep, high},
          copy_to_host(solid),
          copy_to_host(material)};
}

LandSurface land_surface_of(const LayerStacks& stacks, const Settings& settings) {
  const ColumnGrid& grid = stacks.grid();
  const int smoothing = static_cast<int>(settings.smoothing);
  Mesher mesher(grid);
  for (int j = 0; j < grid.rows - 1; j += kTile) {
    for (int i = 0; i < grid.columns - 1; i += kTile) {
      const SampleGrid tile = sample_grid_over(stacks, i, j, smoothing);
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

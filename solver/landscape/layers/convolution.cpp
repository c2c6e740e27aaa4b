#include "scree/solver/landscape/layers/convolution.hpp"

namespace scree::landscape {
namespace {

constexpr float kNone = -2;

// Along one axis. The ends of the box cover half a column each. Columns count in opposite pairs, so
// that a plane stays in its place beside nodata.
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

}  // namespace

SampleGrid sample_grid_over(const LayerStacks& stacks, SampleGrid columns, int smoothing) {
  const LayerStacksView land = stacks.view();
  const int wide = columns.size[0] + 2 * smoothing, deep = columns.size[1] + 2 * smoothing;
  const Array<int> ends = copy_to_device("scree::landscape::ends", std::vector{kMaxLevel, 0});
  parallel_for(
      Space(), "scree::landscape::samples", wide * deep, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(columns.first[0] - smoothing + n % wide,
                                            columns.first[1] - smoothing + n / wide);
        if (column < 0) return;
        land.each_gap(column, [&](LayerFace below, LayerFace /*above*/) {
          Kokkos::atomic_fetch_min(&ends(0), below.level);
          Kokkos::atomic_fetch_max(&ends(1), below.level);
        });
      });
  const std::vector<int> found = copy_to_host(ends);
  if (found[1] == 0) return {};
  const auto node = [&](int level) {
    return static_cast<int>(floor(land.grid.height(level) / land.grid.cell));
  };
  columns.first[2] = node(found[0]) - 1;
  columns.size[2] = node(found[1]) + 2 - columns.first[2];
  return columns;
}

std::vector<float> convolved(const LayerStacks& stacks, const SampleGrid& samples, int smoothing) {
  const LayerStacksView land = stacks.view();
  const int wide = samples.size[0] + 2 * smoothing, deep = samples.size[1] + 2 * smoothing,
            levels = samples.size[2];
  const auto plumb = uninitialised_array<float>("scree::landscape::plumb", wide * deep * levels),
             rows = uninitialised_array<float>("scree::landscape::rows", wide * deep * levels),
             found = uninitialised_array<float>("scree::landscape::convolved", samples.count());
  const double half = smoothing * land.grid.cell / land.grid.tick;
  parallel_for(
      Space(), "scree::landscape::convolve_z", wide * deep * levels, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(samples.first[0] - smoothing + n % wide,
                                            samples.first[1] - smoothing + n / wide % deep);
        const int k = samples.first[2] + n / (wide * deep);
        const double level = (node_height(land.grid, k) - land.grid.base) / land.grid.tick;
        plumb(n) =
            land.has_ground(column)
                ? static_cast<float>(
                      land.solids_between(column, level - half, level + half).sum() / half - 1)
                : kNone;
      });
  parallel_for(
      Space(), "scree::landscape::convolve_x", wide * deep * levels, KOKKOS_LAMBDA(int n) {
        if (n % wide >= smoothing && n % wide < wide - smoothing)
          rows(n) = blurred(&plumb(n), 1, smoothing);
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

// A thin layer decides the cover, so columns count by the face that they show, not by volume.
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
          // Ground far below is no part of a wall, but is better than none.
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

}  // namespace scree::landscape

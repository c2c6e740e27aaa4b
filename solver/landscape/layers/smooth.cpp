#include "scree/solver/landscape/layers/smooth.hpp"

namespace scree::land {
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

Lattice lattice_over(const Stacks& stacks, Lattice columns, int smoothing) {
  const Layers land = stacks.view();
  const int wide = columns.size[0] + 2 * smoothing, deep = columns.size[1] + 2 * smoothing;
  const Array<int> ends = array_of("scree::land::ends", std::vector{kSky, 0});
  for_each(
      Space(), "scree::land::lattice", wide * deep, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(columns.first[0] - smoothing + n % wide,
                                            columns.first[1] - smoothing + n / wide);
        if (column < 0) return;
        land.each_gap(column, [&](Face below, Face /*above*/) {
          Kokkos::atomic_fetch_min(&ends(0), below.level);
          Kokkos::atomic_fetch_max(&ends(1), below.level);
        });
      });
  const std::vector<int> found = vector_of(ends);
  if (found[1] == 0) return {};
  const auto node = [&](int level) {
    return static_cast<int>(floor(land.grid.height(level) / land.grid.cell));
  };
  columns.first[2] = node(found[0]) - 1;
  columns.size[2] = node(found[1]) + 2 - columns.first[2];
  return columns;
}

std::vector<float> convolved(const Stacks& stacks, const Lattice& lattice, int smoothing) {
  const Layers land = stacks.view();
  const int wide = lattice.size[0] + 2 * smoothing, deep = lattice.size[1] + 2 * smoothing,
            levels = lattice.size[2];
  const auto plumb = blank_array<float>("scree::land::plumb", wide * deep * levels),
             rows = blank_array<float>("scree::land::rows", wide * deep * levels),
             found = blank_array<float>("scree::land::convolved", lattice.count());
  const double half = smoothing * land.grid.cell / land.grid.tick;
  for_each(
      Space(), "scree::land::convolve_z", wide * deep * levels, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(lattice.first[0] - smoothing + n % wide,
                                            lattice.first[1] - smoothing + n / wide % deep);
        const int k = lattice.first[2] + n / (wide * deep);
        const double level = (node_height(land.grid, k) - land.grid.base) / land.grid.tick;
        plumb(n) =
            land.has_ground(column)
                ? static_cast<float>(
                      land.solids_between(column, level - half, level + half).sum() / half - 1)
                : kNone;
      });
  for_each(
      Space(), "scree::land::convolve_x", wide * deep * levels, KOKKOS_LAMBDA(int n) {
        if (n % wide >= smoothing && n % wide < wide - smoothing)
          rows(n) = blurred(&plumb(n), 1, smoothing);
      });
  for_each(
      Space(), "scree::land::convolve_y", lattice.count(), KOKKOS_LAMBDA(int n) {
        const int i = n % lattice.size[0], j = n / lattice.size[0] % lattice.size[1],
                  k = n / (lattice.size[0] * lattice.size[1]);
        const float value =
            blurred(&rows((k * deep + j + smoothing) * wide + i + smoothing), wide, smoothing);
        found(n) = value == kNone ? NAN : value;
      });
  return vector_of(found);
}

// A thin layer decides the cover, so columns count by the face that they show, not by volume.
std::vector<BySolid> covers_at(const Stacks& stacks, const std::vector<Vec3>& places,
                               const Settings& settings) {
  const Layers land = stacks.view();
  const Array<Vec3> at = array_of("scree::land::places", places);
  const auto found = blank_array<BySolid>("scree::land::covers", places.size());
  const int skin = max(land.grid.ticks_in(settings.skin), 1);
  const double near = static_cast<double>(settings.smoothing) * land.grid.cell / land.grid.tick;
  for_each(
      Space(), "scree::land::covers", static_cast<int>(places.size()), KOKKOS_LAMBDA(int n) {
        const Quad quad(land.grid, plan(at(n)));
        const int level = land.grid.level(at(n).z);
        BySolid sum;
        for (int corner = 0; corner < 4; ++corner) {
          const int column = quad.column(land.grid, corner);
          if (!land.has_ground(column)) continue;
          const Face face = land.nearest_face(column, level);
          const double gap = clearance(face, level);
          // Ground far below is no part of a wall, but is better than none.
          const double weight = max(quad.weight(corner), 1e-3) * (gap > near ? 1e-6 : 1);
          const BySolid shown = land.cover(column, gap < -near ? Face{level} : face, skin);
          for (int s = 0; s < kSolids; ++s) sum.of[s] += weight * shown.of[s];
        }
        const double all = sum.sum();
        for (double& share : sum.of) share = all > 0 ? share / all : 0;
        found(n) = sum;
      });
  return vector_of(found);
}

std::vector<double> cover_classes(const Stacks& stacks, const Settings& settings) {
  const Layers land = stacks.view();
  const Array<double> found("scree::land::classes", land.grid.size());
  const int skin = max(land.grid.ticks_in(settings.skin), 1);
  for_each(
      Space(), "scree::land::classes", land.grid.size(), KOKKOS_LAMBDA(int column) {
        if (land.has_ground(column))
          found(column) =
              1 + index_of(land.cover(column, {land.top_of_ground(column)}, skin).greatest());
      });
  return vector_of(found);
}

std::vector<double> water_levels(const Stacks& stacks) {
  const Layers land = stacks.view();
  const auto found = blank_array<double>("scree::land::water", land.grid.size());
  for_each(
      Space(), "scree::land::water", land.grid.size(), KOKKOS_LAMBDA(int column) {
        const int level = land.top_of_water(column);
        const bool shows =
            land.has_ground(column) && land.stuff_at(column, level - 1) == Stuff::kWater;
        found(column) = shows ? land.grid.height(level) : NAN;
      });
  return vector_of(found);
}

Volume volume_of(const Stacks& stacks, double most_cubes) {
  const Layers land = stacks.view();
  const Grid grid = land.grid;
  Box box = stacks.bounds();
  box.high.z = max(box.high.z, grid.height(grid.sea));
  const double levels = box.size().z / grid.cell + 4;
  const int stride = static_cast<int>(ceil(std::cbrt(grid.size() * levels / most_cubes)));
  const int middle = (stride - 1) / 2;
  const double spacing = stride * grid.cell, bottom = spacing * (floor(box.low.z / spacing) - 1);
  const int wide = (grid.columns - 1 - middle) / stride + 1,
            deep = (grid.rows - 1 - middle) / stride + 1,
            high = static_cast<int>((box.high.z - bottom) / spacing) + 2;
  const auto solid = blank_array<float>("scree::land::solid", wide * deep * high);
  const auto stuff = blank_array<std::uint8_t>("scree::land::stuff", solid.size());
  for_each(
      Space(), "scree::land::volume", wide * deep * high, KOKKOS_LAMBDA(int n) {
        const int column =
            grid.column(n % wide * stride + middle, n / wide % deep * stride + middle);
        const int k = n / (wide * deep);
        const double ticks = spacing / grid.tick,
                     low = (bottom - grid.base) / grid.tick + k * ticks;
        const BySolid solids = land.solids_between(column, low, low + ticks);
        solid(n) = static_cast<float>(solids.sum() / ticks);
        const Stuff centre = land.stuff_at(column, static_cast<int>(low + ticks / 2));
        stuff(n) = index_of(solid(n) >= 0.5    ? solids.greatest()
                            : is_solid(centre) ? Stuff::kAir
                                               : centre);
      });
  return {at_height(grid.place({1.0 * middle, 1.0 * middle}), bottom + spacing / 2),
          spacing,
          {wide, deep, high},
          vector_of(solid),
          vector_of(stuff)};
}

}  // namespace scree::land

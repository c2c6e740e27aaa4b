#include "scree/solver/mpm/seeding/layer_depths.hpp"

#include "scree/solver/terrain/plan_index.hpp"

namespace scree::mpm {
namespace {

// The share of a column that an area covers. Only a column on its edge needs all the samples.
double covered_share(const PlanIndexView& area, Vec2 centre, Vec2 size) {
  constexpr int kSamples = 21;  // along each side
  const auto share_of_every = [&](int stride) {
    int held = 0, all = 0;
    for (int i = 0; i < kSamples; i += stride) {
      for (int j = 0; j < kSamples; j += stride, ++all) {
        const Vec2 offset{((i + 0.5) / kSamples - 0.5) * size.x,
                          ((j + 0.5) / kSamples - 0.5) * size.y};
        held += area.holds(centre + offset) ? 1 : 0;
      }
    }
    return 1.0 * held / all;
  };
  const double rough = share_of_every(kSamples / 2);
  return rough == 0 || rough == 1 ? rough : share_of_every(1);
}

// Gives each column its part of a rectangle that has this depth.
void spread(const FillLattice& lattice, bool planar, Vec2 centre, Vec2 size, double depth,
            std::vector<double>& depths) {
  Vec3 low = at_height(centre - 0.5 * size, 0), high = at_height(centre + 0.5 * size, 0);
  if (planar && (low.y > 0 || high.y <= 0)) return;
  for (const int axis : {0, 1}) {
    low[axis] = max((low[axis] - lattice.box.low[axis]) / lattice.pitch[axis], 0.0);
    high[axis] =
        min((high[axis] - lattice.box.low[axis]) / lattice.pitch[axis], lattice.counts[axis]);
  }
  if (planar) low.y = 0, high.y = 1;
  if (low.x >= high.x || low.y >= high.y) return;
  for (int x = static_cast<int>(low.x); x < high.x; ++x) {
    for (int y = static_cast<int>(low.y); y < high.y; ++y) {
      depths[x * static_cast<int>(lattice.counts.y) + y] +=
          depth * (min(high.x, x + 1.0) - max(low.x, 1.0 * x)) *
          (min(high.y, y + 1.0) - max(low.y, 1.0 * y));
    }
  }
}

// This is a conservative remap. A cell that is turned against the axes is cut into small parts, and
// each is taken for an upright square of its area.
void remap(const DepthRaster& raster, const FillLattice& lattice, const World& world,
           std::vector<double>& depths) {
  const PlanGrid grid = raster.grid.shifted(plan(-world.origin()));
  const bool is_upright = grid.next_column.y == 0 && grid.next_row.x == 0;
  const double side = sqrt(fabs(cross(grid.next_column, grid.next_row)));
  const int parts =
      is_upright ? 1 : static_cast<int>(clamp(ceil(4 * side / lattice.pitch.x), 1.0, 256.0));
  const Vec2 size = is_upright ? Vec2{fabs(grid.next_column.x), fabs(grid.next_row.y)}
                               : Vec2{side / parts, side / parts};
  const bool planar = world.on_host().planar;
  for (int cell = 0; cell < grid.size(); ++cell) {
    if (raster.depths[cell] == 0) continue;
    const int row = cell / grid.columns;
    for (int i = 0; i < parts; ++i) {
      for (int j = 0; j < parts; ++j) {
        const Vec2 at{cell % grid.columns + (i + 0.5) / parts, row + (j + 0.5) / parts};
        spread(lattice, planar, grid.place(at), size, raster.depths[cell], depths);
      }
    }
  }
}

}  // namespace

std::vector<double> layer_depths(const Fill& fill, const FillLattice& lattice, const World& world) {
  std::vector<double> depths(lattice.column_count(), fill.depths ? 0 : fill.depth);
  if (fill.depths) remap(*fill.depths, lattice, world, depths);
  if (fill.area.empty()) return depths;
  const PlanIndex index(fill.area, world.origin());
  const PlanIndexView area = index.view(Side::kHost);
  const Vec2 size{lattice.pitch.x, world.on_host().planar ? 0 : lattice.pitch.y};
  for (int column = 0; column < lattice.column_count(); ++column)
    depths[column] *= covered_share(area, plan(lattice.site(lattice.index_of(column))), size);
  return depths;
}

}  // namespace scree::mpm

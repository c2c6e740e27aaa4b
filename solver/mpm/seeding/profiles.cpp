// Finds where the vertical columns of a lattice enter and leave a mesh, a layer, a level or
// given points.
#include <algorithm>

#include "scree/solver/mpm/seeding/layer_depths.hpp"
#include "scree/solver/scene/point_table.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree::mpm {
namespace {

using SurfaceCrossings = std::vector<std::pair<int, double>>;  // column and height

Vec2 foot_of(const FillLattice& lattice, int x, int y) {
  return plan(lattice.box.low + each_product({x + 0.5, y + 0.5, 0}, lattice.pitch));
}

void cross_triangle(const FillLattice& lattice, Vec3 a, Vec3 b, Vec3 c,
                    SurfaceCrossings& crossings) {
  // The nudge keeps the columns off the edges of a mesh with round coordinates.
  const Vec2 nudge{1.234e-7 * lattice.pitch.x, 0.567e-7 * lattice.pitch.y};
  const double area = cross(plan(b - a), plan(c - a));
  if (area == 0) return;
  const Vec3 low = each_min(each_min(a, b), c) - lattice.box.low;
  const Vec3 high = each_max(each_max(a, b), c) - lattice.box.low;
  const int rows = static_cast<int>(lattice.counts.y);
  const auto index = [&](Vec3 offset, int axis) {
    return static_cast<int>(
        clamp(offset[axis] / lattice.pitch[axis], 0.0, lattice.counts[axis] - 1));
  };
  for (int x = index(low, 0); x <= index(high, 0); ++x) {
    for (int y = index(low, 1); y <= index(high, 1); ++y) {
      const Vec2 foot = foot_of(lattice, x, y) + nudge;
      const double of_a = cross(plan(b) - foot, plan(c) - foot) / area;
      const double of_b = cross(plan(c) - foot, plan(a) - foot) / area;
      const double of_c = cross(plan(a) - foot, plan(b) - foot) / area;
      if (min(min(of_a, of_b), of_c) > 0)
        crossings.emplace_back(x * rows + y, of_a * a.z + of_b * b.z + of_c * c.z);
    }
  }
}

SurfaceCrossings cross_mesh(const TriangleMesh& mesh, const FillLattice& lattice, Vec3 origin) {
  SurfaceCrossings crossings;
  for (const auto& [a, b, c] : mesh.triangles) {
    cross_triangle(lattice, mesh.vertices[a] - origin, mesh.vertices[b] - origin,
                   mesh.vertices[c] - origin, crossings);
  }
  std::ranges::sort(crossings);
  return crossings;
}

// A layer lies on the highest ground.
SurfaceCrossings cross_layer(const Fill& fill, const FillLattice& lattice, const World& world) {
  // Less than this is what rounding leaves beside the edge of a raster's cell.
  const double thinnest = 1e-6 * fill.depth;
  const std::vector<double> depths = layer_depths(fill, lattice, world);
  const WorldView view = world.on_host();
  SurfaceCrossings crossings;
  for (int column = 0; column < lattice.column_count(); ++column) {
    if (depths[column] <= thinnest) continue;
    const Vec2 foot = plan(lattice.site(lattice.index_of(column)));
    const double ground = view.ground_below(at_height(foot, lattice.box.high.z));
    if (ground == -kInfinity) continue;
    crossings.emplace_back(column, ground);
    crossings.emplace_back(column, ground + depths[column]);
  }
  return crossings;
}

// A level stands on whatever is under it.
SurfaceCrossings cross_level(const Fill& fill, const FillLattice& lattice, const World& world) {
  const PlanIndex file(fill.area, world.origin());
  const PlanIndexView area = file.view(Side::kHost);
  const WorldView view = world.on_host();
  SurfaceCrossings crossings;
  for (int column = 0; column < lattice.column_count(); ++column) {
    const Vec2 foot = plan(lattice.site(lattice.index_of(column)));
    if (!fill.area.empty() && !area.holds(foot)) continue;
    if (view.ground_below(at_height(foot, lattice.box.high.z)) == -kInfinity) continue;
    crossings.emplace_back(column, lattice.box.low.z);
    crossings.emplace_back(column, lattice.box.high.z);
  }
  return crossings;
}

// Each point is a cube of its volume. Points lie unevenly once they have flowed, so a column is
// taken to go on through a gap of under two pitches, and down to ground that is as near.
SurfaceCrossings cross_points(const PointTable& table, const FillLattice& lattice,
                              const World& world) {
  struct Cube {
    int column;
    float half;
    double height;
  };
  const WorldView view = world.on_host();
  std::vector<Cube> cubes;
  table.each_row([&](const double* row) {
    const Vec3 place = Vec3{row[0], row[1], row[2]} - world.origin();
    const double volume = row[PointTable::kMass] / lattice.bulk.density;
    const double half = 0.5 * (view.planar ? sqrt(volume / lattice.pitch.y) : cbrt(volume));
    const auto index = [&](int axis, double way) {
      const double at = (place[axis] - lattice.box.low[axis]) / lattice.pitch[axis] +
                        way * clamp(half / lattice.pitch[axis] - 0.5, 0.0, 2.0);
      return static_cast<int>(clamp(at, 0.0, lattice.counts[axis] - 1));
    };
    for (int x = index(0, -1); x <= index(0, 1); ++x) {
      for (int y = index(1, -1); y <= index(1, 1); ++y) {
        cubes.push_back(
            {x * static_cast<int>(lattice.counts.y) + y, static_cast<float>(half), place.z});
      }
    }
  });
  std::ranges::sort(cubes, {},
                    [](const Cube& c) { return std::tuple(c.column, c.height, c.half); });
  const double gap = 2 * lattice.pitch.x;
  SurfaceCrossings crossings;
  for (const auto& [column, half, height] : cubes) {
    if (!crossings.empty() && crossings.back().first == column &&
        height - half < crossings.back().second + gap) {
      crossings.back().second = max(crossings.back().second, height + half);
      continue;
    }
    const double ground =
        view.ground_below(at_height(plan(lattice.site(lattice.index_of(column))), height + half));
    crossings.emplace_back(column, height - half - ground < gap ? ground : height - half);
    crossings.emplace_back(column, height + half);
  }
  return crossings;
}

SurfaceCrossings cross_fill(const Fill& fill, const FillLattice& lattice, const World& world) {
  if (fill.shape == FillShape::kMesh) return cross_mesh(fill.mesh, lattice, world.origin());
  if (fill.shape == FillShape::kLayer) return cross_layer(fill, lattice, world);
  if (fill.shape == FillShape::kPoints) return cross_points(*fill.points, lattice, world);
  return cross_level(fill, lattice, world);
}

}  // namespace

Profiles profiles_of(const Fill& fill, const FillLattice& lattice, const World& world) {
  const SurfaceCrossings crossings = cross_fill(fill, lattice, world);
  Profiles profiles;
  std::vector<double>& heights = profiles.heights.host;
  auto next = crossings.begin();
  for (int column = 0; column < lattice.column_count(); ++column) {
    profiles.starts.host.push_back(static_cast<int>(heights.size()));
    for (; next != crossings.end() && next->first == column; ++next)
      heights.push_back(next->second);
    if (heights.size() % 2 == 1) heights.pop_back();
  }
  profiles.starts.host.push_back(static_cast<int>(heights.size()));
  profiles.starts.to_device();
  profiles.heights.to_device();
  return profiles;
}

}  // namespace scree::mpm

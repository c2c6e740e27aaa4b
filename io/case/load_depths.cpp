// From a raster of release depths to a layer.
#include <fmt/format.h>

#include "scree/io/case/load_fills.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/value_raster.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::io {
namespace {

// Only the rows and columns that hold a depth are kept.
DepthRaster cropped(const PlanGrid& grid, const std::vector<double>& values) {
  int first_column = grid.columns, first_row = grid.rows, end_column = 0, end_row = 0;
  for (int cell = 0; cell < grid.size(); ++cell) {
    if (values[cell] < 0) {
      throw bad_input(fmt::format(
          "the depth at ({:.1f}, {:.1f}) is {:g}; make it 0 or more, or declare that as nodata",
          grid.centre(cell).x, grid.centre(cell).y, values[cell]));
    }
    if (!(values[cell] > 0)) continue;
    const int column = cell % grid.columns, row = cell / grid.columns;
    first_column = min(first_column, column), end_column = max(end_column, column + 1);
    first_row = min(first_row, row), end_row = max(end_row, row + 1);
  }
  if (end_row == 0) throw bad_input("no cell has a depth above 0; check its values and its nodata");
  DepthRaster raster{{grid.place({1.0 * first_column, 1.0 * first_row}), grid.next_column,
                      grid.next_row, end_column - first_column, end_row - first_row}};
  for (int row = first_row; row < end_row; ++row) {
    for (int column = first_column; column < end_column; ++column)
      raster.depths.push_back(std::fmax(values[row * grid.columns + column], 0));
  }
  return raster;
}

struct ReleaseSums {
  double area = 0, volume = 0;  // m2 and m3, of the whole raster
  double on_ground = 0;         // m3
  double in_domain = 0;         // m3, of that
  double like_heights = 0;      // m2 on which the depth is within a tenth of the ground's height
  double deepest = 0;           // m
};

// Each cell is tested in its quarters, since the terrain ends at the centres of its own cells.
ReleaseSums measure(const DepthRaster& raster, const Scene& scene) {
  const PlanGrid& grid = raster.grid;
  const Vec3 origin = at_height(grid.corner, 0);
  const Terrain terrain(scene, origin);
  const TerrainView view = terrain.view(Side::kHost);
  const double above = scene.terrain.empty() ? 0 : terrain_bounds(scene).high.z + 1;
  const double quarter = fabs(cross(grid.next_column, grid.next_row)) / 4;
  const std::optional<Domain>& domain = scene.domain;
  ReleaseSums release;
  for (int cell = 0; cell < grid.size(); ++cell) {
    const double depth = raster.depths[cell];
    release.deepest = max(release.deepest, depth);
    for (int k = 0; k < 4 && depth > 0; ++k) {
      const Vec2 place = grid.centre(cell) + (k % 2 == 0 ? -0.25 : 0.25) * grid.next_column +
                         (k < 2 ? -0.25 : 0.25) * grid.next_row;
      const double ground = view.ground_below(at_height(place, above) - origin);
      const bool is_inside = !domain || domain->box.contains(at_height(place, domain->box.low.z));
      release.area += quarter, release.volume += quarter * depth;
      const bool is_on_floor = domain && is_inside && domain->floor != Wall::kOpen;
      if (ground == -kInfinity && !is_on_floor) continue;
      release.on_ground += quarter * depth;
      release.in_domain += is_inside ? quarter * depth : 0;
      release.like_heights += ground > 50 && fabs(depth / ground - 1) < 0.1 ? quarter : 0;
    }
  }
  return release;
}

}  // namespace

void lay_depths(const Case& input, const std::string& key, const std::filesystem::path& file,
                const Georeference& place, const Warn& warn, const Scene& scene, Fill& fill) {
  const std::string name = key + ".depth_file";
  fill.depths = placed(input, name, [&] {
    const ValueRaster read = read_value_raster(file, 2, place, warn);
    try {
      if (read.bands.size() > 1)
        throw bad_input("the raster has several bands; give one that holds only the depths");
      return std::make_shared<const DepthRaster>(cropped(read.grid, read.bands.front()));
    } catch (const Error& error) {
      throw bad_input(file.string() + ": " + error.what());
    }
  });
  const ReleaseSums release = measure(*fill.depths, scene);
  Box ground = terrain_bounds(scene);
  if (scene.domain && scene.domain->floor != Wall::kOpen) {
    const Box& box = scene.domain->box;
    ground.include(Box{box.low, {box.high.x, box.high.y, box.low.z}});
  }
  if (ground.empty())
    refuse(input, name, "has no ground to lie on. Add a [[terrain]], or a [domain].");
  fill.box = fill.depths->grid.bounds();
  const bool is_slice = scene.domain && scene.domain->plane_strain;
  if (release.on_ground < (is_slice ? 1e-300 : 0.5 * release.volume)) {
    refuse(input, name,
           fmt::format("lies off the terrain: {} has depths between {} and {}, and the ground is "
                       "between {} and {}. Check its CRS.",
                       file.string(), place_text(fill.box.low), place_text(fill.box.high),
                       place_text(ground.low), place_text(ground.high)));
  }
  if (release.like_heights > 0.9 * release.area) {
    refuse(input, name,
           fmt::format("needs depths, but {} holds heights. Subtract the terrain from it.",
                       file.string()));
  }
  if (const double lost = 1 - release.in_domain / release.volume; lost > 0.005 && !is_slice) {
    warn(fmt::format(
        "{}: about {:.2g} % of its {:.4g} m3 lie off the terrain or outside the domain, and are "
        "left out",
        input.place(name), 100 * lost, release.volume));
  }
  Intake::note(file, fmt::format("{:.6g} m3 on {:.6g} m2, up to {:.3g} m deep", release.volume,
                                 release.area, release.deepest));
  fill.shape = FillShape::kLayer;
  fill.depth = release.volume / release.area;
  fill.box.low.z = ground.low.z, fill.box.high.z = ground.high.z + release.deepest;
}

}  // namespace scree::io

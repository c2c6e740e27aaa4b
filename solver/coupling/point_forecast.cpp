// Checks a scene's grid, and estimates the points that it will have and their memory.
#include <iomanip>
#include <numeric>

#include "scree/solver/core/text.hpp"
#include "scree/solver/coupling/held_blocks.hpp"
#include "scree/solver/coupling/point_module.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"
#include "scree/solver/mpm/points/point_material.hpp"
#include "scree/solver/mpm/seeding/tiles.hpp"

namespace scree::coupling {
namespace {

// The laws of drag see a block as a point, so one that they carry must lie within its stencil.
constexpr double kLargestUnresolved = 3;  // cells, from its centre

// Besides its fields: its share of the grid, of spare lanes, and of the buffers that sort and
// write.
constexpr double kBytesBesidePoint = 60;
// For each cell's face on the surface of a fill, whose tiles are only partly used.
constexpr double kBytesPerFace = 700;
// For each tile that a layer reaches, with the room that its arrays keep to grow.
constexpr double kBytesPerTile = 16'000;
// Its share of the fields and the matrix from which the pressure is found.
constexpr double kBytesForWater = 180;
// The bins are copied when a patch grows, and its columns are kept.
constexpr double kBytesToWake = 500;
// The buffers of a checkpoint, for each point.
constexpr double kBytesToSave = 72;

// Those of its box, or fewer if it fills little of that. In plane strain, tiles are mostly empty
// throughout. A layer's tiles are counted instead.
double faces_of(const Fill& fill, double points, const Scene& scene) {
  if (fill.shape == FillShape::kLayer) return 0;
  const Vec3 size = fill.box.size() / scene.grid.cell;
  const double cells = points / std::pow(scene.grid.points_per_edge, 3);
  if (scene.domain && scene.domain->plane_strain) return 1.5 * cells;
  const double faces = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  return min(faces, 2 * cells);
}

// As if each block were striking the layers at once.
double woken_points(const Scene& scene) {
  constexpr double kRadii = 6;  // from a block to the edge of its patch
  if (scene.mantle.empty()) return 0;
  double area = 0;
  for (const BlockRelease& block : scene.blocks)
    area += kPi * square(kRadii * block.scale * block.shape_in(scene.shapes).outer_radius);
  const Mantle& mantle = scene.mantle;
  const auto cells =
      std::ssize(mantle.material_of) - std::ranges::count(mantle.material_of, Mantle::kNone);
  const double covered =
      static_cast<double>(cells) * fabs(cross(mantle.grid.next_column, mantle.grid.next_row));
  const double pitch = scene.grid.cell / static_cast<double>(scene.grid.points_per_edge);
  return min(area, covered) * mantle.deepest / pow(pitch, 3);
}

// Points lie up to this many cells beyond the upper side before they are taken to the lower one.
void check_periodic_terrain(const Scene& scene, const World& world) {
  constexpr int kBeyond = 3, kSamples = 64;
  const WorldView view = world.on_host();
  const double cell = scene.grid.cell;
  for (int axis = 0; axis < 2 && scene.domain && !view.terrain.empty(); ++axis) {
    const Vec3 size = scene.domain->box.size();
    for (int n = 0; scene.domain->repeats(axis) && n < kSamples * kBeyond; ++n) {
      Vec3 near{0, 0, view.extent.high.z + 1};
      near[axis] = (n % kBeyond + 0.5) * cell;
      near[1 - axis] =
          view.planar ? 0 : (floor(1.0 * n / kBeyond) + 0.5) / kSamples * size[1 - axis];
      Vec3 far = near;
      far[axis] += size[axis];
      if (!(fabs(view.ground_below(near) - view.ground_below(far)) > 0.01 * cell)) continue;
      throw bad_input(
          text("domain.periodic needs terrain that repeats, but the ground at ",
               place_text(world.origin() + at_height(plan(far), view.ground_below(near))),
               " differs from that at the other side. Let it go on for three cells "
               "beyond the box, and tilt run.gravity for a slope"));
    }
  }
}

}  // namespace

void check_grid(const Scene& scene, std::span<const BlockRelease> blocks) {
  const double cell = scene.grid.cell;
  if (cell <= 0)
    throw bad_input(
        "grid.cell is missing. A case with a fill needs a [grid] table with the cell's size");

  const mpm::StepLimits limits(scene);
  if (scene.grid.step && *scene.grid.step > limits.critical_dt()) {
    throw bad_input(text("grid.step = ", *scene.grid.step,
                         " s is unstable: with this cell and stiffness the limit is ",
                         limits.critical_dt(), " s. Shorten it, or leave it out to get ",
                         limits.cfl_dt(0), " s"));
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Shape& shape = blocks[b].shape_in(scene.shapes);
    const double thickness = blocks[b].scale * shape.thickness;
    if (is_resolved(thickness, cell) ||
        blocks[b].scale * shape.outer_radius <= kLargestUnresolved * cell)
      continue;
    throw bad_input(text(blocks[b].is_placed ? "a piece of " : "", blocks[b].key(b), " is ",
                         thickness,
                         " m thick, which is under two cells, and too wide to be carried by "
                         "drag. Points would leak through it. Set grid.cell to ",
                         thickness / 2, " m or less"));
  }
  for (int axis = 0; axis < 2 && scene.domain; ++axis) {
    // The tiles of one colour must not meet across the sides.
    const double tiles = scene.domain->box.size()[axis] / (mpm::kTileEdge * cell);
    const double fitting = tiles < 1.5 ? 1 : 2 * std::round(tiles / 2);
    if (!scene.domain->repeats(axis) || fabs(tiles - fitting) < 1e-6) continue;
    throw bad_input(
        text("domain.periodic needs a box that is 4 cells long, or a multiple of 8. Along ",
             "xy"[axis], " it is ", tiles * mpm::kTileEdge, ". Make it ",
             fitting * mpm::kTileEdge * cell, " m, or change grid.cell"));
  }
}

Forecast forecast_points(const Scene& scene, const World& world, const Warn& warn) {
  check_periodic_terrain(scene, world);
  const std::vector<double> points = mpm::estimate_points(scene, world);
  double faces = 0;
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    faces += faces_of(scene.fills[f], points[f], scene);
    if (points[f] == 0)
      warn(scene.fill_key(f) +
           " lies almost wholly under the terrain or a later fill, so its points cannot be "
           "estimated. Fit its box closer");
  }
  const double woken = woken_points(scene);
  const double count = std::round(std::reduce(points.begin(), points.end(), woken));
  const auto rows_of = [&](int material) { return mpm::PointMaterial(scene, material).rows; };
  double rows = scene.mantle.empty() ? 0 : woken * rows_of(scene.mantle.materials[0]);
  // The water in the pores follows the fills.
  for (std::size_t f = 0; f < points.size(); ++f)
    rows += points[f] * rows_of(f < scene.fills.size() ? scene.fills[f].material : scene.water());
  const double each = kBytesBesidePoint + (scene.water() < 0 ? 0 : kBytesForWater);
  return {.noun = "point",
          .amount = text("about ", std::llround(count), ", in cells of ", std::setprecision(6),
                         scene.grid.cell, " m"),
          .count = count,
          .dt = scene.grid.step.value_or(mpm::StepLimits(scene).cfl_dt(0)),
          .is_divided = true,
          .advice = text("It has about ", count, " points: enlarge grid.cell, ",
                         scene.fills.empty() ? "thin the layers that wake" : "shrink the fills",
                         ", or use more machines."),
          .divided = sizeof(double) * rows + count * each + kBytesPerFace * faces +
                     kBytesToWake * woken + kBytesPerTile * mpm::tiles_of_layers(scene, world),
          .for_checkpoint = kBytesToSave * count};
}

}  // namespace scree::coupling

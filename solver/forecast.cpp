#include <algorithm>
#include <numeric>

#include "scree/solver/check.hpp"
#include "scree/solver/grains/scales.hpp"
#include "scree/solver/mpm/bin.hpp"
#include "scree/solver/mpm/fills.hpp"
#include "scree/solver/rigid/blocks.hpp"
#include "scree/solver/rigid/contact.hpp"
#include "scree/solver/simulation.hpp"
#include "scree/solver/terrain/flaws.hpp"
#include "scree/solver/text.hpp"

namespace scree {
namespace {

// Besides its fields: its share of the grid, of spare lanes, and of the buffers that sort and
// write.
constexpr double kBytesBesidePoint = 70;
// Its share of the fields and the matrix from which the pressure is found.
constexpr double kBytesForWater = 250;
// The mesh as read, its facets and their tree.
constexpr double kBytesPerTriangle = 250;
// A block in a pile has about eight neighbours of its own to keep contacts with.
constexpr double kBytesInIsland = 8 * rigid::Manifold::kCapacity * sizeof(rigid::Contact);
constexpr double kBytesInCrowd = 16e3;
// With its contacts, and the buffers that list, sort and write.
constexpr double kBytesPerSphere = 2500;
// Every rank has all the grains for a while, when they are placed or restored.
constexpr double kBytesToPlaceSphere = 600;

// As if each block were striking the layers at once.
double woken_points(const Scene& scene) {
  constexpr double kRadii = 6;  // from a block to the edge of its patch
  if (scene.mantle.empty()) return 0;
  double area = 0;
  for (const BlockRelease& block : scene.blocks)
    area += kPi * square(kRadii * block.scale * block.shape_in(scene.shapes).outer_radius);
  const Vec3 land = scene.mantle.grid.bounds().size();
  const double pitch = scene.grid.cell / static_cast<double>(scene.grid.points_per_edge);
  return min(area, land.x * land.y) * scene.mantle.deepest / pow(pitch, 3);
}

}  // namespace

std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn) {
  auto world = std::make_shared<const World>(scene);
  if (scene.has_points() && scene.grid.cell > 0) warn_of_leaks(scene, *world, warn);
  const std::span stems(world->on_host().cover.stand.stems, scene.stems.size());
  if (const auto lost = std::ranges::count(stems, -kInfinity, &StandingStem::top); lost > 0) {
    warn(text("forest: ", lost, " of the ", stems.size(),
              " stems are off the terrain or on nodata, and are left out"));
  }
  return world;
}

Forecast forecast(const Scene& scene, const World& world, const Warn& warn) {
  check(scene, scene.blocks);
  check_barriers(scene, world);
  rigid::release(scene, scene.blocks, world, rigid::Hulls(scene.shapes, scene.blocks), warn);

  Forecast needs;
  needs.shared_bytes =
      kBytesPerTriangle * static_cast<double>(world.on_host().terrain.mesh.facet_count +
                                              scene.mantle.bed.triangle_count()) +
      (is_crowd(scene.run, scene.blocks) ? kBytesInCrowd : kBytesInIsland) *
          static_cast<double>(scene.blocks.size());
  for (const TerrainPiece& piece : scene.terrain) {
    if (piece.heights.empty()) continue;
    needs.node_bytes = static_cast<double>(piece.heights.heights().size_bytes() +
                                           piece.heights.tiles().size_bytes());
  }
  if (!scene.blocks.empty()) needs.block_step = rigid::step_request(scene, scene.blocks).longest;
  if (scene.has_grains()) {
    grains::warn_of_soft_grains(scene, warn);
    const grains::Scales scales(scene);
    needs.grains = scales.grains;
    // Water and shelter act across a gap, so a sphere has more neighbours.
    needs.grain_bytes = scales.spheres * kBytesPerSphere * (1 + 2 * scales.gap / scales.mean);
    needs.shared_bytes += scales.spheres * kBytesToPlaceSphere;
    needs.grain_step = scales.step;
  }
  if (!scene.has_points()) return needs;

  const std::vector<double> points = mpm::estimate_points(scene, world);
  for (std::size_t f = 0; f < points.size(); ++f) {
    if (f < scene.fills.size() && points[f] == 0)
      warn(scene.fill_key(f) +
           " lies almost wholly under the terrain or a later fill, so its points cannot be "
           "estimated. Fit its box closer");
  }
  needs.points = std::round(std::reduce(points.begin(), points.end(), woken_points(scene)));
  needs.point_bytes = needs.points * (static_cast<double>(sizeof(mpm::Bin)) / mpm::kLanes +
                                      kBytesBesidePoint + (scene.water() < 0 ? 0 : kBytesForWater));
  needs.point_step = scene.grid.step.value_or(mpm::StepLimits(scene).automatic(0));
  return needs;
}

}  // namespace scree

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/ccd/contact.hpp"
#include "scree/solver/dem/spheres/scales.hpp"
#include "scree/solver/driver/check.hpp"
#include "scree/solver/driver/simulation.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"
#include "scree/solver/mpm/points/bin.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"
#include "scree/solver/terrain/leak_check.hpp"

namespace scree {
namespace {

// These are fitted to measured peaks, which tests/system/memory_test.cpp holds them against.

// Besides its fields: its share of the grid, of spare lanes, and of the buffers that sort and
// write.
constexpr double kBytesBesidePoint = 60;
// For each cell's face on the surface of a fill, whose tiles are only partly used.
constexpr double kBytesPerFace = 700;
// Its share of the fields and the matrix from which the pressure is found.
constexpr double kBytesForWater = 180;
// The bins are copied when a patch grows, and its columns are kept.
constexpr double kBytesToWake = 500;
// A block in a pile has about eight neighbours of its own to keep contacts with.
constexpr double kBytesInIsland = 8 * dem::Manifold::kCapacity * sizeof(dem::Contact);
// A block in a crowd, each corner of a hull that it shares with no other, and each pair of blocks
// that are near.
constexpr double kBytesInCrowd = 4200, kBytesPerCorner = 280, kBytesPerPair = 1300;
// With the buffers that list, sort and write; and its contacts, once it lies among others.
constexpr double kBytesPerSphere = 1550, kBytesForContacts = 1400;

// Can what starts at rest fall so far?
bool has_time_to_fall(const Scene& scene, double way) {
  return 0.5 * norm(scene.run.gravity) * square(scene.run.duration) > way;
}

// For each block, from a sample of them. Blocks that start apart are taken to end in a shallow
// heap.
double pairs_in_crowd(const Scene& scene) {
  constexpr std::size_t kSample = 100;
  constexpr double kInHeap = 6;
  const std::vector<BlockRelease>& blocks = scene.blocks;
  std::vector<std::pair<Vec3, double>> balls;
  balls.reserve(blocks.size());
  for (const BlockRelease& block : blocks)
    balls.emplace_back(block.position, block.scale * block.shape_in(scene.shapes).outer_radius);
  // With a stride of the golden ratio, which keeps in step with no rows of copies.
  const std::size_t sample = min(kSample, balls.size());
  double pairs = 0;
  for (std::size_t n = 0; n < sample; ++n) {
    const double share = std::fmod(std::numbers::phi * static_cast<double>(n), 1);
    const auto [centre, radius] =
        balls[static_cast<std::size_t>(share * static_cast<double>(balls.size()))];
    double near = -1;
    // The smaller block keeps the pair.
    for (const auto& [other, size] : balls) {
      if (size >= radius && norm_squared(other - centre) < square(radius + size))
        near += size == radius ? 0.5 : 1;
    }
    pairs += max(near + 0.5, has_time_to_fall(scene, 2 * radius) ? kInHeap : 0);
  }
  return pairs / static_cast<double>(sample);
}

double block_bytes(const Scene& scene) {
  const auto count = static_cast<double>(scene.blocks.size());
  if (count == 0 || !is_crowd(scene.run, scene.blocks)) return kBytesInIsland * count;
  std::set<std::pair<const Shape*, double>> hulls;
  double corners = 0;
  for (const BlockRelease& block : scene.blocks) {
    const Shape& shape = block.shape_in(scene.shapes);
    if (hulls.emplace(&shape, block.scale).second)
      corners += static_cast<double>(shape.hull.vertices.size());
  }
  return count * (kBytesInCrowd + kBytesPerPair * pairs_in_crowd(scene)) +
         kBytesPerCorner * corners;
}

// Those of its box, or fewer if it is a layer or fills little of that. In plane strain, tiles are
// mostly empty throughout.
double faces_of(const Fill& fill, double points, const Scene& scene) {
  const Vec3 size = fill.box.size() / scene.grid.cell;
  const double cells = points / std::pow(scene.grid.points_per_edge, 3);
  if (scene.domain && scene.domain->plane_strain) return 1.5 * cells;
  const double faces = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  return min(faces, 2 * cells / max(fill.depth / scene.grid.cell, 1.0));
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

}  // namespace

std::shared_ptr<const World> make_world(const Scene& scene, const Warn& warn) {
  auto world = std::make_shared<const World>(scene);
  if (scene.has_points() && scene.grid.cell > 0) warn_of_leaks(scene, *world, warn);
  const std::span stems(world->on_host().map_features.stem_grid.stems, scene.stems.size());
  if (const auto lost = std::ranges::count(stems, -kInfinity, &StandingStem::top); lost > 0) {
    warn(text("forest: ", lost, " of the ", stems.size(),
              " stems are off the terrain or on nodata, and are left out"));
  }
  return world;
}

Forecast forecast(const Scene& scene, const World& world, const Warn& warn) {
  check(scene, scene.blocks);
  check_barriers(scene, world);
  dem::release(scene, scene.blocks, world, dem::Hulls(scene.shapes, scene.blocks), warn);

  Forecast needs;
  needs.shared_bytes = block_bytes(scene);
  for (const TerrainPiece& piece : scene.terrain) {
    if (piece.heights.empty()) continue;
    needs.node_bytes = static_cast<double>(piece.heights.heights().size_bytes() +
                                           piece.heights.tiles().size_bytes());
  }
  if (!scene.blocks.empty()) needs.block_step = dem::step_request(scene, scene.blocks).max_dt;
  if (scene.has_grains()) {
    grains::warn_of_soft_grains(scene, warn);
    const grains::Scales scales(scene);
    needs.grains = scales.grains;
    // Water and shelter act across a gap, so a sphere has more neighbours.
    const double contacts = has_time_to_fall(scene, scales.mean) ? kBytesForContacts : 0;
    needs.grain_bytes =
        scales.spheres * (kBytesPerSphere + contacts) * (1 + 2 * scales.gap / scales.mean);
    needs.grain_step = scales.step;
  }
  if (!scene.has_points()) return needs;

  const std::vector<double> points = mpm::estimate_points(scene, world);
  double faces = 0;
  for (std::size_t f = 0; f < scene.fills.size(); ++f) {
    faces += faces_of(scene.fills[f], points[f], scene);
    if (points[f] == 0)
      warn(scene.fill_key(f) +
           " lies almost wholly under the terrain or a later fill, so its points cannot be "
           "estimated. Fit its box closer");
  }
  needs.points = std::round(std::reduce(points.begin(), points.end(), woken_points(scene)));
  needs.point_bytes =
      needs.points * (static_cast<double>(sizeof(mpm::Bin)) / mpm::kLanes + kBytesBesidePoint +
                      (scene.water() < 0 ? 0 : kBytesForWater)) +
      kBytesPerFace * faces + kBytesToWake * woken_points(scene);
  needs.point_step = scene.grid.step.value_or(mpm::StepLimits(scene).automatic(0));
  return needs;
}

}  // namespace scree

// Estimates the memory that blocks will take.
#include <numbers>
#include <set>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/block_module.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/ccd/contact.hpp"

namespace scree::dem {
namespace {

// A block in a pile has about eight neighbours of its own to keep contacts with.
constexpr double kBytesInIsland = 8 * ContactReducer::kCapacity * sizeof(Contact);
// In a crowd every rank has each block's release, and each corner of a hull that no other shares.
constexpr double kBytesPerRelease = 300, kBytesPerCorner = 200;
// The ranks divide the blocks' state, and the pairs of blocks that are near.
constexpr double kBytesInCrowd = 1400, kBytesPerPair = 270;
// For each triangle of a fragment: the shape that the scene holds.
constexpr double kBytesPerOwnTriangle = 85;
// While the blocks' records are written, and while their surfaces are.
constexpr double kWrittenBlock = 260, kDrawnTriangle = 60;
// As shares of the state: a checkpoint's buffers, and the address space for contacts yet to come.
constexpr double kSavedShare = 0.2, kReservedShare = 1.2;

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
    pairs += max(near + 0.5, has_time_to_fall(scene.run, 2 * radius) ? kInHeap : 0);
  }
  return pairs / static_cast<double>(sample);
}

double replicated_bytes(const Scene& scene) {
  const auto count = static_cast<double>(scene.blocks.size());
  if (count == 0 || !is_crowd(scene.run, scene.blocks)) return kBytesInIsland * count;
  std::set<std::pair<const Shape*, double>> hulls;
  double corners = 0;
  for (const BlockRelease& block : scene.blocks) {
    const Shape& shape = block.shape_in(scene.shapes);
    if (hulls.emplace(&shape, block.scale).second)
      corners += static_cast<double>(shape.hull.vertices.size());
  }
  return kBytesPerRelease * count + kBytesPerCorner * corners;
}

}  // namespace

Forecast forecast_blocks(const Scene& scene, const World& world, const Warn& warn) {
  // This refuses blocks that cannot start where the case puts them.
  release(scene, scene.blocks, world, Hulls(scene.shapes, scene.blocks), warn, [](const Block&) {});

  double own_triangles = 0, triangles = 0;
  for (const BlockRelease& block : scene.blocks) {
    const int own = block.shape_in(scene.shapes).surface.triangle_count();
    triangles += own;
    own_triangles += block.own_shape ? own : 0;
  }
  const auto count = static_cast<double>(scene.blocks.size());
  const bool in_crowd = is_crowd(scene.run, scene.blocks);
  const double replicated = replicated_bytes(scene);
  const double divided =
      in_crowd ? count * (kBytesInCrowd + kBytesPerPair * pairs_in_crowd(scene)) : 0;
  const double bytes = replicated + divided, shapes = kBytesPerOwnTriangle * own_triangles;
  const double drawn = kWrittenBlock * count + kDrawnTriangle * triangles;
  return {.noun = "block",
          .count = count,
          .dt = count > 0 ? step_request(scene, scene.blocks).max_dt : 0,
          .is_divided = in_crowd,
          .advice = text("Every rank holds the shapes of its ", scene.blocks.size(),
                         " blocks: lower `fragments`, `copies` or `count`, widen the joints, or "
                         "use fewer ranks."),
          .replicated = replicated,
          .divided = divided,
          .held = shapes,
          .reserved = kReservedShare * bytes,
          .for_checkpoint = kSavedShare * bytes,
          .for_results = scene.watch.counts_volumes ? drawn : kWrittenBlock * count,
          .for_frames = drawn};
}

}  // namespace scree::dem

#include "scree/solver/driver/ensemble/debris.hpp"

#include <map>

#include "scree/solver/core/task.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"

namespace scree {
namespace {

// Bounding spheres, hashed by the squares of the map that they cover.
class SphereGrid {
 public:
  explicit SphereGrid(double square) : square_(square) {}

  void add(Vec3 centre, double radius) {
    each_square(centre, radius, [&](auto key) { squares_[key].emplace_back(centre, radius); });
  }

  // The height at which a sphere stops if it is lowered onto the others, but not below `centre`.
  double landing_height(Vec3 centre, double radius) const {
    each_square(centre, radius, [&](auto key) {
      const auto square = squares_.find(key);
      if (square == squares_.end()) return;
      for (const auto& [other, its_radius] : square->second) {
        const double apart = norm(plan(other - centre)), reach = radius + its_radius;
        if (apart < reach) centre.z = max(centre.z, other.z + sqrt(reach * reach - apart * apart));
      }
    });
    return centre.z;
  }

 private:
  template <class Visit>
  void each_square(Vec3 centre, double radius, const Visit& visit) const {
    const auto index = [&](double place) { return std::llround(place / square_); };
    for (auto i = index(centre.x - radius); i <= index(centre.x + radius); ++i) {
      for (auto j = index(centre.y - radius); j <= index(centre.y + radius); ++j)
        visit(std::pair(i, j));
    }
  }

  double square_;
  std::map<std::pair<long long, long long>, std::vector<std::pair<Vec3, double>>> squares_;
};

// The poses of those blocks that are still on the terrain.
std::vector<RestingPose> resting_poses(std::span<const BlockRelease> blocks,
                                       const dem::Blocks& heap) {
  std::vector<RestingPose> kept;
  for (const BlockRecord& rest : heap.records(0)) {
    if (rest.id < std::ssize(blocks) && rest.is_present())
      kept.push_back({rest.id, rest.position, rest.orientation});
  }
  return kept;
}

}  // namespace

void pour(std::span<BlockRelease> blocks, const SourceSampler& area, Draws draws,
          std::span<const BlockRelease> standing, const Scene& scene, const World& world) {
  constexpr int kTries = 16;
  const auto radius_of = [&](const BlockRelease& block) {
    return block.scale * block.shape_in(scene.shapes).outer_radius;
  };
  double widest = 0;
  for (const BlockRelease& block : blocks) widest = max(widest, radius_of(block));
  SphereGrid heap(2 * widest);
  for (const BlockRelease& block : standing) {
    if (block.kind == BlockKind::kDebris) heap.add(block.position, radius_of(block));
  }
  for (BlockRelease& block : blocks) {
    const double radius = radius_of(block);
    double least_rise = kInfinity;
    for (int attempt = 0, tries = 0; tries < kTries; ++attempt) {
      const std::optional<SourcePoint> spot = area(0, draws(DrawPurpose::kPlace, attempt));
      if (!spot) continue;
      ++tries;
      Vec3 centre = world.origin() + spot->point + radius * spot->normal;
      const double rise = heap.landing_height(centre, radius) - centre.z;
      centre.z += rise;
      if (rise < least_rise) least_rise = rise, block.position = centre;
    }
    heap.add(block.position, radius);
    ++draws.id;
  }
}

std::vector<RestingPose> settle(std::span<const BlockRelease> blocks,
                                std::span<const BlockRelease> standing, const Scene& scene,
                                const World& world, const Warn& warn) {
  constexpr double kLongest = 60, kBraking = 10, kLongestStep = 5e-3;  // s
  constexpr double kBrakingRate = 2;                                   // 1/s
  // The greatest speed of fall, in m/s. Faster blocks would scatter.
  constexpr double kSinking = 2.5;
  const std::string key = blocks.front().key(0);
  std::vector<BlockRelease> all(blocks.begin(), blocks.end());
  all.insert(all.end(), standing.begin(), standing.end());
  for (std::size_t id = 0; id < all.size(); ++id) {
    BlockRelease& block = all[id];
    block.is_fixed = id >= blocks.size();
    block.run = 0, block.restitution = 0, block.supports = {}, block.damage = {};
  }
  const Scene bare{.run = {.seed = scene.run.seed, .contacts = ContactMethod::kCrowd},
                   .shapes = scene.shapes};
  const std::unique_ptr<Communicator> alone = single_rank();
  dem::Blocks heap(bare, all, world, *alone, [](const std::string&) {});
  const double step = min(kLongestStep, 2 * dem::step_request(bare, all).max_dt);
  int steps = 0;
  const auto sink_until = [&](double time, double braking_rate) {
    const double kept_share = exp(-braking_rate * step);
    for (; steps * step < time && !heap.at_rest(); ++steps) {
      for (dem::Block& block : heap.all().first(blocks.size())) {
        if (steps == 0) block.rest_time = 0;
        // Fences act only on released blocks, and must not hold these.
        block.is_released = false;
        block.velocity.z = max(block.velocity.z, -kSinking);
        block.velocity = kept_share * block.velocity;
        block.angular_momentum = kept_share * block.angular_momentum;
      }
      heap.step(Space(), steps * step, step);
      if (steps % 8 == 0)
        Task::note(text(steps * step, " of at most ", kLongest + kBraking, " s simulated"));
    }
    return resting_poses(blocks, heap);
  };

  std::vector<RestingPose> kept = sink_until(kLongest, 0);
  // A block that swings between two others, or rolls on a floor, loses nothing to friction. Braking
  // stops those, but not one that slides down a slope.
  std::vector<RestingPose> braked = sink_until(kLongest + kBraking, kBrakingRate);
  if (heap.at_rest() && braked.size() == kept.size()) {
    kept = std::move(braked);
  } else {
    warn(text(key, " has not come to rest in ", kLongest, " s. Its ground may be too steep"));
  }
  if (kept.size() < blocks.size())
    warn(text(key, ": ", blocks.size() - kept.size(), " blocks left the terrain as they settled"));
  return kept;
}

}  // namespace scree

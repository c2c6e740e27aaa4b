#include "scree/solver/dem/observers/talus_apex.hpp"

namespace scree::dem {

std::optional<Vec3> talus_apex(const WorldView& world, Vec3 start, Vec3 stop) {
  constexpr int kSamples = 64, kHalvings = 12;
  constexpr double kLeastCliff = 0.1;
  const Vec2 way = plan(stop - start);
  const auto ground_at = [&](double share) {
    const Vec2 place = plan(start) + share * way;
    return at_height(place, world.ground_below(at_height(place, max(start.z, stop.z))));
  };
  // It falls where the ground is steeper than 45 degrees, and rises elsewhere.
  const auto excess = [&](Vec3 ground) { return ground.z + norm(plan(ground - start)); };

  std::optional<Vec3> first, crest;
  double deepest = 0, foot = 0, cliff = 0;
  for (int n = 0; n <= kSamples; ++n) {
    const double share = static_cast<double>(n) / kSamples;
    const Vec3 ground = ground_at(share);
    if (ground.z == -kInfinity) continue;
    if (!first) first = ground;
    if (!crest || excess(ground) > excess(*crest)) crest = ground;
    if (excess(*crest) - excess(ground) <= deepest) continue;
    deepest = excess(*crest) - excess(ground);
    foot = share, cliff = crest->z - ground.z;
  }
  if (cliff <= kLeastCliff * (start.z - stop.z)) return first;

  double stride = 0.5 / kSamples;
  Vec3 apex = ground_at(foot);
  for (int halving = 0; halving < kHalvings; ++halving, stride /= 2) {
    for (const double share : {max(foot - stride, 0.0), min(foot + stride, 1.0)}) {
      const Vec3 ground = ground_at(share);
      if (ground.z > -kInfinity && excess(ground) < excess(apex)) apex = ground, foot = share;
    }
  }
  return apex;
}

}  // namespace scree::dem

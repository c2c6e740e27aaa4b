#include "scree/solver/scene/shaking.hpp"

#include <algorithm>

namespace scree {

Vec3 Shaking::mean_acceleration(double from, double to) const {
  if (record.size() < 2 || to <= from) return {};
  Vec3 impulse;
  auto next =
      std::ranges::upper_bound(record.begin() + 1, record.end(), from, {}, &GroundSample::time);
  for (; next != record.end() && next[-1].time < to; ++next) {
    const GroundSample& last = next[-1];
    const double start = max(from, last.time), end = min(to, next->time);
    const double share = (0.5 * (start + end) - last.time) / (next->time - last.time);
    impulse +=
        (end - start) * (last.acceleration + share * (next->acceleration - last.acceleration));
  }
  return impulse / (to - from);
}

}  // namespace scree

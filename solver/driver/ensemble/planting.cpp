#include "scree/solver/driver/ensemble/planting.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/driver/ensemble/draws.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree {

std::vector<Stem> plant(const Area& area, double density, const StemDistribution& stem_distribution,
                        double height, std::int64_t seed, int forest) {
  constexpr double kMostTried = 1e8;
  const Box box = bounds_of(area);
  const double tried = density * box.size().x * box.size().y;
  if (tried > kMostTried) {
    throw bad_input(text("the box around this forest has room for ", tried, " stems, and at most ",
                         kMostTried, " can be planted. Crop it to the slope"));
  }
  const PlanIndex area_index(area);
  const PlanIndexView index = area_index.view(Side::kHost);
  std::vector<Stem> stems;
  for (std::uint64_t n = 0; static_cast<double>(n) + 0.5 < tried; ++n) {
    const FourDraws draws = Draws{seed, 0, forest}(DrawPurpose::kStem, n);
    const Vec2 place = plan(box.low) + Vec2{draws[0] * box.size().x, draws[1] * box.size().y};
    if (!index.holds(place)) continue;
    // The Box-Muller transform makes a normal deviate from two uniform ones.
    const double z = sqrt(-2 * log(1 - draws[2])) * std::cos(2 * kPi * draws[3]);
    const double diameter = stem_distribution.diameter * exp(stem_distribution.diameter_sigma * z);
    stems.push_back({place, 0.5 * diameter, height, stem_distribution.capacity_at(diameter)});
  }
  return stems;
}

}  // namespace scree

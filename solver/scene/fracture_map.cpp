#include "scree/solver/scene/fracture_map.hpp"

#include <algorithm>

#include "scree/solver/geometry/solid_cell.hpp"

namespace scree {

double FractureMap::at(Vec3 place, double time) const {
  double damage = 0;
  for (const ImpactDamage& blow : blows) {
    if (const double share = rock.share_at(blow, place); share > 0)
      damage += share * blow.amount * rock.left_after(time - blow.time);
  }
  return damage;
}

double FractureMap::worst_at(Vec3 place) const {
  double damage = 0, worst = 0, time = blows.empty() ? 0 : blows.front().time;
  for (const ImpactDamage& blow : blows) {
    const double share = rock.share_at(blow, place);
    if (share == 0) continue;
    damage = damage * rock.left_after(blow.time - time) + share * blow.amount;
    time = blow.time;
    worst = max(worst, damage);
  }
  return worst;
}

double FractureMap::peak(double time) const {
  double most = 0;
  for (const ImpactDamage& blow : blows) most = max(most, at(blow.point, time));
  return most;
}

bool FractureMap::add(const ImpactDamage& blow) {
  blows.push_back(blow);
  return std::ranges::any_of(blows, [&](const ImpactDamage& any) {
    return rock.share_at(blow, any.point) > 0 && at(any.point, blow.time) >= rock.fracture;
  });
}

std::vector<Vec3> FractureMap::seeds(const Shape& shape) const {
  // Of the seeds. The others are anywhere.
  constexpr double kInDamage = 0.6;
  constexpr int kMostTries = 2000;
  if (blows.empty()) return {};
  const SolidCell whole(shape);
  const ImpactDamage& worst = *std::ranges::max_element(
      blows, {}, [&](const ImpactDamage& blow) { return worst_at(blow.point); });
  const double most = worst_at(worst.point);
  RandomStream random(static_cast<std::uint64_t>(blows.front().seed));
  const auto in_damage = [&](bool at_worst) -> std::optional<Vec3> {
    for (int tries = 0; tries < kMostTries; ++tries) {
      const auto any = static_cast<std::size_t>(random.next() * static_cast<double>(blows.size()));
      const ImpactDamage& blow = at_worst ? worst : blows[any];
      const Vec3 place = blow.point + rock.reach_of(blow) * random.in_unit_ball();
      if (whole.contains(place) && worst_at(place) > (at_worst ? 0.7 : random.next()) * most)
        return place;
    }
    return whole.random_point(random);
  };
  std::vector<Vec3> places;
  for (std::int64_t n = 0; n < rock.pieces; ++n) {
    const bool is_near = static_cast<double>(n + 1) <= kInDamage * static_cast<double>(rock.pieces);
    if (const auto place = is_near ? in_damage(n == 0) : whole.random_point(random))
      places.push_back(*place);
  }
  return places;
}

}  // namespace scree

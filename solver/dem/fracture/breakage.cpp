#include "scree/solver/dem/fracture/breakage.hpp"

#include "scree/solver/dem/fracture/voronoi.hpp"

namespace scree {
namespace {

// A fragment keeps the blows that reach it, scaled by `kept`, since breaking spends damage.
FractureMap inherited(const FractureMap& damage, const Shape& fragment, double kept) {
  FractureMap own{damage.rock, {}};
  for (ImpactDamage blow : damage.blows) {
    blow.point -= fragment.given_centre;
    blow.amount *= kept;
    if (distance_to(fragment.hull, blow.point) < damage.rock.reach_of(blow))
      own.blows.push_back(blow);
  }
  return own;
}

Mat3 joint_inertia(std::span<const Fragment> fragments) {
  Mat3 sum;
  for (const Fragment& fragment : fragments) {
    const Vec3 arm = fragment.shape.given_centre;
    sum = sum + fragment.shape.inertia +
          fragment.shape.volume * (norm_squared(arm) * identity() - outer(arm, arm));
  }
  return sum;
}

// The convex fragments of a concave block do not quite tile it. They are shifted to have its centre
// of mass, and spread until its angular momentum takes no more energy. Returns their spin.
Vec3 fit_to(const Shape& whole, Vec3 spin, std::span<Fragment> fragments) {
  constexpr int kMostSpreads = 2000;
  Vec3 centre;
  for (const Fragment& fragment : fragments)
    centre += fragment.shape.volume / whole.volume * fragment.shape.given_centre;
  for (Fragment& fragment : fragments) fragment.shape.given_centre -= centre;
  const Vec3 momentum = whole.inertia * spin;
  for (int spreads = 0;; ++spreads) {
    const Vec3 joint = inverse(joint_inertia(fragments)) * momentum;
    if (dot(joint, momentum) <= (1 + 1e-9) * dot(spin, momentum) || spreads == kMostSpreads)
      return joint;
    for (Fragment& fragment : fragments)
      fragment.shape.given_centre = 1.001 * fragment.shape.given_centre;
  }
}

}  // namespace

Breakage break_up(const Shape& shape, const FractureMap& damage, Vec3 spin, double time) {
  const SolidCell whole(shape);
  const double width = std::cbrt(shape.volume / static_cast<double>(damage.rock.pieces));
  const auto [pieces, seeds] = voronoi_fracture(whole, damage.seeds(shape), identity(),
                                                0.04 * min(width, damage.rock.radius));
  if (pieces.size() < 2) return {};
  const double kept = min(damage.rock.crack / damage.peak(time), 1.0);
  Breakage breakage;
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    Shape own = pieces[p].shape();
    FractureMap map = inherited(damage, own, kept);
    const bool is_damaged = p == 0 || damage.worst_at(own.given_centre) > damage.rock.dent;
    breakage.fragments.push_back({std::move(own), std::move(map), is_damaged});
  }
  breakage.spin = fit_to(shape, spin, breakage.fragments);
  return breakage;
}

}  // namespace scree

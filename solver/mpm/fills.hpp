// Where a scene's fills put points, and the stress that they start with.
#pragma once

#include "scree/solver/mpm/laws.hpp"
#include "scree/solver/mpm/tile.hpp"
#include "scree/solver/world.hpp"

namespace scree::mpm {

// A fill's sites: the centres of equal boxes that make it up exactly, so its mass is exact too.
struct Lattice {
  Box foot;  // the fill as given
  Box box;   // its part in the domain
  double side_rise;
  Vec3 counts, pitch;
  double first_id;
  int material;
  Bulk bulk;
  Vec3 velocity;

  SCREE_INLINE double site_count() const { return counts.x * counts.y * counts.z; }
  SCREE_INLINE Vec3 site(Vec3 index) const {
    return box.low + each_product(index + uniform(0.5), pitch);
  }
  SCREE_INLINE double id(Vec3 index) const {
    return first_id + (index.x * counts.y + index.y) * counts.z + index.z;
  }

  // The height of its surface over a place; minus infinity beside it.
  SCREE_INLINE double top(Vec3 place) const {
    if (!box.contains({place.x, place.y, box.low.z})) return -kInfinity;
    if (side_rise == kInfinity) return box.high.z;
    const Vec3 inset = each_min(place - foot.low, foot.high - place);
    return min(box.high.z, foot.low.z + side_rise * min(inset.x, inset.y));
  }
  SCREE_INLINE bool holds(Vec3 place) const { return place.z >= box.low.z && place.z < top(place); }
};

std::vector<Lattice> lattices_of(const Scene& scene, Vec3 origin);

struct Fills {
  static constexpr int kNone = -1;

  const Lattice* lattices;
  int count;
  Surroundings around;
  double cell;

  // Where fills overlap, the later one holds.
  SCREE_INLINE int holder(Vec3 place) const {
    for (int f = count - 1; f >= 0; --f) {
      if (lattices[f].holds(place)) return f;
    }
    return kNone;
  }

  struct Column {
    double end;   // m, where the material ends
    double mass;  // kg/m2 up to there
  };
  // Follows the material straight up (+1) or down (-1), from fill to fill.
  SCREE_FUNCTION Column column(Vec3 place, double way) const {
    const double nudge = 1e-6 * cell;
    double mass = 0;
    for (int f = 0; (f = holder(place + Vec3{0, 0, way * nudge})) != kNone;) {
      double length = kInfinity;
      for (int g = 0; g < count; ++g) {
        const double to_top = way * (lattices[g].top(place) - place.z),
                     to_foot = way * (lattices[g].box.low.z - place.z);
        length = min(length, min(to_top >= nudge / 2 ? to_top : kInfinity,
                                 to_foot >= nudge / 2 ? to_foot : kInfinity));
      }
      mass += lattices[f].bulk.density * length;
      place.z += way * length;
    }
    return {place.z, mass};
  }

  // Material that stands on the ground bears the weight above it. In the air it has no stress.
  SCREE_FUNCTION Sym3 initial_strain(const Lattice& fill, Vec3 place) const {
    if (around.gravity.z >= 0 || fill.velocity.z != 0) return {};
    if (column(place, -1).end > around.ground_below(place) + 0.5 * cell) return {};
    const double vertical = around.gravity.z * column(place, +1).mass;
    const double lateral = fill.bulk.lateral_stress_ratio * vertical;
    return fill.bulk.elasticity.strain({lateral, lateral, vertical, 0, 0, 0});
  }
};

// How many points each fill will have, from a sample of its sites. Blocks are not counted out.
std::vector<double> estimate_points(const Scene& scene, const World& world);

}  // namespace scree::mpm

// The damage that a block has stored. The map is the sum of its blows, so it needs no mesh, and a
// piece can take its part along.
#pragma once

#include <optional>

#include "scree/physics/damage.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Places are in the block's frame.
struct FractureMap {
  FractureLaw rock;
  std::vector<ImpactDamage> blows;  // in the order of time
  std::optional<double> broke_at;   // s

  double at(Vec3 place, double time) const;
  // The most that the place has had. Dents and cracks stay when the damage recovers.
  double worst_at(Vec3 place) const;
  // The most at the point of any blow.
  double peak(double time) const;

  // Returns whether it now passes the last threshold anywhere.
  bool add(const ImpactDamage& blow);
  // The centres of the pieces that it would break into: most lie where the damage is. The first is
  // at the worst.
  std::vector<Vec3> seeds(const Shape& shape) const;
};

}  // namespace scree

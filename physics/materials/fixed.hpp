// Sand that never moves: a porous wall.
#pragma once

namespace scree {

struct FixedSkeleton {
  // The grid takes it for this many times as heavy as it is.
  static constexpr double kMassScale = 1e6;
};

}  // namespace scree

// Describes a fill that is not a box by the heights at which each column of sites enters and leaves
// it.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree::mpm {

// Column x * rows + y stands on box.low + (x + 1/2, y + 1/2) * pitch.
struct SiteColumns {
  Box box;
  Vec3 pitch;
  int across, rows;
};

struct Profiles {
  DualArray<int> starts;      // for each column, and one more
  DualArray<double> heights;  // ascending, in pairs
};

Profiles profiles_of(const Fill& fill, const SiteColumns& columns, const World& world);

}  // namespace scree::mpm

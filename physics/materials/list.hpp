// The solids that declare their own model and keys. To add one, follow bingham.hpp.
#pragma once

#include "scree/physics/materials/bingham.hpp"

namespace scree {

using ListedSolids = LawSet<Bingham>;

}  // namespace scree

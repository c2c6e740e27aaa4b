// Grains in a continuum, as bodies that are too small for its grid.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree::coupling {

ModuleType grain_drag_module();

}  // namespace scree::coupling

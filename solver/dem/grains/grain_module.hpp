// Soft-sphere grains as a module of the simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree::grains {

ModuleType grain_module();

}  // namespace scree::grains

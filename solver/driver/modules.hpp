// The list of modules, and what follows from it without a simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree {

std::vector<ModuleType> module_types();
// The modules that the scene needs, in the same order.
std::vector<ModuleType> module_types(const Scene& scene);

// Every channel that any module can have, with no points. Each name comes once.
std::vector<Channel> empty_channels(const Scene& scene);

}  // namespace scree

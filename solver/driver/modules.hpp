// The list of modules, and what follows from it without a simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree {

std::vector<ModuleType> module_types();
// The modules that the scene needs, in the same order.
std::vector<ModuleType> module_types(const Scene& scene);

// Whether the scene needs no module but that of the blocks. Only then may a run do without a
// Simulation, or the blocks without the copy that other modules put their loads on.
bool has_only_blocks(const Scene& scene);

// Every channel that any module can have, with no points. Each name comes once.
std::vector<Channel> empty_channels(const Scene& scene);

}  // namespace scree

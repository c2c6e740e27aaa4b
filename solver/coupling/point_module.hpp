// Material points, with their coupling to the blocks, as a module of the simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree::coupling {

ModuleType point_module();

// These parts of it are in point_forecast.cpp.
void check_grid(const Scene& scene, std::span<const BlockRelease> blocks);
Forecast forecast_points(const Scene& scene, const World& world, const Warn& warn);

}  // namespace scree::coupling

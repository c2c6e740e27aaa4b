// Material points, with their coupling to the blocks, as a module of the simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree::mpm {
class Continuum;
}
namespace scree::soil {
class SoilColumns;
}

namespace scree::coupling {

ModuleType point_module();

// Its parts, which are in point_forecast.cpp and point_fields.cpp.
void check_grid(const Scene& scene, std::span<const BlockRelease> blocks);
Forecast forecast_points(const Scene& scene, const World& world, const Warn& warn);
// A channel whose source is null has its arrays and no points.
std::vector<Channel> point_channels(const Scene& scene, mpm::Continuum* points,
                                    const soil::SoilColumns* layers);

}  // namespace scree::coupling

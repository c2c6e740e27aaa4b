// Rigid blocks as a module of the simulation.
#pragma once

#include "scree/solver/core/module.hpp"

namespace scree::dem {

class Blocks;

ModuleType block_module();

// Its parts, which are in block_forecast.cpp and block_fields.cpp.
Forecast forecast_blocks(const Scene& scene, const World& world, const Warn& warn);
// The surfaces of the blocks that are present. Only the first rank gives any.
FieldSet block_surfaces(const Scene& scene, std::vector<BlockRecord> records, double time,
                        const Communicator& ranks);
// A row for each record. Velocity and spin can be set.
std::vector<FieldArray> block_state(const Scene& scene, std::vector<BlockRecord> records,
                                    Blocks& blocks, const Communicator& ranks);

}  // namespace scree::dem

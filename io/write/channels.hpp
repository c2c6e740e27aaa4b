// The channels of the results: those of the modules, the terrain, and what stands on it.
#pragma once

#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

inline constexpr const char* kTerrainChannel = "terrain";
inline constexpr const char* kStructuresChannel = "structures";

// All that any case can have.
std::vector<std::string> channel_names();

// Every rank has all the terrain, so only the first gives any. It refers to the scene.
FieldSet terrain_fields(const Scene& scene, const Communicator& ranks);

// Fences and stems, as they stand at the start. Only the first rank gives any.
bool has_structures(const Scene& scene);
FieldSet structure_fields(const Scene& scene, const World& world, const Communicator& ranks);

}  // namespace scree::io

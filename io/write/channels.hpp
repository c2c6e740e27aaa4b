// The channels of the results: those of the modules, and the terrain.
#pragma once

#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

inline constexpr const char* kTerrainChannel = "terrain";

// All that any case can have.
std::vector<std::string> channel_names();

// Every rank has all the terrain, so only the first gives any. It refers to the scene.
FieldSet terrain_fields(const Scene& scene, const Communicator& ranks);

}  // namespace scree::io

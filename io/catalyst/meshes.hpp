// The channels that scripts see, with the arrays that frames have.
#pragma once

#include "scree/io/catalyst/adaptor.hpp"
#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::io::insitu {

// This rank's share of a channel. Collective.
Mesh channel_mesh(const std::string& channel, const Scene& scene, const Simulation& simulation,
                  const Communicator& ranks);

// Where there is only terrain. The other channels are empty.
Mesh channel_mesh(const std::string& channel, const FieldSet& terrain);

}  // namespace scree::io::insitu

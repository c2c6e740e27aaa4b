// A channel as a mesh of Conduit's Blueprint.
#pragma once

#include <catalyst_conduit.hpp>

#include "scree/io/catalyst/adaptor.hpp"

namespace scree::io::insitu {

// The node points into the mesh's arrays, so the mesh must outlive it. Arrays of integers are
// converted in place, and the mesh is of no other use afterwards.
void lend_as_blueprint(Mesh& mesh, conduit_cpp::Node& node);

}  // namespace scree::io::insitu

// Scree's meshes as VTK's datasets.
#pragma once

#include <vtkUnstructuredGrid.h>

#include "scree/io/catalyst/adaptor.hpp"

namespace scree::io::insitu {

// Each of the mesh's arrays is freed once it is copied, so that there are never two whole copies.
void move_into(vtkUnstructuredGrid& dataset, Mesh mesh);

}  // namespace scree::io::insitu

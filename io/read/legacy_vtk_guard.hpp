#pragma once

#include <string>

namespace scree::io::reading {

// VTK's legacy reader believes every count, and crashes where it loses its place. This refuses a
// file whose sections do not hold what they count, and blanks the metadata, which is not needed.
void make_legacy_vtk_safe(std::string& bytes);

}  // namespace scree::io::reading

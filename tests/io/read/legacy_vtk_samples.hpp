#pragma once

#include <string>
#include <vector>

namespace scree::test {

// A cube of 2 m at the origin, or its floor, as VTK writes it: as each kind of data set, in text
// and in binary, and in both layouts of cells. The velocity U is the position, among arrays of many
// kinds.
std::vector<std::string> legacy_vtk_samples();

}  // namespace scree::test

// Parts of Scree's own VTKHDF files. It needs no MPI.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::io::reading {

// Bad input that names the file, unless it holds.
void require_whole(bool holds, const std::filesystem::path& file);

std::vector<double> read_dataset(const std::filesystem::path& file, const std::string& name);
std::vector<Vec3> read_places(const std::filesystem::path& file);
TriangleMesh read_triangles(const std::filesystem::path& file);
// Of the root. Empty if it is not there.
std::string read_text_attribute(const std::filesystem::path& file, const char* name);

}  // namespace scree::io::reading

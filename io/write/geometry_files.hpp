// Point clouds and meshes for other programs, in double precision.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::io {

struct CloudColumn {
  std::string name;
  std::function<float(std::size_t)> at;
};

// Binary PLY, with each column but a normal's as scalar_NAME, which CloudCompare looks for; or CSV
// if that is the extension. A label goes into the PLY header.
void write_cloud(const std::filesystem::path& file, std::span<const Vec3> points,
                 std::span<const CloudColumn> columns, const std::string& label);

// Binary PLY.
void write_mesh(const std::filesystem::path& file, const TriangleMesh& mesh,
                const std::string& label);

}  // namespace scree::io

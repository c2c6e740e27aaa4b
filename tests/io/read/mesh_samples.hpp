// The bytes of a mesh in each format.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::test {

template <class Number>
std::string bytes_of(Number value, std::endian order = std::endian::little) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  return order == std::endian::native ? std::string(bytes.begin(), bytes.end())
                                      : std::string(bytes.rbegin(), bytes.rend());
}

inline std::string row(Vec3 v, int digits = 17) {
  return fmt::format("{0:.{3}g} {1:.{3}g} {2:.{3}g}\n", v.x, v.y, v.z, digits);
}

inline std::string obj(const TriangleMesh& mesh, int digits = 17) {
  std::string text;
  for (const Vec3& v : mesh.vertices) text += "v " + row(v, digits);
  for (const auto& [a, b, c] : mesh.triangles)
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

inline std::string text_stl(const TriangleMesh& mesh) {
  std::string text = "solid a vertex\n";
  for (const auto& triangle : mesh.triangles) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (const int corner : triangle) text += "   vertex " + row(mesh.vertices[corner]);
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid\n";
}

inline std::string binary_stl(const TriangleMesh& mesh) {
  std::string bytes = fmt::format("{:80}", "solid, but binary") + bytes_of(mesh.triangle_count());
  for (const auto& triangle : mesh.triangles) {
    bytes += std::string(12, '\0');
    for (int k = 0; k < 9; ++k)
      bytes += bytes_of(static_cast<float>(mesh.vertices[triangle[k / 3]][k % 3]));
    bytes += std::string(2, '\0');
  }
  return bytes;
}

inline std::string ply_header(const TriangleMesh& mesh, std::string_view format,
                              std::string_view real) {
  return fmt::format(
      "ply\nformat {0} 1.0\ncomment a test\nelement vertex {2}\nproperty short quality\n"
      "property {1} x\nproperty {1} y\nproperty {1} z\nelement face {3}\n"
      "property list uchar uint vertex_indices\nproperty list uchar float texcoord\nend_header\n",
      format, real, mesh.vertex_count(), mesh.triangle_count());
}

inline std::string text_ply(const TriangleMesh& mesh) {
  std::string text = ply_header(mesh, "ascii", "float");
  for (const Vec3& v : mesh.vertices) text += "7 " + row(v);
  for (const auto& triangle : mesh.triangles)
    text += fmt::format("3 {} 1 0.5\n", fmt::join(triangle, " "));
  return text;
}

template <class Real>
std::string binary_ply(const TriangleMesh& mesh, std::endian order) {
  std::string bytes =
      ply_header(mesh, order == std::endian::big ? "binary_big_endian" : "binary_little_endian",
                 sizeof(Real) == 4 ? "float32" : "double");
  for (const Vec3& v : mesh.vertices) {
    bytes += "\n\n";
    for (int axis = 0; axis < 3; ++axis) bytes += bytes_of(static_cast<Real>(v[axis]), order);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    bytes += '\3' + bytes_of(a, order) + bytes_of(b, order) + bytes_of(c, order) + '\1' +
             bytes_of(0.5F, order);
  }
  return bytes;
}

inline std::string vtp(const TriangleMesh& mesh, std::string_view cells = "Polys") {
  std::string points, corners, offsets;
  for (const Vec3& v : mesh.vertices) points += row(v);
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    corners += fmt::format("{} ", fmt::join(mesh.triangles[t], " "));
    offsets += fmt::format("{} ", 3 * t + 3);
  }
  return fmt::format(R"(<VTKFile type="PolyData" version="0.1"><PolyData>
<Piece NumberOfPoints="{1}" NumberOf{0}="{2}"><Points>
<DataArray type="Float64" NumberOfComponents="3" format="ascii">{3}</DataArray></Points><{0}>
<DataArray type="Int32" Name="connectivity" format="ascii">{4}</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">{5}</DataArray>
</{0}></Piece></PolyData></VTKFile>)",
                     cells, mesh.vertex_count(), mesh.triangle_count(), points, corners, offsets);
}

}  // namespace scree::test

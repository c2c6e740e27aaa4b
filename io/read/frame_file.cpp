#include "scree/io/read/frame_file.hpp"

#include "scree/io/read/hdf5_values.hpp"

namespace scree::io {

using reading::read_dataset;
using reading::read_places;
using reading::require_whole;

std::vector<FramePoint> read_point_frame(const std::filesystem::path& file) {
  const std::vector<Vec3> places = read_places(file);
  const std::vector<double> masses = read_dataset(file, "VTKHDF/PointData/mass"),
                            materials = read_dataset(file, "VTKHDF/PointData/material");
  require_whole(masses.size() == places.size() && materials.size() == places.size(), file);
  std::vector<FramePoint> points(places.size());
  for (std::size_t n = 0; n < points.size(); ++n)
    points[n] = {places[n], masses[n], static_cast<int>(materials[n])};
  return points;
}

std::vector<FrameSphere> read_grain_frame(const std::filesystem::path& file) {
  const std::vector<Vec3> places = read_places(file);
  const std::vector<double> radii = read_dataset(file, "VTKHDF/PointData/radius"),
                            entries = read_dataset(file, "VTKHDF/PointData/entry");
  require_whole(radii.size() == places.size() && entries.size() == places.size(), file);
  std::vector<FrameSphere> spheres(places.size());
  for (std::size_t n = 0; n < spheres.size(); ++n)
    spheres[n] = {places[n], radii[n], static_cast<int>(entries[n])};
  return spheres;
}

std::vector<SoilColumn> read_soil_frame(const std::filesystem::path& file) {
  const std::vector<Vec3> places = read_places(file);
  const std::vector<double> changes = read_dataset(file, "VTKHDF/PointData/change");
  require_whole(changes.size() == places.size(), file);
  std::vector<SoilColumn> columns(places.size());
  for (std::size_t n = 0; n < columns.size(); ++n) columns[n] = {places[n], changes[n]};
  return columns;
}

std::vector<BlockCorner> read_block_corners(const std::filesystem::path& file) {
  const std::vector<Vec3> places = read_places(file);
  const std::vector<double> ids = read_dataset(file, "VTKHDF/PointData/id");
  require_whole(ids.size() == places.size(), file);
  std::vector<BlockCorner> corners(places.size());
  for (std::size_t n = 0; n < corners.size(); ++n)
    corners[n] = {places[n], static_cast<std::int64_t>(ids[n])};
  return corners;
}

std::vector<std::array<Vec3, 3>> read_block_frame(const std::filesystem::path& file) {
  const TriangleMesh mesh = reading::read_triangles(file);
  std::vector<std::array<Vec3, 3>> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles)
    triangles.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  return triangles;
}

}  // namespace scree::io

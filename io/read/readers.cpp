#include "scree/io/read/readers.hpp"

#include "scree/io/read/land_surface.hpp"
#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/raster.hpp"
#include "scree/solver/geometry/repair.hpp"
#include "scree/solver/geometry/winding.hpp"

namespace scree::io {
namespace {

using reading::extension_of;
using reading::load_bytes;
using reading::MeshFile;
using reading::naming_file;

// Nothing, if the extension is not that of a mesh.
std::optional<MeshFile> parse_mesh(const std::filesystem::path& file, const Warn& warn) {
  const std::string extension = extension_of(file);
  if (extension == ".obj") return reading::parse_obj(load_bytes(file), warn);
  if (extension == ".ply") return reading::parse_ply(file, reading::Faces::kKeep);
  if (extension == ".stl") return reading::parse_stl(load_bytes(file));
  if (extension == ".vtp") return reading::parse_vtp(load_bytes(file));
  return std::nullopt;
}

MeshFile parse_rock(const std::filesystem::path& file, const Warn& warn) {
  if (auto mesh = parse_mesh(file, warn)) return std::move(*mesh);
  if (reading::names_point_rows(extension_of(file))) return reading::parse_points(file);
  throw bad_input(
      "the extension names no known format; give a mesh (.obj, .ply, .stl, .vtp) or points (.xyz, "
      ".txt, .csv, .pts)");
}

TriangleMesh z_up_soup(MeshFile file, UpAxis up, const Warn& warn) {
  file.warn_if_coarse(warn);
  TriangleMesh soup = std::move(file).triangulated();
  if (up == UpAxis::kY) {
    for (Vec3& vertex : soup.vertices) vertex = {vertex.x, -vertex.z, vertex.y};
  }
  return soup;
}

// False, if the extension is not that of a mesh.
bool read_mesh(const std::filesystem::path& file, const TerrainFileOptions& options,
               const Warn& warn, TerrainData& data) {
  std::optional<MeshFile> mesh = parse_mesh(file, warn);
  if (!mesh) return false;
  if (!mesh->has_faces()) {
    throw bad_input(
        "the file has no faces; terrain must be a mesh or a raster, so triangulate a point cloud "
        "first");
  }
  data.place = data.label = reading::mesh_place(options.crs, warn);
  data.mesh = repair_terrain(z_up_soup(std::move(*mesh), options.up, warn), warn);
  return true;
}

}  // namespace

TerrainData read_terrain(const std::filesystem::path& file, const TerrainFileOptions& options,
                         const Warn& warn, const Ranks& ranks) {
  TerrainData data;
  std::optional<reading::RasterFile> raster;
  ranks.agree([&] {
    if (extension_of(file) == ".hdf") {
      naming_file(file, warn, [](const Warn& /*named*/) {});
      data = read_land_surface(file);
      return;
    }
    naming_file(file, warn, [&](const Warn& named) {
      if (read_mesh(file, options, named, data)) return;
      data.frame = raster.emplace(file).frame();
      if (options.up == UpAxis::kY)
        throw bad_input("a raster's heights are always up; remove up = \"y\"");
    });
  });
  if (raster) {
    reading::RasterUnits units;
    const std::size_t size = HeightField::bytes_for(data.frame.columns, data.frame.rows);
    data.heights = HeightField(ranks.share(size, [&](std::byte* bytes) {
      units = naming_file(file, warn, [&](const Warn& named) {
        return raster->read_into(bytes, options.crs, named);
      });
    }));
    const double unit = ranks.max(ranks.rank() == 0 ? units.place.unit : 0);
    data.place = {ranks.broadcast(units.place.crs, 0), unit};
    data.label = {ranks.broadcast(units.label, 0), unit};
    if (options.flip) data.mesh = std::exchange(data.heights, {}).triangulated();
  }
  if (options.flip) turn_over(data.mesh);
  return data;
}

Shape read_rock(const std::filesystem::path& file, UpAxis up, const Warn& warn) {
  return naming_file(file, warn, [&](const Warn& named) {
    TriangleMesh soup = z_up_soup(parse_rock(file, named), up, named);
    if (soup.vertices.empty()) throw bad_input("the file holds no points; check its format");
    return soup.triangles.empty() ? shape_of_points(soup.vertices)
                                  : repair_rock(std::move(soup), named);
  });
}

}  // namespace scree::io

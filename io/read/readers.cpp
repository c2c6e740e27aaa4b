#include "scree/io/read/readers.hpp"

#include <fmt/format.h>

#include "scree/io/read/gdal_scope.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/land_surface.hpp"
#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/mosaic.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/projection.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/repair.hpp"

namespace scree::io {
namespace {

using reading::extension_of;
using reading::load_bytes;
using reading::MeshFile;
using reading::naming_file;

bool names_mesh(const std::string& extension) {
  return extension == ".obj" || extension == ".ply" || extension == ".stl" || extension == ".vtp";
}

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

TerrainData read_mesh(const std::filesystem::path& file, const TerrainFileOptions& options,
                      const Warn& warn) {
  MeshFile mesh = *parse_mesh(file, warn);
  if (!mesh.has_faces()) {
    throw bad_input(
        "the file has no faces; terrain must be a mesh or a raster, so triangulate a point cloud "
        "first");
  }
  TerrainData data{repair_terrain(z_up_soup(std::move(mesh), options.up, warn), warn)};
  data.place = data.label = reading::mesh_place(options.crs, data.mesh.bounds(), warn);
  Intake::note(file, fmt::format("{} triangles, in {}", data.mesh.triangle_count(),
                                 reading::name_of(data.place)));
  return data;
}

enum class Hull { kAllowed, kRefused };

Shape read_shape(const std::filesystem::path& file, UpAxis up, Hull hull, const Warn& warn) {
  return naming_file(file, warn, [&](const Warn& named) {
    TriangleMesh soup = z_up_soup(parse_rock(file, named), up, named);
    if (soup.vertices.empty()) throw bad_input("the file holds no points; check its format");
    const bool has_faces = !soup.triangles.empty();
    Intake::note(file, has_faces
                           ? fmt::format("{} triangles, in metres", soup.triangle_count())
                           : fmt::format("the convex hull of {} points", soup.vertex_count()));
    if (hull == Hull::kAllowed)
      return has_faces ? repair_rock(std::move(soup), named) : shape_of_points(soup.vertices);
    if (auto solid = has_faces ? repair_solid(soup, named) : std::nullopt) return std::move(*solid);
    throw bad_input(fmt::format(
        "{}, so it has no inside, and its convex hull may hold far more; give a closed mesh",
        has_faces ? "the mesh is open" : "the file holds points and no faces"));
  });
}

}  // namespace

bool names_raster(const std::filesystem::path& file) {
  return !names_mesh(extension_of(file)) && extension_of(file) != ".hdf";
}

TerrainData read_terrain(const std::filesystem::path& file, const TerrainFileOptions& options,
                         const Warn& warn, const Communicator& ranks) {
  if (names_raster(file)) return read_tiles(std::array{TileSet{{file}, options}}, warn, ranks);
  TerrainData data;
  ranks.fail_together([&] {
    const bool is_mesh = names_mesh(extension_of(file));
    naming_file(file, warn, [&](const Warn& named) {
      if (is_mesh) data = read_mesh(file, options, named);
    });
    if (!is_mesh) data = read_land_surface(file);
  });
  if (options.flip) flip_normals(data.mesh);
  return data;
}

TerrainData read_tiles(std::span<const TileSet> sets, const Warn& warn, const Communicator& ranks) {
  std::optional<reading::Mosaic> mosaic;
  ranks.fail_together([&] { mosaic.emplace(sets, warn); });
  const reading::RasterUnits& units = mosaic->units();
  TerrainData data{
      .frame = mosaic->frame(), .place = units.place, .label = {units.label, units.place.unit}};
  const bool is_marked =
      std::ranges::count(sets, sets.front().mark, &TileSet::mark) < std::ssize(sets);
  const std::size_t size = HeightField::bytes_for(data.frame.columns, data.frame.rows),
                    marks = is_marked ? data.frame.columns * data.frame.rows : 0;
  const auto shared = ranks.share_on_node(size + marks * sizeof(TileMark), [&](std::byte* bytes) {
    mosaic->read_into(bytes, {reinterpret_cast<TileMark*>(bytes + size), marks}, warn);
  });
  data.heights = HeightField(shared);
  if (is_marked) data.marks = {shared, reinterpret_cast<const TileMark*>(shared.get() + size)};
  if (sets.front().options.flip) {
    data.mesh = std::exchange(data.heights, {}).triangulated();
    flip_normals(data.mesh);
  }
  return data;
}

std::vector<Box> outlines_of(std::span<const TileSet> sets) {
  const GdalScope gdal;
  std::vector<Box> outlines;
  std::optional<std::pair<Georeference, std::string>> first;  // with a CRS
  for (const TileSet& set : sets) {
    const reading::Mosaic mosaic({&set, 1}, {});
    const Georeference& place = mosaic.units().place;
    const PlanGrid grid = mosaic.frame().in_metres(place.unit);
    outlines.push_back(grid.bounds().grown(0.5 * max(norm(grid.next_column), norm(grid.next_row))));
    if (place.crs.empty()) continue;
    if (!first) first = {place, set.files.front().string()};
    naming_file(set.files.front(), {}, [&](const Warn& /*named*/) {
      reading::require_same_system(place, first->first, grid.corner, first->second);
    });
  }
  return outlines;
}

TriangleMesh read_solid(const std::filesystem::path& file, UpAxis up, const Warn& warn) {
  Shape shape = read_shape(file, up, Hull::kRefused, warn);
  for (Vec3& vertex : shape.surface.vertices) vertex += shape.given_centre;
  return std::move(shape.surface);
}

Shape read_rock(const std::filesystem::path& file, UpAxis up, const Warn& warn) {
  return read_shape(file, up, Hull::kAllowed, warn);
}

}  // namespace scree::io

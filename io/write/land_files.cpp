#include "scree/io/write/land_files.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "scree/io/write/draft.hpp"
#include "scree/io/write/geotiff.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"

namespace scree::io {
namespace {

using landscape::LayerMaterial;

FieldSet grid_of(const std::shared_ptr<const TriangleMesh>& mesh) {
  return {.kind = CellKind::kTriangle,
          .point_count = mesh->vertex_count(),
          .positions =
              [mesh] {
                std::vector<double> values;
                values.reserve(3 * mesh->vertices.size());
                for (const Vec3& v : mesh->vertices) values.insert(values.end(), {v.x, v.y, v.z});
                return values;
              },
          .triangles = mesh->triangles};
}

template <class T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

FieldSet skin_grid(const std::shared_ptr<const landscape::LandSurface>& skin) {
  FieldSet grid = grid_of({skin, &skin->mesh});
  for (int s = 0; s < landscape::kSolids; ++s) {
    grid.point_data.push_back({landscape::kLayerMaterialNames[s], 1, false, [skin, s] {
                                 std::vector<double> shares(skin->covers.size());
                                 for (std::size_t v = 0; v < shares.size(); ++v)
                                   shares[v] = skin->covers[v].of[s];
                                 return shares;
                               }});
  }
  return grid;
}

void write_land_surface(const std::filesystem::path& file,
                        const std::shared_ptr<const landscape::LandSurface>& skin,
                        const LandSite& site, const MpiCommunicator& ranks) {
  FieldSet grid = skin_grid(skin);
  const nlohmann::json json{{"transform", site.frame.transform}, {"columns", site.frame.columns},
                            {"rows", site.frame.rows},           {"crs", site.place.crs},
                            {"stated_crs", site.label.crs},      {"unit", site.place.unit}};
  grid.attributes = {
      {kSiteAttribute, json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
  write_vtkhdf(file, grid, ranks);
}

void write_mesh(const std::filesystem::path& file, const TriangleMesh& mesh,
                const MpiCommunicator& ranks) {
  write_vtkhdf(file, grid_of({std::shared_ptr<void>(), &mesh}), ranks);
}

void write_ply(const std::filesystem::path& file, const landscape::LandSurface& skin) {
  const TriangleMesh& mesh = skin.mesh;
  std::string bytes = fmt::format(
      "ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty double x\nproperty double "
      "y\nproperty double z\n",
      std::endian::native == std::endian::little ? "little" : "big", mesh.vertex_count());
  for (int s = 0; s < landscape::kSolids; ++s)
    bytes += fmt::format("property float {}\n", landscape::kLayerMaterialNames[s]);
  bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       mesh.triangle_count());
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    append_bytes(bytes, mesh.vertices[v]);
    for (const double share : skin.covers[v].of) append_bytes(bytes, static_cast<float>(share));
  }
  for (const std::array<int, 3>& corners : mesh.triangles)
    bytes += '\3', append_bytes(bytes, corners);
  replace_text(file, bytes);
}

void write_land_maps(const std::filesystem::path& folder, const landscape::LayerStacks& stacks,
                     const landscape::Settings& settings, std::span<const double> before,
                     const LandSite& site) {
  const landscape::ColumnGrid& grid = stacks.grid();
  const PlanGrid map = site.frame.in_metres(site.label.unit);
  const auto write = [&](const std::string& name, const MapBand& band,
                         const std::vector<double>& values) {
    std::vector<CellValue> cells;
    for (int column = 0; column < grid.size(); ++column) {
      if (!std::isnan(values[column]))
        cells.push_back({map.cell_at(grid.centre(column)), values[column]});
    }
    write_geotiff(folder / (name + ".tif"), site.frame, site.label, band, cells);
  };
  write("height", {MapKind::kMeasure, "Height of the highest ground", "m"}, stacks.heights());
  for (const LayerMaterial material :
       {LayerMaterial::kRocks, LayerMaterial::kSand, LayerMaterial::kWater}) {
    const std::string name = landscape::kLayerMaterialNames[index_of(material)];
    write(name, {MapKind::kMeasure, "Thickness of " + name, "m"}, stacks.thicknesses(material));
  }
  std::vector<double> change = stacks.solids();
  for (std::size_t column = 0; column < change.size(); ++column) change[column] -= before[column];
  write("change", {MapKind::kMeasure, "Gain in the thickness of all that is solid", "m"}, change);
  write("cover", {MapKind::kClass, "On top: 1 bedrock, 2 weak rock, 3 rocks, 4 sand", ""},
        cover_classes(stacks, settings));
}

}  // namespace scree::io

#include "scree/io/write/channels.hpp"

#include "scree/solver/driver/modules.hpp"
#include "scree/solver/geometry/mesh_fields.hpp"
#include "scree/solver/landscape/layers/layer_material.hpp"
#include "scree/solver/terrain/barriers.hpp"

namespace scree::io {
namespace {

// For each vertex, the share of the triangles around it that have this solid on top. A piece that
// is no land is all bedrock.
std::vector<double> shares_of(int solid, std::span<const TerrainPiece> pieces,
                              const std::vector<OwnedMesh>& meshes) {
  std::vector<double> shares;
  for (const auto& [mesh, owner] : meshes) {
    const std::vector<std::uint8_t>& covers = pieces[owner].ground_of;
    std::vector<int> own(mesh->vertices.size()), all(own.size());
    for (int t = 0; t < mesh->triangle_count(); ++t) {
      for (const int corner : mesh->triangles[t])
        ++all[corner], own[corner] += (covers.empty() ? 0 : covers[t]) == solid ? 1 : 0;
    }
    for (std::size_t v = 0; v < own.size(); ++v) shares.push_back(own[v] / max(1.0 * all[v], 1.0));
  }
  return shares;
}

}  // namespace

std::vector<std::string> channel_names() {
  const Scene blank;
  std::vector<std::string> names;
  for (const Channel& channel : empty_channels(blank)) names.push_back(channel.name);
  names.insert(names.end(), {kTerrainChannel, kStructuresChannel});
  return names;
}

FieldSet terrain_fields(const Scene& scene, const Communicator& ranks) {
  const std::span pieces(scene.terrain.data(), ranks.rank() == 0 ? scene.terrain.size() : 0);
  const bool has_covers = std::ranges::any_of(
      scene.terrain, [](const TerrainPiece& piece) { return !piece.ground_of.empty(); });
  std::vector<OwnedMesh> meshes(pieces.size());
  for (int i = 0; i < std::ssize(pieces); ++i) {
    const HeightField& raster = pieces[i].heights;
    meshes[i] = {raster.empty() ? borrowed(pieces[i].mesh)
                                : std::make_shared<const TriangleMesh>(raster.triangulated()),
                 i};
  }
  FieldSet set = joined_triangles(meshes);
  set.positions = each_vertex(meshes, [](int, Vec3 vertex) { return vertex; });
  set.point_data = {{"piece", 1, true, each_vertex(meshes, [](int i, Vec3) { return i; })}};
  if (!has_covers) return set;
  for (int s = 0; s < landscape::kSolids; ++s)
    set.point_data.push_back({landscape::kLayerMaterialNames[s], 1, false,
                              [=] { return shares_of(s, pieces, meshes); }});
  return set;
}

bool has_structures(const Scene& scene) {
  return !scene.stems.empty() ||
         std::ranges::any_of(scene.lines, [](const Line& line) { return line.role.height > 0; });
}

FieldSet structure_fields(const Scene& scene, const World& world, const Communicator& ranks) {
  std::vector<OwnedMesh> meshes;
  if (ranks.rank() == 0) {
    for (int n = 0; TriangleMesh & mesh : drawn_barriers(scene, world.on_host(), world.origin()))
      meshes.push_back({std::make_shared<const TriangleMesh>(std::move(mesh)), n++});
  }
  const int lines = static_cast<int>(scene.lines.size());
  FieldSet set = joined_triangles(meshes);
  set.positions = each_vertex(meshes, [](int, Vec3 vertex) { return vertex; });
  set.point_data = {
      {"kind", 1, true, each_vertex(meshes, [=](int n, Vec3) { return n < lines ? 0 : 1; })},
      {"id", 1, true, each_vertex(meshes, [=](int n, Vec3) { return n < lines ? n : n - lines; })}};
  return set;
}

}  // namespace scree::io

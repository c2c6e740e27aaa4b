#include "scree/io/write/channels.hpp"

#include "scree/io/write/record_arrays.hpp"
#include "scree/solver/dem/fracture/damaged_surface.hpp"
#include "scree/solver/landscape/layers/layer_material.hpp"

namespace scree::io {
namespace {

struct Skin {
  std::shared_ptr<const TriangleMesh> mesh;
  int owner;  // index of its block or piece
};

std::shared_ptr<const TriangleMesh> borrowed(const TriangleMesh& mesh) {
  return {std::shared_ptr<void>(), &mesh};
}

// Fetches value_at(owner, vertex) for every vertex of the skins.
template <class ValueAt>
auto each_vertex(const std::vector<Skin>& skins, const ValueAt& value_at) {
  return [skins, value_at] {
    std::vector<double> values;
    for (const auto& [mesh, owner] : skins) {
      for (const Vec3& vertex : mesh->vertices) append(values, value_at(owner, vertex));
    }
    return values;
  };
}

GridPart joined_triangles(const std::vector<Skin>& skins) {
  GridPart grid{.kind = CellKind::kTriangle};
  for (const Skin& skin : skins) {
    const int first = static_cast<int>(grid.point_count);
    for (const auto& [a, b, c] : skin.mesh->triangles) {
      grid.triangles.push_back({first + a, first + b, first + c});
    }
    grid.point_count += std::ssize(skin.mesh->vertices);
  }
  return grid;
}

// Of the triangles around each vertex. A piece that is no land is all bedrock.
std::vector<double> shares_of(int solid, std::span<const TerrainPiece> pieces,
                              const std::vector<Skin>& skins) {
  std::vector<double> shares;
  for (const auto& [mesh, owner] : skins) {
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

GridPart point_grid(const Simulation& simulation) {
  const auto fetch = [&simulation](const PointColumn& column) {
    return [&simulation, column] { return simulation.local_points(column); };
  };
  GridPart grid{.point_count = simulation.local_point_count(), .positions = fetch(kPointPosition)};
  for (const PointColumn& column : kPointData) {
    grid.point_data.push_back(
        {std::string(column.name), column.components, column.whole, fetch(column)});
  }
  return grid;
}

GridPart soil_grid(const Simulation& simulation, const Communicator& ranks) {
  const auto columns = std::make_shared<std::vector<SoilRecord>>();
  if (ranks.rank() == 0) *columns = simulation.soil();
  GridPart grid{
      .kind = CellKind::kTriangle,
      .point_count = std::ssize(*columns),
      .positions = each_of(columns, &SoilRecord::top),
      .point_data = {{"change", 1, false, each_of(columns, &SoilRecord::change)},
                     {"compaction", 1, false, each_of(columns, &SoilRecord::compaction)}}};
  std::map<std::pair<std::int64_t, std::int64_t>, int> numbers;
  for (const SoilRecord& column : *columns)
    numbers.emplace(std::pair(column.i, column.j), static_cast<int>(numbers.size()));
  for (const auto& [place, first] : numbers) {
    const auto [i, j] = place;
    const auto east = numbers.find({i + 1, j}), opposite = numbers.find({i + 1, j + 1}),
               north = numbers.find({i, j + 1});
    if (opposite == numbers.end()) continue;
    if (east != numbers.end()) grid.triangles.push_back({first, east->second, opposite->second});
    if (north != numbers.end()) grid.triangles.push_back({first, opposite->second, north->second});
  }
  return grid;
}

GridPart node_grid(const Simulation& simulation) {
  const auto nodes = std::make_shared<std::vector<NodeRecord>>(simulation.local_nodes());
  const auto fetch = [&](auto member) { return each_of(nodes, member); };
  return {.point_count = std::ssize(*nodes),
          .positions = fetch(&NodeRecord::position),
          .point_data = {{"density", 1, false, fetch(&NodeRecord::density)},
                         {"velocity", 3, false, fetch(&NodeRecord::velocity)},
                         {"pressure", 1, false, fetch(&NodeRecord::pressure)}}};
}

GridPart block_grid(const Scene& scene, const Simulation& simulation, const Communicator& ranks) {
  const auto blocks = std::make_shared<const std::vector<BlockRecord>>(simulation.blocks());
  std::vector<Skin> skins;
  std::vector<double> damage, marks;
  bool any_brittle = false;
  for (const BlockRecord& block : *blocks) {
    const BlockRelease& given = *block.release;
    any_brittle = any_brittle || given.damage.rock.takes_damage();
    if (!block.is_present() || ranks.rank() > 0) continue;
    const Shape& shape = given.shape_in(scene.shapes);
    skins.push_back({borrowed(shape.surface), block.id});
    if (given.damage.blows.empty()) {
      damage.resize(damage.size() + shape.surface.vertices.size());
      marks.resize(damage.size());
      continue;
    }
    DamagedSurface scarred = damaged_surface(shape, given.damage, simulation.time());
    damage.insert(damage.end(), scarred.damage.begin(), scarred.damage.end());
    marks.insert(marks.end(), scarred.marks.begin(), scarred.marks.end());
    skins.back().mesh = std::make_shared<const TriangleMesh>(std::move(scarred.mesh));
  }
  const auto each = [&](auto value_at) {
    return each_vertex(
        skins, [blocks, value_at](int id, Vec3 vertex) { return value_at((*blocks)[id], vertex); });
  };
  using Record = const BlockRecord&;
  GridPart grid = joined_triangles(skins);
  grid.positions = each([](Record block, Vec3 vertex) {
    return Pose{block.position, rotation_matrix(block.orientation)}.to_world(block.release->scale *
                                                                             vertex);
  });
  grid.point_data = {
      {"id", 1, true, each([](Record block, Vec3) { return block.id; })},
      {"velocity", 3, false, each([](Record block, Vec3) { return block.velocity; })},
      {"speed", 1, false, each([](Record block, Vec3) { return norm(block.velocity); })},
      {"kind", 1, true,
       each([](Record block, Vec3) { return static_cast<int>(block.release->kind); })},
      {"entry", 1, true, each([](Record block, Vec3) { return block.release->entry; })}};
  if (!any_brittle) return grid;
  grid.point_data.push_back({"damage", 1, false, [damage] { return damage; }});
  grid.point_data.push_back({"marks", 1, true, [marks] { return marks; }});
  return grid;
}

GridPart terrain_grid(const Scene& scene, const Communicator& ranks) {
  // Every rank has all the terrain, so only the first gives any.
  const std::span pieces(scene.terrain.data(), ranks.rank() == 0 ? scene.terrain.size() : 0);
  const bool has_covers = std::ranges::any_of(
      scene.terrain, [](const TerrainPiece& piece) { return !piece.ground_of.empty(); });
  std::vector<Skin> skins(pieces.size());
  for (int i = 0; i < std::ssize(pieces); ++i) {
    const HeightField& raster = pieces[i].heights;
    skins[i] = {raster.empty() ? borrowed(pieces[i].mesh)
                               : std::make_shared<const TriangleMesh>(raster.triangulated()),
                i};
  }
  GridPart grid = joined_triangles(skins);
  grid.positions = each_vertex(skins, [](int, Vec3 vertex) { return vertex; });
  grid.point_data = {{"piece", 1, true, each_vertex(skins, [](int i, Vec3) { return i; })}};
  if (!has_covers) return grid;
  for (int s = 0; s < landscape::kSolids; ++s)
    grid.point_data.push_back(
        {landscape::kLayerMaterialNames[s], 1, false, [=] { return shares_of(s, pieces, skins); }});
  return grid;
}

}  // namespace scree::io

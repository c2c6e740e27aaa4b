#include "scree/io/write/channels.hpp"

namespace scree::io {
namespace {

void append(std::vector<double>& values, double value) { values.push_back(value); }
void append(std::vector<double>& values, Vec3 v) { values.insert(values.end(), {v.x, v.y, v.z}); }

struct Surface {
  const TriangleMesh* mesh;
  int owner;  // index of its block or piece
};

// Fetches value_at(owner, vertex) for every vertex of the surfaces.
template <class ValueAt>
auto each_vertex(const std::vector<Surface>& surfaces, ValueAt value_at) {
  return [surfaces, value_at] {
    std::vector<double> values;
    for (const auto& [mesh, owner] : surfaces) {
      for (const Vec3& vertex : mesh->vertices) append(values, value_at(owner, vertex));
    }
    return values;
  };
}

GridPart joined_triangles(const std::vector<Surface>& surfaces) {
  GridPart grid{.kind = CellKind::kTriangle};
  for (const Surface& surface : surfaces) {
    const int first = static_cast<int>(grid.point_count);
    for (const auto& [a, b, c] : surface.mesh->triangles) {
      grid.triangles.push_back({first + a, first + b, first + c});
    }
    grid.point_count += std::ssize(surface.mesh->vertices);
  }
  return grid;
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

GridPart node_grid(const Simulation& simulation) {
  const auto nodes = std::make_shared<std::vector<NodeRecord>>(simulation.local_nodes());
  const auto fetch = [nodes](auto member) {
    return [nodes, member] {
      std::vector<double> values;
      for (const NodeRecord& node : *nodes) append(values, node.*member);
      return values;
    };
  };
  return {.point_count = std::ssize(*nodes),
          .positions = fetch(&NodeRecord::position),
          .point_data = {{"density", 1, false, fetch(&NodeRecord::density)},
                         {"velocity", 3, false, fetch(&NodeRecord::velocity)},
                         {"pressure", 1, false, fetch(&NodeRecord::pressure)}}};
}

GridPart block_grid(const Scene& scene, std::span<const BlockRecord> blocks) {
  std::vector<Surface> surfaces;
  for (int i = 0; i < std::ssize(blocks); ++i) {
    if (blocks[i].fate == Fate::kExited) continue;
    surfaces.push_back({&scene.shapes[scene.blocks[blocks[i].id].shape].surface, i});
  }
  GridPart grid = joined_triangles(surfaces);
  grid.positions = each_vertex(surfaces, [blocks](int i, Vec3 vertex) {
    return Pose{blocks[i].position, rotation_matrix(blocks[i].orientation)}.to_world(vertex);
  });
  const auto id = [blocks](int i, Vec3) { return blocks[i].id; };
  const auto velocity = [blocks](int i, Vec3) { return blocks[i].velocity; };
  const auto speed = [blocks](int i, Vec3) { return norm(blocks[i].velocity); };
  grid.point_data = {{"id", 1, true, each_vertex(surfaces, id)},
                     {"velocity", 3, false, each_vertex(surfaces, velocity)},
                     {"speed", 1, false, each_vertex(surfaces, speed)}};
  return grid;
}

GridPart terrain_grid(std::span<const TerrainPiece> pieces) {
  std::vector<Surface> surfaces(pieces.size());
  for (int i = 0; i < std::ssize(pieces); ++i) surfaces[i] = {&pieces[i].mesh, i};
  GridPart grid = joined_triangles(surfaces);
  grid.positions = each_vertex(surfaces, [](int, Vec3 vertex) { return vertex; });
  grid.point_data = {{"piece", 1, true, each_vertex(surfaces, [](int i, Vec3) { return i; })}};
  return grid;
}

}  // namespace scree::io

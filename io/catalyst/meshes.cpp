#include "scree/io/catalyst/meshes.hpp"

#include <algorithm>
#include <numeric>

#include "scree/io/catalyst/node_cells.hpp"
#include "scree/io/write/channels.hpp"
#include "scree/io/write/grain_channels.hpp"
#include "scree/solver/dem/spheres/assembly.hpp"

namespace scree::io::insitu {
namespace {

Mesh fetched(const GridPart& part) {
  Mesh mesh{.positions = part.positions()};
  if (part.kind != CellKind::kTriangle) {
    mesh.cell = part.kind == CellKind::kLine ? Cell::kLine : Cell::kVertex;
    mesh.corners.resize(part.point_count);
    std::iota(mesh.corners.begin(), mesh.corners.end(), 0);
  } else {
    mesh.cell = Cell::kTriangle;
    for (const auto& triangle : part.triangles) {
      mesh.corners.insert(mesh.corners.end(), triangle.begin(), triangle.end());
    }
  }
  for (const GridArray& array : part.point_data) {
    mesh.point_data.push_back({array.name, array.components, array.is_integer, array.fetch()});
  }
  return mesh;
}

Array speed_of(const std::vector<Array>& arrays) {
  const auto& velocity = std::ranges::find(arrays, "velocity", &Array::name)->values;
  Array speed{.name = "speed", .values = std::vector<double>(velocity.size() / 3)};
  for (std::size_t i = 0; i < speed.values.size(); ++i) {
    speed.values[i] = norm(Vec3{velocity[3 * i], velocity[3 * i + 1], velocity[3 * i + 2]});
  }
  return speed;
}

Mesh point_mesh(const Scene& scene, const Simulation& simulation) {
  Mesh mesh = fetched(point_grid(simulation));
  mesh.point_data.push_back(speed_of(mesh.point_data));
  const double spacing = scene.grid.cell / static_cast<double>(scene.grid.points_per_edge);
  mesh.field_data = {{.name = "spacing", .values = {spacing}}};
  return mesh;
}

Mesh grid_mesh(const Scene& scene, const Simulation& simulation, const Communicator& ranks) {
  Mesh nodes = fetched(scene.has_grains() ? average_grid(simulation) : node_grid(simulation));
  nodes.point_data.push_back(speed_of(nodes.point_data));
  Vec3 spacing = uniform(scene.grid.cell);
  if (scene.domain && scene.domain->plane_strain) spacing.y = scene.domain->box.size().y;
  if (scene.has_grains()) spacing = simulation.grains()->cell_edges();
  return cells_about(std::move(nodes), spacing, ranks);
}

}  // namespace

std::vector<std::string> channel_names() {
  return {"blocks", "points", "terrain", "grid", "soil", "grains", "contacts"};
}

Mesh channel_mesh(const std::string& channel, const Scene& scene, const Simulation& simulation,
                  const Communicator& ranks) {
  if (channel == "points") return point_mesh(scene, simulation);
  if (channel == "grid") return grid_mesh(scene, simulation, ranks);
  if (channel == "soil") return fetched(soil_grid(simulation, ranks));
  if (channel == "grains") return fetched(sphere_grid(simulation));
  if (channel == "contacts") return fetched(contact_grid(simulation));
  if (channel == "blocks") return fetched(block_grid(scene, simulation, ranks));
  return fetched(terrain_grid(scene, ranks));
}

Mesh channel_mesh(const std::string& channel, const GridPart& terrain) {
  return channel == "terrain" ? fetched(terrain) : Mesh{};
}

}  // namespace scree::io::insitu

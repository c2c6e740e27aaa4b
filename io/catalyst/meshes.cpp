#include "scree/io/catalyst/meshes.hpp"

#include <algorithm>
#include <numeric>

#include "scree/io/catalyst/node_cells.hpp"
#include "scree/io/write/channels.hpp"
#include "scree/solver/driver/modules.hpp"

namespace scree::io::insitu {
namespace {

Mesh fetched(const FieldSet& part) {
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
  for (const FieldArray& array : part.point_data) {
    mesh.point_data.push_back({array.name, array.components, array.is_integer, array.fetch()});
  }
  return mesh;
}

void add_speed(std::vector<Array>& arrays) {
  const auto found = std::ranges::find(arrays, "velocity", &Array::name);
  if (found == arrays.end()) return;
  const std::vector<double>& velocity = found->values;
  Array speed{.name = "speed", .values = std::vector<double>(velocity.size() / 3)};
  for (std::size_t i = 0; i < speed.values.size(); ++i) {
    speed.values[i] = norm(Vec3{velocity[3 * i], velocity[3 * i + 1], velocity[3 * i + 2]});
  }
  arrays.push_back(std::move(speed));
}

// Scripts colour the points and nodes of a continuum by speed, so they are given that too.
Mesh mesh_of(const FieldSet& set, const Communicator& ranks) {
  Mesh mesh = fetched(set);
  if (set.spacing || set.cell_size) add_speed(mesh.point_data);
  if (set.spacing) mesh.field_data = {{.name = "spacing", .values = {*set.spacing}}};
  if (set.cell_size) return cells_about(std::move(mesh), *set.cell_size, ranks);
  return mesh;
}

}  // namespace

Mesh channel_mesh(const std::string& channel, const Scene& scene, const Simulation& simulation,
                  const Communicator& ranks) {
  for (const std::vector<Channel>& channels : {simulation.channels(), empty_channels(scene)}) {
    const auto found = std::ranges::find(channels, channel, &Channel::name);
    if (found != channels.end()) return mesh_of(found->read(), ranks);
  }
  if (channel == kStructuresChannel)
    return fetched(structure_fields(scene, simulation.world(), ranks));
  return fetched(terrain_fields(scene, ranks));
}

Mesh channel_mesh(const std::string& channel, const FieldSet& terrain) {
  return channel == kTerrainChannel ? fetched(terrain) : Mesh{};
}

}  // namespace scree::io::insitu

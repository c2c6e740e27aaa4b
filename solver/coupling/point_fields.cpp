// What results and the public interface see of material points, their grid, and woken soil.
#include "scree/solver/coupling/point_module.hpp"
#include "scree/solver/coupling/soil_columns.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::coupling {
namespace {

FieldSet point_fields(const Scene& scene, mpm::Continuum* points) {
  const auto fetch = [points](const mpm::PointColumn& column) {
    return [points, column] { return points ? points->read(column) : std::vector<double>(); };
  };
  FieldSet set{.point_count = points ? points->local_count() : 0,
               .positions = fetch(mpm::kPointPosition),
               .spacing = scene.grid.cell / static_cast<double>(scene.grid.points_per_edge)};
  for (const mpm::PointColumn& column : mpm::kPointData) {
    set.point_data.push_back(
        {std::string(column.name), column.components, column.is_integer, fetch(column)});
    if (points == nullptr || column.quantity != mpm::PointQuantity::kVelocity) continue;
    set.point_data.back().store = [&scene, points](std::span<const double> values) {
      return points->set_velocities(values, scene.materials);
    };
  }
  for (const mpm::PointField& variable : mpm::own_variables(scene)) {
    set.point_data.push_back({variable.name, variable.rows, false, [points, variable] {
                                return points ? points->read_state(variable)
                                              : std::vector<double>();
                              }});
  }
  return set;
}

// This rank's share of the nodes that have mass.
FieldSet node_fields(const Scene& scene, mpm::Continuum* points) {
  const auto nodes = std::make_shared<std::vector<mpm::NodeRecord>>();
  if (points) *nodes = points->nodes();
  Vec3 cell = uniform(scene.grid.cell);
  if (scene.domain && scene.domain->plane_strain) cell.y = scene.domain->box.size().y;
  return {.point_count = std::ssize(*nodes),
          .positions = each_of(nodes, &mpm::NodeRecord::position),
          .point_data = {{"density", 1, false, each_of(nodes, &mpm::NodeRecord::density)},
                         {"velocity", 3, false, each_of(nodes, &mpm::NodeRecord::velocity)},
                         {"pressure", 1, false, each_of(nodes, &mpm::NodeRecord::pressure)}},
          .cell_size = cell};
}

// The top of the layers where they have woken and settled again.
FieldSet soil_fields(const soil::SoilColumns* layers) {
  const auto columns = std::make_shared<std::vector<soil::SoilRecord>>();
  if (layers) *columns = layers->records();
  FieldSet set{
      .kind = CellKind::kTriangle,
      .point_count = std::ssize(*columns),
      .positions = each_of(columns, &soil::SoilRecord::top),
      .point_data = {{"change", 1, false, each_of(columns, &soil::SoilRecord::change)},
                     {"compaction", 1, false, each_of(columns, &soil::SoilRecord::compaction)}}};
  std::map<std::pair<std::int64_t, std::int64_t>, int> numbers;
  for (const soil::SoilRecord& column : *columns)
    numbers.emplace(std::pair(column.i, column.j), static_cast<int>(numbers.size()));
  for (const auto& [place, first] : numbers) {
    const auto [i, j] = place;
    const auto east = numbers.find({i + 1, j}), opposite = numbers.find({i + 1, j + 1}),
               north = numbers.find({i, j + 1});
    if (opposite == numbers.end()) continue;
    if (east != numbers.end()) set.triangles.push_back({first, east->second, opposite->second});
    if (north != numbers.end()) set.triangles.push_back({first, opposite->second, north->second});
  }
  return set;
}

}  // namespace

std::vector<Channel> point_channels(const Scene& scene, mpm::Continuum* points,
                                    const soil::SoilColumns* layers) {
  return {{"points", Written::kInFramesAndAtEnd,
           [&scene, points] { return point_fields(scene, points); }},
          {"grid", Written::kNever, [&scene, points] { return node_fields(scene, points); }},
          {"soil", scene.mantle.empty() ? Written::kNever : Written::kInFramesAndAtEnd,
           [layers] { return soil_fields(layers); }}};
}

}  // namespace scree::coupling

#include "scree/io/write/grain_channels.hpp"

#include "scree/io/write/record_arrays.hpp"
#include "scree/solver/dem/spheres/assembly.hpp"

namespace scree::io {
namespace {

using grains::CellRecord;
using grains::ForceRecord;
using grains::SphereRecord;

grains::Picture picture_of(const Simulation& simulation) {
  return simulation.grains() ? simulation.grains()->picture() : grains::Picture{};
}

}  // namespace

GridPart sphere_grid(const Simulation& simulation) {
  const auto spheres = std::make_shared<std::vector<SphereRecord>>(picture_of(simulation).spheres);
  const auto fetch = [&](auto member) { return each_of(spheres, member); };
  return {.point_count = std::ssize(*spheres),
          .positions = fetch(&SphereRecord::position),
          .point_data = {{"id", 1, true, fetch(&SphereRecord::id)},
                         {"entry", 1, true, fetch(&SphereRecord::population)},
                         {"radius", 1, false, fetch(&SphereRecord::radius)},
                         {"velocity", 3, false, fetch(&SphereRecord::velocity)},
                         {"spin", 3, false, fetch(&SphereRecord::spin)},
                         {"pressure", 1, false, fetch(&SphereRecord::pressure)},
                         {"moisture", 1, false, fetch(&SphereRecord::moisture)},
                         {"asleep", 1, true, fetch(&SphereRecord::is_asleep)}}};
}

GridPart contact_grid(const Simulation& simulation) {
  // Each end of a line is a point.
  const auto ends = std::make_shared<std::vector<ForceRecord>>();
  for (const ForceRecord& line : picture_of(simulation).forces) {
    ends->push_back(line);
    ends->emplace_back(line).from = line.to;
  }
  const auto fetch = [&](auto member) { return each_of(ends, member); };
  return {.kind = CellKind::kLine,
          .point_count = std::ssize(*ends),
          .positions = fetch(&ForceRecord::from),
          .point_data = {{"force", 3, false, fetch(&ForceRecord::force)},
                         {"normal_force", 1, false, fetch(&ForceRecord::push)},
                         {"bridge", 1, true, fetch(&ForceRecord::is_bridge)}}};
}

GridPart average_grid(const Simulation& simulation) {
  const auto nodes = std::make_shared<std::vector<CellRecord>>();
  if (simulation.grains()) *nodes = simulation.grains()->cells();
  const auto fetch = [&](auto member) { return each_of(nodes, member); };
  return {.point_count = std::ssize(*nodes),
          .positions = fetch(&CellRecord::position),
          .point_data = {{"packing", 1, false, fetch(&CellRecord::packing)},
                         {"velocity", 3, false, fetch(&CellRecord::velocity)},
                         {"pressure", 1, false, fetch(&CellRecord::pressure)},
                         {"stress", 6, false, fetch(&CellRecord::stress)}}};
}

}  // namespace scree::io

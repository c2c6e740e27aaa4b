#include "scree/solver/dem/grains/grain_module.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/grains/assembly.hpp"

namespace scree::grains {
namespace {

// Without an assembly, the channels have their arrays and no points.
Picture picture_of(Assembly* grains) { return grains ? grains->picture() : Picture{}; }

FieldSet sphere_fields(Assembly* grains) {
  const auto spheres = std::make_shared<std::vector<SphereRecord>>(picture_of(grains).spheres);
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

FieldSet contact_fields(Assembly* grains) {
  // Each end of a line is a point.
  const auto ends = std::make_shared<std::vector<ForceRecord>>();
  for (const ForceRecord& line : picture_of(grains).forces) {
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

FieldSet average_fields(Assembly* grains) {
  const auto nodes = std::make_shared<std::vector<CellRecord>>();
  if (grains) *nodes = grains->cells();
  const auto fetch = [&](auto member) { return each_of(nodes, member); };
  return {.point_count = std::ssize(*nodes),
          .positions = fetch(&CellRecord::position),
          .point_data = {{"packing", 1, false, fetch(&CellRecord::packing)},
                         {"velocity", 3, false, fetch(&CellRecord::velocity)},
                         {"pressure", 1, false, fetch(&CellRecord::pressure)},
                         {"stress", 6, false, fetch(&CellRecord::stress)}},
          .cell_size = grains ? grains->cell_edges() : Vec3{}};
}

std::vector<Channel> channels_of(Assembly* grains) {
  constexpr Written kWritten = Written::kInFramesAndAtEnd;
  return {{"grains", kWritten, [grains] { return sphere_fields(grains); }},
          {"contacts", kWritten, [grains] { return contact_fields(grains); }},
          {"grid", kWritten, [grains] { return average_fields(grains); }}};
}

Forecast forecast_grains(const Scene& scene, const World& /*world*/, const Warn& warn) {
  // For a sphere with the buffers that list, sort and write it; and for its contacts in a bed.
  constexpr double kBytesPerSphere = 1550, kBytesForContacts = 1400;
  warn_of_soft_grains(scene, warn);
  const Scales scales(scene);
  const double contacts = has_time_to_fall(scene.run, scales.mean) ? kBytesForContacts : 0;
  // Water and shelter act across a gap, so a sphere has more neighbours.
  const double bytes =
      scales.spheres * (kBytesPerSphere + contacts) * (1 + 2 * scales.gap / scales.mean);
  return {.noun = "grain",
          .amount = text("about ", std::llround(scales.grains)),
          .count = scales.grains,
          .dt = scales.step,
          .is_divided = true,
          .advice = text("Its [[grains]] are about ", scales.grains,
                         ": enlarge their diameter, or shrink their fills."),
          .replicated = 0.2 * bytes,
          .divided = 0.8 * bytes,
          .for_checkpoint = 0.1 * bytes};
}

}  // namespace

std::vector<Channel> Assembly::channels() { return channels_of(this); }

ModuleType grain_module() {
  return {.is_needed = [](const Scene& scene) { return scene.has_grains(); },
          .check = [](const Scene& scene,
                      std::span<const BlockRelease> /*releases*/) { check_grains(scene); },
          .forecast = forecast_grains,
          .make = [](const ModuleContext& context) -> std::unique_ptr<Module> {
            return std::make_unique<Assembly>(context);
          },
          .empty_channels = [](const Scene& /*scene*/) { return channels_of(nullptr); }};
}

}  // namespace scree::grains

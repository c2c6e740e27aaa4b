// From the case's grains and wind to the scene's.
#include "scree/io/case/load_grains.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/flow_file.hpp"
#include "scree/solver/dem/grains/clumps.hpp"

namespace scree::io {
namespace {

grains::Clump clump_of(const GrainsEntry& entry, const Warn& warn) {
  if (entry.shape == GrainShape::kTetrahedron) return grains::tetrahedron();
  if (entry.shape == GrainShape::kElongated) return grains::elongated(entry.aspect);
  if (entry.shape == GrainShape::kSphere) return {};
  return grains::fitted_to(read_rock(*entry.shape_file, UpAxis::kZ, warn).surface,
                           static_cast<int>(entry.spheres));
}

erosion::FlowField read_wind(const WindEntry& entry, const Georeference& place, const Warn& warn,
                             const Scene& scene) {
  Box within = scene.domain ? scene.domain->box : terrain_bounds(scene);
  double finest = kInfinity;
  for (const grains::Population& population : scene.granular.populations)
    within.include(population.box), finest = min(finest, population.largest());
  // Grains fly, and the domain has no top.
  within = within.grown(0.5 * norm(within.size()));
  const FlowEntry& flow = entry.flow;
  erosion::FlowField field =
      read_flow(*flow.file, {flow.array, entry.up, flow.offset, within, finest, place}, warn);
  if (field.empty())
    throw bad_input("the field lies nowhere near the grains. Check `up` and `offset`");
  return field;
}

}  // namespace

std::vector<grains::Sieve> grading_of(const GrainsEntry& entry) {
  if (entry.diameter)
    return {{*entry.diameter * (1 - entry.spread), 0}, {*entry.diameter * (1 + entry.spread), 1}};
  std::vector<grains::Sieve> sieves;
  for (const std::vector<double>& row : entry.grading.values) {
    // Sieves that nothing or everything passes say nothing of the sizes.
    if (row[1] == 0) sieves.clear();
    if (sieves.empty() || sieves.back().passing < 1) sieves.push_back({row[0], row[1]});
  }
  return sieves;
}

void add_grains(const Case& input, const Georeference& place, const Warn& warn, Scene& scene) {
  grains::Granular& all = scene.granular;
  for (const GrainsEntry& entry : input.grains) {
    const std::string key = fmt::format("grains.{}", all.populations.size());
    grains::Population& population = all.populations.emplace_back(entry.population);
    population.grading = grading_of(entry);
    population.clump = placed(input, key + ".shape_file", [&] { return clump_of(entry, warn); });
    if (!entry.file) continue;
    population.mesh =
        placed(input, key + ".file", [&] { return read_solid(*entry.file, entry.up, warn); });
    population.box = population.mesh.bounds();
  }
  all.settings = input.granular.value_or(grains::Settings{});
  if (!input.wind || !input.has_grains()) return;
  all.wind = input.wind->wind;
  if (input.wind->flow.file)
    all.wind->field =
        placed(input, "wind.file", [&] { return read_wind(*input.wind, place, warn, scene); });
}

}  // namespace scree::io

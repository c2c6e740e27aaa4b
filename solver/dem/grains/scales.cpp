#include "scree/solver/dem/grains/scales.hpp"

#include "scree/physics/contact/liquid_bridge.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/grains/grading.hpp"

namespace scree::grains {
namespace {

// The shortest contact lasts so many steps by default. With fewer than the second number, a damped
// heap is unstable.
constexpr double kStepsInContact = 15, kFewestSteps = 10;

bool is_planar(const Scene& scene) { return scene.domain && scene.domain->plane_strain; }

// The duration of a contact between the smallest grain and a wall. A clump that is struck off its
// centre has less effective mass, and rebounds sooner.
double contact_time(const Population& population) {
  const Clump& clump = population.clump;
  const double least_inertia = min(clump.inertia.x, min(clump.inertia.y, clump.inertia.z));
  double max_inverse_inertia = 0;
  for (const Pebble& pebble : clump.pebbles) {
    const double arm = norm(pebble.centre);
    max_inverse_inertia =
        max(max_inverse_inertia,
            pebble.radius * (1 + square(arm) / max(least_inertia, square(arm) / 3)));
  }
  return kPi * population.smallest() *
         sqrt(kPi * population.density / (12 * population.young * max_inverse_inertia));
}

// A light block vibrates on the springs of all the grains that can touch one of its sides.
double contact_time(const BlockRelease& block, const Scene& scene, const Population& population) {
  const Shape& shape = block.shape_in(scene.shapes);
  const double mass = block.density * shape.volume * pow(block.scale, 3);
  const double touching =
      max(square(2 * block.scale * shape.outer_radius / population.smallest()), 1.0);
  return kPi * sqrt(mass / (touching * population.young * population.smallest()));
}

// Estimates how many grains the population will have.
double count_in(const Population& population, const Scene& scene) {
  const Grading grading(population.grading);
  const Box room = room_of(population, scene.domain);
  if (room.empty()) return 0;
  const Vec3 size = room.size();
  const double pitch = population.placing == Placing::kPacked
                           ? grading.mean_diameter() / 1.02
                           : 2 * population.clump.reach * population.largest();
  const double held = size.x * size.z * (is_planar(scene) ? pitch : size.y) / pow(pitch, 3);
  const double wanted = population.count ? static_cast<double>(*population.count) : kInfinity;
  return ceil(population.placing == Placing::kPoured ? wanted : min(held, wanted));
}

void check_room(const Scene& scene, const Population& population, const std::string& key) {
  const Box room = room_of(population, scene.domain);
  if (room.empty()) throw bad_input(key + " lies outside domain.box. Move it");
  const double width = 2 * population.clump.reach * population.largest();
  for (int axis = 0; axis < 3; ++axis) {
    if ((axis == 1 && is_planar(scene)) || width <= room.size()[axis] * (1 + 1e-9)) continue;
    throw bad_input(text(key, ": its largest grains are ", width, " m across, too large for its ",
                         room.size()[axis], " m along ", "xyz"[axis],
                         ". Make them smaller, or the fill larger"));
  }
}

}  // namespace

Box room_of(const Population& population, const std::optional<Domain>& domain) {
  if (!domain) return population.box;
  Box bounds = domain->box;
  bounds.high.z = kInfinity;
  return intersection(population.box, bounds);
}

Scales::Scales(const Scene& scene) {
  const Granular& all = scene.granular;
  double wettest = 0, contact = kInfinity;
  for (const Population& population : all.populations) {
    const double count = counts.emplace_back(max(count_in(population, scene), 1.0));
    grains += count;
    spheres += count * static_cast<double>(population.clump.pebbles.size());
    mean += count * Grading(population.grading).mean_diameter();
    for (const Pebble& pebble : population.clump.pebbles) {
      finest = min(finest, 2 * pebble.radius * population.smallest());
      coarsest = max(coarsest, 2 * pebble.radius * population.largest());
    }
    widest = max(widest, 2 * population.clump.reach * population.largest());
    max_pebbles = max(max_pebbles, static_cast<int>(population.clump.pebbles.size()));
    box.include(room_of(population, scene.domain));
    wettest = max(wettest, population.moisture);
    contact = min(contact, contact_time(population));
    for (const BlockRelease& block : scene.blocks) {
      if (!block.is_fixed) contact = min(contact, contact_time(block, scene, population));
    }
  }
  mean /= grains;
  stable = contact / kFewestSteps;
  step = all.settings.step.value_or(contact / kStepsInContact);
  const LiquidBridge bridge{0, radians(all.settings.contact_angle)};
  for (const Population& population : all.populations) {
    const double water =
        wettest * population.density / kWaterDensity * kPi / 6 * pow(population.largest(), 3);
    const double bridges = kBridgesOfASphere * static_cast<double>(population.clump.pebbles.size());
    gap = max(gap, bridge.rupture_distance(2 * water / bridges));
  }
  if (all.wind && all.wind->shelter > 0) gap = max(gap, mean);
}

void check_grains(const Scene& scene) {
  const std::vector<Population>& populations = scene.granular.populations;
  for (std::size_t n = 0; n < populations.size(); ++n) {
    check_room(scene, populations[n], text("grains.", n));
    if (is_planar(scene) && populations[n].velocity.y != 0)
      throw bad_input(
          text("grains.", n, ".velocity: with domain.plane_strain, its y component must be 0"));
  }
  const Scales scales(scene);
  if (scales.step > scales.stable) {
    throw bad_input(text("granular.step = ", scales.step,
                         " s is unstable: with these grains the limit is ", scales.stable,
                         " s. Shorten it, or leave it out"));
  }
  constexpr double kMostIds = 2e9;
  if (scales.grains * scales.max_pebbles > kMostIds) {
    const auto most = std::ranges::max_element(scales.counts) - scales.counts.begin();
    throw bad_input(text("grains.", most, " has about ", scales.counts[most],
                         " grains, too many for any memory: a run holds ", kMostIds,
                         " spheres at most. Make them larger, or the fill smaller"));
  }
  // In a shorter period, a grain could meet two images of another.
  const double shortest = 2.5 * (scales.widest + scales.gap);
  for (int axis = 0; scene.domain && axis < 2; ++axis) {
    if (!scene.domain->repeats(axis) || scene.domain->box.size()[axis] >= shortest) continue;
    throw bad_input(text("domain.box repeats after ", scene.domain->box.size()[axis], " m along ",
                         "xy"[axis], ", but these grains need ", shortest, " m. Lengthen it"));
  }
}

void warn_of_soft_grains(const Scene& scene, const Warn& warn) {
  constexpr double kDeepest = 0.03;  // of a diameter
  const std::vector<Population>& populations = scene.granular.populations;
  for (std::size_t n = 0; n < populations.size(); ++n) {
    // Estimate the pressure under a bed as tall as the box, and under the lid.
    const Population& population = populations[n];
    const double pressure = population.pressure + 0.6 * population.density *
                                                      norm(scene.run.gravity) *
                                                      population.box.size().z;
    if (const double overlap = pressure / population.young; overlap > kDeepest)
      warn(text("grains.", n, ".young is so low that the grains may overlap by ", 100 * overlap,
                " % under their own weight. Raise it"));
  }
}

}  // namespace scree::grains

#include "scree/solver/dem/spheres/scales.hpp"

#include "scree/physics/contact/bridge.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/spheres/grading.hpp"

namespace scree::grains {
namespace {

// In the shortest contact. A damped heap is unstable with fewer than the second.
constexpr double kStepsInContact = 15, kFewestSteps = 10;

bool is_planar(const Scene& scene) { return scene.domain && scene.domain->plane_strain; }

// Of the smallest grain against a wall. A clump that is struck off its centre gives way sooner.
double contact_time(const Lot& lot) {
  const Clump& clump = lot.clump;
  const double least_inertia = min(clump.inertia.x, min(clump.inertia.y, clump.inertia.z));
  double nimblest = 0;
  for (const Lobe& lobe : clump.lobes) {
    const double arm = norm(lobe.centre);
    nimblest = max(nimblest, lobe.radius * (1 + square(arm) / max(least_inertia, square(arm) / 3)));
  }
  return kPi * lot.smallest() * sqrt(kPi * lot.density / (12 * lot.young * nimblest));
}

// A light block rings on all the grains that can touch one of its sides.
double contact_time(const BlockRelease& block, const Scene& scene, const Lot& lot) {
  const Shape& shape = block.shape_in(scene.shapes);
  const double mass = block.density * shape.volume * pow(block.scale, 3);
  const double touching = max(square(2 * block.scale * shape.outer_radius / lot.smallest()), 1.0);
  return kPi * sqrt(mass / (touching * lot.young * lot.smallest()));
}

double count_in(const Lot& lot, const Scene& scene) {
  const Grading grading(lot.grading);
  const Box room = room_of(lot, scene.domain);
  if (room.empty()) return 0;
  const Vec3 size = room.size();
  const double pitch = lot.placing == Placing::kPacked ? grading.mean_diameter() / 1.02
                                                       : 2 * lot.clump.reach * lot.largest();
  const double held = size.x * size.z * (is_planar(scene) ? pitch : size.y) / pow(pitch, 3);
  const double wanted = lot.count ? static_cast<double>(*lot.count) : kInfinity;
  return ceil(lot.placing == Placing::kPoured ? wanted : min(held, wanted));
}

void check_room(const Scene& scene, const Lot& lot, const std::string& key) {
  const Box room = room_of(lot, scene.domain);
  if (room.empty()) throw bad_input(key + " lies outside domain.box. Move it");
  const double width = 2 * lot.clump.reach * lot.largest();
  for (int axis = 0; axis < 3; ++axis) {
    if ((axis == 1 && is_planar(scene)) || width <= room.size()[axis] * (1 + 1e-9)) continue;
    throw bad_input(text(key, ": its largest grains are ", width, " m across, too large for its ",
                         room.size()[axis], " m along ", "xyz"[axis],
                         ". Make them smaller, or the fill larger"));
  }
}

}  // namespace

Box room_of(const Lot& lot, const std::optional<Domain>& domain) {
  if (!domain) return lot.box;
  Box bounds = domain->box;
  bounds.high.z = kInfinity;
  return intersection(lot.box, bounds);
}

Scales::Scales(const Scene& scene) {
  const Granular& all = scene.granular;
  double wettest = 0, contact = kInfinity;
  for (const Lot& lot : all.lots) {
    const double count = counts.emplace_back(max(count_in(lot, scene), 1.0));
    grains += count;
    spheres += count * static_cast<double>(lot.clump.lobes.size());
    mean += count * Grading(lot.grading).mean_diameter();
    for (const Lobe& lobe : lot.clump.lobes) {
      finest = min(finest, 2 * lobe.radius * lot.smallest());
      coarsest = max(coarsest, 2 * lobe.radius * lot.largest());
    }
    widest = max(widest, 2 * lot.clump.reach * lot.largest());
    most_lobes = max(most_lobes, static_cast<int>(lot.clump.lobes.size()));
    box.include(room_of(lot, scene.domain));
    wettest = max(wettest, lot.moisture);
    contact = min(contact, contact_time(lot));
    for (const BlockRelease& block : scene.blocks) {
      if (!block.is_fixed) contact = min(contact, contact_time(block, scene, lot));
    }
  }
  mean /= grains;
  stable = contact / kFewestSteps;
  step = all.settings.step.value_or(contact / kStepsInContact);
  const Wetting wetting{0, radians(all.settings.contact_angle)};
  for (const Lot& lot : all.lots) {
    const double water = wettest * lot.density / kWaterDensity * kPi / 6 * pow(lot.largest(), 3);
    const double bridges = kBridgesOfASphere * static_cast<double>(lot.clump.lobes.size());
    gap = max(gap, wetting.rupture(2 * water / bridges));
  }
  if (all.wind && all.wind->shelter > 0) gap = max(gap, mean);
}

void check_grains(const Scene& scene) {
  const std::vector<Lot>& lots = scene.granular.lots;
  for (std::size_t n = 0; n < lots.size(); ++n) {
    check_room(scene, lots[n], text("grains.", n));
    if (is_planar(scene) && lots[n].velocity.y != 0)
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
  if (scales.grains * scales.most_lobes > kMostIds) {
    const auto most = std::ranges::max_element(scales.counts) - scales.counts.begin();
    throw bad_input(text("grains.", most, " has about ", scales.counts[most],
                         " grains, too many for any memory: a run holds ", kMostIds,
                         " spheres at most. Make them larger, or the fill smaller"));
  }
  // Or a grain could meet another twice.
  const double shortest = 2.5 * (scales.widest + scales.gap);
  for (int axis = 0; scene.domain && axis < 2; ++axis) {
    if (!scene.domain->repeats(axis) || scene.domain->box.size()[axis] >= shortest) continue;
    throw bad_input(text("domain.box repeats after ", scene.domain->box.size()[axis], " m along ",
                         "xy"[axis], ", but these grains need ", shortest, " m. Lengthen it"));
  }
}

void warn_of_soft_grains(const Scene& scene, const Warn& warn) {
  constexpr double kDeepest = 0.03;  // of a diameter
  const std::vector<Lot>& lots = scene.granular.lots;
  for (std::size_t n = 0; n < lots.size(); ++n) {
    // A stack of spheres as tall as the box, or the lid.
    const Lot& lot = lots[n];
    const double pressure =
        lot.pressure + 0.6 * lot.density * norm(scene.run.gravity) * lot.box.size().z;
    if (const double overlap = pressure / lot.young; overlap > kDeepest)
      warn(text("grains.", n, ".young is so low that the grains may overlap by ", 100 * overlap,
                " % under their own weight. Raise it"));
  }
}

}  // namespace scree::grains

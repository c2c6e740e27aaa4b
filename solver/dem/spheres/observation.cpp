#include "scree/solver/dem/spheres/observation.hpp"

#include <algorithm>
#include <tuple>

namespace scree::grains {

Observation::Observation(const StoreView& on_host, std::vector<ContactSample> all_contacts,
                         Vec3 world_origin)
    : store(on_host), contacts(std::move(all_contacts)), origin(world_origin) {
  for (int n = 0; n < store.grain_count; ++n) {
    if (!store.grains[n].is_gone()) present.push_back(n);
  }
  std::ranges::sort(present, {}, [&](int n) { return store.grains[n].id; });
  std::ranges::sort(contacts, {}, [&](const ContactSample& contact) {
    return std::tuple(store.spheres[contact.first].id,
                      contact.second < 0 ? contact.second : store.spheres[contact.second].id,
                      contact.normal.x, contact.normal.y, contact.normal.z);
  });
}

Picture Observation::picture() const {
  const Parameters& params = store.params;
  Picture picture;
  // Of each own sphere's contacts, about its centre.
  std::vector<Mat3> moments(store.own_count);
  std::vector<Vec3> forces(store.own_count);
  const auto add_force = [&](int sphere, Vec3 inward, Vec3 force) {
    if (sphere < 0 || sphere >= store.own_count) return;
    moments[sphere] = moments[sphere] + outer(inward, force);
    forces[sphere] += force;
  };
  for (const ContactSample& contact : contacts) {
    add_force(contact.first, contact.arm * contact.normal, contact.force);
    add_force(contact.second, -contact.other_arm * contact.normal, -contact.force);
    if (!counts(contact)) continue;
    const Vec3 from = origin + store.spheres[contact.first].position;
    picture.forces.push_back({from, from - (contact.arm + contact.other_arm) * contact.normal,
                              contact.force, dot(contact.force, contact.normal),
                              contact.is_bridged ? 1.0 : 0.0});
  }
  for (const int n : present) {
    const Sphere& grain = store.grains[n];
    const int first = store.first_sphere(n), end = first + params.species_of(grain).pebbles;
    Mat3 moment;
    for (int k = first; k < end; ++k)
      moment = moment + moments[k] + outer(grain.position - store.spheres[k].position, forces[k]);
    picture.grains.push_back({origin + grain.position, grain.velocity, grain.volume(), grain.mass,
                              0.5 * plus_transpose(moment)});
    for (const Sphere& sphere : std::span(store.spheres + first, store.spheres + end)) {
      picture.spheres.push_back({origin + sphere.position, sphere.velocity, sphere.spin,
                                 sphere.radius, 1.0 * params.number(grain), 1.0 * grain.population,
                                 kWaterDensity * grain.water / grain.mass,
                                 trace(moment) / (3 * grain.volume()),
                                 grain.is_awake() ? 0.0 : 1.0});
    }
  }
  return picture;
}

Totals Observation::totals(Vec3 gravity) const {
  Totals totals;
  for (const int n : present) {
    const Sphere& grain = store.grains[n];
    const Species& species = store.params.species_of(grain);
    if (!species.is_free()) continue;
    const Mat3 rotation = rotation_matrix(store.extras[n].orientation);
    const Vec3 momentum = grain.mass * grain.velocity;
    const Vec3 own = grain.mass * square(2 * grain.radius) *
                     (rotation * each_product(species.inertia, grain.spin * rotation));
    totals += {grain.mass,
               0.5 * (dot(momentum, grain.velocity) + dot(own, grain.spin)),
               -grain.mass * dot(gravity, grain.position),
               0,
               momentum,
               cross(grain.position, momentum) + own};
  }
  for (const ContactSample& contact : contacts)
    totals.elastic += counts(contact) ? contact.energy : 0;
  return totals;
}

Vec3 Observation::force_in(const Box& box) const {
  Vec3 force;
  for (const ContactSample& contact : contacts) {
    const Sphere& sphere = store.spheres[contact.first];
    // So a box may end at a wall.
    const Box about = box.grown(1e-6 * sphere.radius);
    if (contact.second == kFixedWall &&
        about.contains(origin + sphere.position - contact.arm * contact.normal))
      force -= contact.force;
  }
  return force;
}

}  // namespace scree::grains

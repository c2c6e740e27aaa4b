#include "scree/solver/dem/spheres/readings.hpp"

#include <algorithm>
#include <tuple>

namespace scree::grains {

Reading::Reading(const StoreView& on_host, std::vector<Touching> all_touches, Vec3 world_origin)
    : store(on_host), touches(std::move(all_touches)), origin(world_origin) {
  for (int n = 0; n < store.grain_count; ++n) {
    if (!store.grains[n].is_gone()) present.push_back(n);
  }
  std::ranges::sort(present, {}, [&](int n) { return store.grains[n].id; });
  std::ranges::sort(touches, {}, [&](const Touching& touch) {
    return std::tuple(store.spheres[touch.first].id,
                      touch.second < 0 ? touch.second : store.spheres[touch.second].id,
                      touch.normal.x, touch.normal.y, touch.normal.z);
  });
}

Picture Reading::picture() const {
  const Rules& rules = store.rules;
  Picture picture;
  // Of each own sphere's contacts, about its centre.
  std::vector<Mat3> moments(store.own_count);
  std::vector<Vec3> forces(store.own_count);
  const auto book = [&](int sphere, Vec3 inward, Vec3 force) {
    if (sphere < 0 || sphere >= store.own_count) return;
    moments[sphere] = moments[sphere] + outer(inward, force);
    forces[sphere] += force;
  };
  for (const Touching& touch : touches) {
    book(touch.first, touch.arm * touch.normal, touch.force);
    book(touch.second, -touch.other_arm * touch.normal, -touch.force);
    if (!counts(touch)) continue;
    const Vec3 from = origin + store.spheres[touch.first].position;
    picture.forces.push_back({from, from - (touch.arm + touch.other_arm) * touch.normal,
                              touch.force, dot(touch.force, touch.normal),
                              touch.is_bridged ? 1.0 : 0.0});
  }
  for (const int n : present) {
    const Ball& grain = store.grains[n];
    const int first = store.first_sphere(n), end = first + rules.kind(grain).lobes;
    Mat3 moment;
    for (int k = first; k < end; ++k)
      moment = moment + moments[k] + outer(grain.position - store.spheres[k].position, forces[k]);
    picture.grains.push_back({origin + grain.position, grain.velocity, grain.volume(), grain.mass,
                              0.5 * plus_transpose(moment)});
    for (const Ball& sphere : std::span(store.spheres + first, store.spheres + end)) {
      picture.spheres.push_back(
          {origin + sphere.position, sphere.velocity, sphere.spin, sphere.radius,
           1.0 * rules.number(grain), 1.0 * grain.lot, kWaterDensity * grain.water / grain.mass,
           trace(moment) / (3 * grain.volume()), grain.is_awake() ? 0.0 : 1.0});
    }
  }
  return picture;
}

Totals Reading::totals(Vec3 gravity) const {
  Totals totals;
  for (const int n : present) {
    const Ball& grain = store.grains[n];
    const Kind& kind = store.rules.kind(grain);
    if (!kind.is_free()) continue;
    const Mat3 rotation = rotation_matrix(store.stances[n].orientation);
    const Vec3 momentum = grain.mass * grain.velocity;
    const Vec3 own = grain.mass * square(2 * grain.radius) *
                     (rotation * each_product(kind.inertia, grain.spin * rotation));
    totals += {grain.mass,
               0.5 * (dot(momentum, grain.velocity) + dot(own, grain.spin)),
               -grain.mass * dot(gravity, grain.position),
               0,
               momentum,
               cross(grain.position, momentum) + own};
  }
  for (const Touching& touch : touches) totals.elastic += counts(touch) ? touch.energy : 0;
  return totals;
}

Vec3 Reading::force_in(const Box& box) const {
  Vec3 force;
  for (const Touching& touch : touches) {
    const Ball& sphere = store.spheres[touch.first];
    // So a box may end at a wall.
    const Box about = box.grown(1e-6 * sphere.radius);
    if (touch.second == kFixedWall &&
        about.contains(origin + sphere.position - touch.arm * touch.normal))
      force -= touch.force;
  }
  return force;
}

}  // namespace scree::grains

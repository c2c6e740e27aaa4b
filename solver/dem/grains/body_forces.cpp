#include "scree/solver/dem/grains/body_forces.hpp"

namespace scree::grains {

BodyForces::BodyForces(const Scene& scene, Vec3 origin) : settings_(scene.granular.settings) {
  full_.gravity = scene.run.gravity;
  if (!scene.granular.wind) return;
  const Wind& wind = *scene.granular.wind;
  const erosion::FlowField& field = wind.field;
  ramp_ = wind.ramp;
  velocities_ = copy_to_device("scree::grains::wind", field.velocities);
  full_.air = {wind.density, wind.viscosity};
  full_.shelter = wind.shelter;
  full_.wind = {wind.velocity,
                field.box.shifted(-origin),
                {field.nodes[0], field.nodes[1], field.nodes[2]},
                velocities_.data()};
}

Vec3 BodyForces::shaking(double time) const {
  const double rate = 2 * kPi * settings_.frequency;
  return square(rate) * std::sin(rate * time) * settings_.shake;
}

BodyForceView BodyForces::at(double time) const {
  BodyForceView now = full_;
  now.gravity += shaking(time);
  now.strength = time < ramp_ ? time / ramp_ : 1;
  return now;
}

}  // namespace scree::grains

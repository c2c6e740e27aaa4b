#include "scree/solver/dem/spheres/weather.hpp"

namespace scree::grains {

Weather::Weather(const Scene& scene, Vec3 origin) : settings_(scene.granular.settings) {
  full_.gravity = scene.run.gravity;
  if (!scene.granular.wind) return;
  const Wind& wind = *scene.granular.wind;
  const erosion::FlowField& field = wind.field;
  ramp_ = wind.ramp;
  velocities_ = array_of("scree::grains::wind", field.velocities);
  full_.air = {wind.density, wind.viscosity};
  full_.shelter = wind.shelter;
  full_.wind = {wind.velocity,
                field.box.shifted(-origin),
                {field.nodes[0], field.nodes[1], field.nodes[2]},
                velocities_.data()};
}

Vec3 Weather::jolt(double time) const {
  const double rate = 2 * kPi * settings_.frequency;
  return square(rate) * std::sin(rate * time) * settings_.shake;
}

Climate Weather::at(double time) const {
  Climate now = full_;
  now.gravity += jolt(time);
  now.strength = time < ramp_ ? time / ramp_ : 1;
  return now;
}

}  // namespace scree::grains

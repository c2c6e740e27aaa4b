// The forces that act on a grain without contact: gravity, shaking and the drag of the wind.
#pragma once

#include "scree/physics/air.hpp"
#include "scree/solver/dem/grains/parameters.hpp"

namespace scree::grains {

// The body forces at one time, as kernels see them.
struct BodyForceView {
  Vec3 gravity;  // m/s2, as felt in the frame that shakes
  Air air;
  erosion::FlowView wind;
  double strength;  // the share of its full speed that the wind has reached
  double shelter;

  SCREE_INLINE bool has_air() const { return air.density > 0; }
  SCREE_INLINE Vec3 force_on(const Sphere& grain, const GrainExtras& extras) const {
    const Vec3 weight = grain.mass * gravity;
    if (!has_air() || extras.exposure == 0) return weight;
    return weight + extras.exposure *
                        air.drag(strength * wind.at(grain.position) - grain.velocity, grain.radius);
  }
};

class BodyForces {
 public:
  BodyForces(const Scene& scene, Vec3 origin) : settings_(scene.granular.settings) {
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

  BodyForceView at(double time) const {
    BodyForceView now = full_;
    now.gravity += shaking(time);
    now.strength = time < ramp_ ? time / ramp_ : 1;
    return now;
  }
  // The acceleration that shaking adds to gravity, in m/s2.
  Vec3 shaking(double time) const {
    const double rate = 2 * kPi * settings_.frequency;
    return square(rate) * std::sin(rate * time) * settings_.shake;
  }
  bool is_steady(double time) const { return settings_.shake == Vec3{} && time >= ramp_; }

 private:
  Settings settings_;
  double ramp_ = 0;
  Array<float> velocities_;
  BodyForceView full_{};
};

}  // namespace scree::grains

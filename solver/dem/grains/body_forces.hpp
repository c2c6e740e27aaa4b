// The forces that act on a grain without contact: gravity, shaking, and the drag of the wind and
// of a continuum.
#pragma once

#include "scree/physics/air.hpp"
#include "scree/solver/dem/bodies/ground_motion.hpp"
#include "scree/solver/dem/grains/parameters.hpp"

namespace scree::grains {

// The body forces at one time, as kernels see them.
struct BodyForceView {
  Vec3 gravity;  // m/s2, as felt in the frame that shakes
  Air air;
  erosion::FlowView wind;
  double strength;  // the share of its full speed that the wind has reached
  double shelter;
  bool has_flow;

  SCREE_INLINE bool has_air() const { return air.density > 0; }
  SCREE_INLINE Vec3 force_on(const Sphere& grain, const GrainExtras& extras) const {
    const Vec3 weight = grain.mass * gravity + (has_flow ? extras.flow_force : Vec3{});
    if (!has_air() || extras.exposure == 0) return weight;
    return weight + extras.exposure *
                        air.drag(strength * wind.at(grain.position) - grain.velocity, grain.radius);
  }
};

class BodyForces {
 public:
  BodyForces(const Scene& scene, Vec3 origin) : ground_(scene) {
    full_.gravity = scene.run.gravity;
    full_.has_flow = scene.has_points();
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

  // Over the step that starts at this time.
  BodyForceView at(double time, double dt) const {
    BodyForceView now = full_;
    now.gravity = ground_.apparent(full_.gravity, time, dt);
    now.strength = time < ramp_ ? time / ramp_ : 1;
    return now;
  }
  bool is_steady(double time) const {
    return !full_.has_flow && !ground_.lasts_beyond(time) && time >= ramp_;
  }

 private:
  dem::GroundMotion ground_;
  double ramp_ = 0;
  Array<float> velocities_;
  BodyForceView full_{};
};

}  // namespace scree::grains

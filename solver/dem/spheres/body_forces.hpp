// What acts on a grain without touching it: gravity, shaking and the wind.
#pragma once

#include "scree/physics/air.hpp"
#include "scree/solver/dem/spheres/parameters.hpp"

namespace scree::grains {

// At one time.
struct BodyForceView {
  Vec3 gravity;  // as it is felt in a frame that shakes
  Air air;
  erosion::FlowView wind;
  double strength;  // of the wind, over its full one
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
  BodyForces(const Scene& scene, Vec3 origin);

  BodyForceView at(double time) const;
  // What the shaking adds to gravity.
  Vec3 shaking(double time) const;
  bool is_steady(double time) const { return settings_.shake == Vec3{} && time >= ramp_; }

 private:
  Settings settings_;
  double ramp_ = 0;
  Array<float> velocities_;
  BodyForceView full_{};
};

}  // namespace scree::grains

// What acts on a grain without touching it: gravity, shaking and the wind.
#pragma once

#include "scree/physics/air.hpp"
#include "scree/solver/dem/spheres/rules.hpp"

namespace scree::grains {

// At one time.
struct Climate {
  Vec3 gravity;  // as it is felt in a frame that shakes
  Air air;
  erosion::FlowView wind;
  double strength;  // of the wind, over its full one
  double shelter;

  SCREE_INLINE bool has_air() const { return air.density > 0; }
  SCREE_INLINE Vec3 force_on(const Ball& grain, const Stance& stance) const {
    const Vec3 weight = grain.mass * gravity;
    if (!has_air() || stance.exposure == 0) return weight;
    return weight + stance.exposure *
                        air.drag(strength * wind.at(grain.position) - grain.velocity, grain.radius);
  }
};

class Weather {
 public:
  Weather(const Scene& scene, Vec3 origin);

  Climate at(double time) const;
  // What the shaking adds to gravity.
  Vec3 jolt(double time) const;
  bool is_steady(double time) const { return settings_.shake == Vec3{} && time >= ramp_; }

 private:
  Settings settings_;
  double ramp_ = 0;
  Array<float> velocities_;
  Climate full_{};
};

}  // namespace scree::grains

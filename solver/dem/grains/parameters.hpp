// The constant parameters of the grains, as kernels see them.
#pragma once

#include "scree/physics/contact/liquid_bridge.hpp"
#include "scree/physics/contact/spring_dashpot.hpp"
#include "scree/solver/core/device.hpp"
#include "scree/solver/dem/grains/cell_grid.hpp"
#include "scree/solver/dem/grains/grain.hpp"
#include "scree/solver/dem/grains/scales.hpp"

namespace scree::grains {

// The material and the shape of one population.
struct Species {
  double young, damping_ratio;
  FrictionCoefficients coefficients;
  int first_pebble, pebbles;
  Vec3 inertia;  // this and the reach are for unit diameter, as in Clump
  double reach;
  MotionType motion;
  bool is_driven;  // it moves, but not under its own loads

  SCREE_INLINE bool is_free() const { return motion == MotionType::kFree; }
};

struct Parameters {
  const Species* species;
  const Pebble* pebbles;
  int max_pebbles;
  Periodicity period;
  bool is_planar, is_wet, rolls;
  bool has_threads;
  LiquidBridge bridge;
  double gap;          // m, over which water or shelter acts
  double verlet_skin;  // m, the Verlet skin: how much further the lists look
  FixedPoint force, torque, mass, water;

  SCREE_INLINE const Species& species_of(const Sphere& sphere) const {
    return species[sphere.population];
  }
  SCREE_INLINE bool has_clumps() const { return max_pebbles > 1; }
  SCREE_INLINE int number(const Sphere& sphere) const { return sphere.id / max_pebbles; }

  // Each sphere is a spring whose stiffness is its modulus times its diameter. The two act in
  // series.
  SCREE_INLINE SpringDashpot spring(const Sphere& a, const Sphere& b) const {
    const double first = 2 * a.radius * species_of(a).young,
                 second = 2 * b.radius * species_of(b).young;
    const double stiffness = first * second / (first + second);
    const double reduced = !species_of(b).is_free()   ? a.mass
                           : !species_of(a).is_free() ? b.mass
                                                      : a.mass * b.mass / (a.mass + b.mass);
    return {stiffness, 2 * max(species_of(a).damping_ratio, species_of(b).damping_ratio) *
                           sqrt(stiffness * reduced)};
  }
  // The same against a rigid wall.
  SCREE_INLINE SpringDashpot spring(const Sphere& a) const {
    const double stiffness = 2 * a.radius * species_of(a).young;
    return {stiffness, 2 * species_of(a).damping_ratio * sqrt(stiffness * a.mass)};
  }
  SCREE_INLINE FrictionCoefficients friction_coefficients(const Sphere& a, const Sphere& b) const {
    const FrictionCoefficients first = species_of(a).coefficients,
                               second = species_of(b).coefficients;
    return {min(first.friction, second.friction), min(first.rolling, second.rolling)};
  }
  // A film that is thinner than the grains' roughness makes no bridge.
  SCREE_INLINE double bridge_volume(const Sphere& a, const Sphere& b) const {
    constexpr double kLeast = 1e-4;  // of the smaller sphere's volume
    const double volume =
        (a.water / species_of(a).pebbles + b.water / species_of(b).pebbles) / kBridgesOfASphere;
    return volume > kLeast * min(a.volume(), b.volume()) ? volume : 0;
  }

  // Adds atomically where there are threads. A single thread is much faster without that.
  template <class Whole>
  SCREE_INLINE void add(Whole& sum, Whole more) const {
    if (has_threads)
      Kokkos::atomic_add(&sum, more);
    else
      sum += more;
  }
  SCREE_INLINE void add(FixedWrench& sum, const FixedVec3& push, const FixedVec3& twist) const {
    if (!has_threads) {
      sum.force.x += push.x, sum.force.y += push.y, sum.force.z += push.z;
      sum.torque.x += twist.x, sum.torque.y += twist.y, sum.torque.z += twist.z;
      return;
    }
    add(sum.force.x, push.x), add(sum.force.y, push.y), add(sum.force.z, push.z);
    add(sum.torque.x, twist.x), add(sum.torque.y, twist.y), add(sum.torque.z, twist.z);
  }
};

// Returns the nth pebble of a grain that has this rotation.
SCREE_INLINE Sphere sphere_of(const Sphere& grain, const Mat3& rotation, const Pebble& pebble,
                              int n) {
  const Vec3 arm = 2 * grain.radius * (rotation * pebble.centre);
  Sphere sphere = grain;
  sphere.position += arm;
  sphere.velocity += cross(grain.spin, arm);
  sphere.radius = 2 * grain.radius * pebble.radius;
  sphere.id += n;
  return sphere;
}

// Owns the arrays to which the parameters point.
class ParameterStore {
 public:
  ParameterStore(const Scene& scene, const Scales& scales);
  ParameterStore(const ParameterStore&) = delete;
  ParameterStore& operator=(const ParameterStore&) = delete;

  // Sets the skin for the next lists. It changes no result.
  void set_verlet_skin(double verlet_skin) {
    on_host_.verlet_skin = on_device_.verlet_skin = verlet_skin;
  }

  const Parameters& on_host() const { return on_host_; }
  const Parameters& on_device() const { return on_device_; }

 private:
  DualArray<Species> species_;
  DualArray<Pebble> pebbles_;
  Parameters on_host_, on_device_;
};

}  // namespace scree::grains

// All about the grains that does not change, as kernels see it.
#pragma once

#include "scree/physics/contact/bridge.hpp"
#include "scree/physics/contact/spring.hpp"
#include "scree/solver/core/device.hpp"
#include "scree/solver/dem/spheres/ball.hpp"
#include "scree/solver/dem/spheres/lattice.hpp"
#include "scree/solver/dem/spheres/scales.hpp"

namespace scree::grains {

// Of a lot.
struct Kind {
  double young, damping_ratio;
  Roughness rough;
  int first_lobe, lobes;
  Vec3 inertia;  // as Clump has them
  double reach;
  Motion motion;
  bool is_driven;  // it moves, but not freely

  SCREE_INLINE bool is_free() const { return motion == Motion::kFree; }
};

struct Rules {
  const Kind* kinds;
  const Lobe* lobes;
  int most_lobes;
  Period period;
  bool is_planar, is_wet, rolls;
  bool has_threads;
  Wetting wetting;
  double gap;   // m, as in Scales
  double skin;  // m by which the lists look further
  Quantum force, torque, mass, water;

  SCREE_INLINE const Kind& kind(const Ball& ball) const { return kinds[ball.lot]; }
  SCREE_INLINE bool has_clumps() const { return most_lobes > 1; }
  SCREE_INLINE int number(const Ball& ball) const { return ball.id / most_lobes; }

  // Each sphere is a spring of its modulus times its diameter.
  SCREE_INLINE Spring spring(const Ball& a, const Ball& b) const {
    const double first = 2 * a.radius * kind(a).young, second = 2 * b.radius * kind(b).young;
    const double stiffness = first * second / (first + second);
    const double reduced = !kind(b).is_free()   ? a.mass
                           : !kind(a).is_free() ? b.mass
                                                : a.mass * b.mass / (a.mass + b.mass);
    return {stiffness,
            2 * max(kind(a).damping_ratio, kind(b).damping_ratio) * sqrt(stiffness * reduced)};
  }
  // Against what is rigid.
  SCREE_INLINE Spring spring(const Ball& a) const {
    const double stiffness = 2 * a.radius * kind(a).young;
    return {stiffness, 2 * kind(a).damping_ratio * sqrt(stiffness * a.mass)};
  }
  SCREE_INLINE Roughness roughness(const Ball& a, const Ball& b) const {
    const Roughness first = kind(a).rough, second = kind(b).rough;
    return {min(first.friction, second.friction), min(first.rolling, second.rolling)};
  }
  // A film that is thinner than the grains' roughness makes no bridge.
  SCREE_INLINE double bridge_volume(const Ball& a, const Ball& b) const {
    constexpr double kLeast = 1e-4;  // of the smaller sphere's volume
    const double volume = (a.water / kind(a).lobes + b.water / kind(b).lobes) / kBridgesOfASphere;
    return volume > kLeast * min(a.volume(), b.volume()) ? volume : 0;
  }

  template <class Whole>
  SCREE_INLINE void add(Whole& sum, Whole more) const {
    if (has_threads)
      Kokkos::atomic_add(&sum, more);
    else
      sum += more;
  }
  SCREE_INLINE void add(Load& sum, const Quanta& push, const Quanta& twist) const {
    if (!has_threads) {
      sum.force.x += push.x, sum.force.y += push.y, sum.force.z += push.z;
      sum.torque.x += twist.x, sum.torque.y += twist.y, sum.torque.z += twist.z;
      return;
    }
    add(sum.force.x, push.x), add(sum.force.y, push.y), add(sum.force.z, push.z);
    add(sum.torque.x, twist.x), add(sum.torque.y, twist.y), add(sum.torque.z, twist.z);
  }
};

// The nth of a grain that is so turned.
SCREE_INLINE Ball sphere_of(const Ball& grain, const Mat3& rotation, const Lobe& lobe, int n) {
  const Vec3 arm = 2 * grain.radius * (rotation * lobe.centre);
  Ball sphere = grain;
  sphere.position += arm;
  sphere.velocity += cross(grain.spin, arm);
  sphere.radius = 2 * grain.radius * lobe.radius;
  sphere.id += n;
  return sphere;
}

// Owns what the rules point to.
class Rulebook {
 public:
  Rulebook(const Scene& scene, const Scales& scales);
  Rulebook(const Rulebook&) = delete;
  Rulebook& operator=(const Rulebook&) = delete;

  // For the next lists. It changes no result.
  void set_skin(double skin) { on_host_.skin = on_device_.skin = skin; }

  const Rules& on_host() const { return on_host_; }
  const Rules& on_device() const { return on_device_; }

 private:
  Mirrored<Kind> kinds_;
  Mirrored<Lobe> lobes_;
  Rules on_host_, on_device_;
};

}  // namespace scree::grains

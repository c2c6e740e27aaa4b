// Scenes of grains.
#pragma once

#include <gmock/gmock.h>

#include "scree/solver/dem/grains/assembly.hpp"
#include "scree/solver/dem/grains/clumps.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {

using grains::Placing;
using grains::Population;
using grains::SphereRecord;
using Spheres = std::vector<SphereRecord>;

inline constexpr double kSize = 0.01;  // m, the usual diameter
inline constexpr double kMass = 2650 * kPi / 6 * kSize * kSize * kSize;

// The box is in diameters.
inline Population& add_grains(Scene& scene, Vec3 low, Vec3 high, double size = kSize) {
  return scene.granular.populations.emplace_back(
      Population{.grading = {{0.9 * size, 0}, {1.1 * size, 1}},
                 .young = 1e6,
                 .box = {kSize * low, kSize * high}});
}

// One sphere, whose centre is given in diameters.
inline Population& add_grain(Scene& scene, Vec3 centre, Vec3 velocity = {}, double size = 1) {
  Population& population =
      add_grains(scene, centre - uniform(size / 2), centre + uniform(size / 2));
  population.grading = {{size * kSize, 0}, {size * kSize, 1}};
  population.count = 1, population.velocity = velocity, population.rolling_friction = 0;
  return population;
}

inline Scene bin_scene(double duration, double length, double width,
                       Periodic periodic = Periodic::kNone) {
  Scene scene = empty_scene(duration);
  scene.domain = {.box = {{}, {kSize * length, kSize * width, 1}}, .periodic = periodic};
  return scene;
}

// In the order of their ids.
inline Spheres spheres_of(Running& run) {
  Spheres spheres = run->grains()->picture().spheres;
  std::ranges::stable_sort(spheres, {}, &SphereRecord::id);
  return spheres;
}

// In diameters.
inline double mean_height(const Spheres& spheres) {
  double sum = 0;
  for (const SphereRecord& sphere : spheres) sum += sphere.position.z;
  return sum / static_cast<double>(spheres.size()) / kSize;
}

inline void run_until(Running& run, double time) {
  while (run->time() < time) run->step();
}

}  // namespace scree::test

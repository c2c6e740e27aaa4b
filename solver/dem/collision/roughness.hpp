// The undulation of the ground that its mesh or raster does not show.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree::dem {

// m, between the random heights of the undulation.
inline constexpr double kUndulationLength = 2;
inline constexpr double kNoiseSlope = 0.771;  // RMS, of value_noise() along one axis

// The RMS slope that must be added at a point, for the ground to have its `roughness_slope`. What
// the terrain itself shows there counts towards it, so the sum does not depend on the cell.
SCREE_OUTLINED double missing_slope(const TerrainView& terrain, const Ground& ground,
                                    const Hull& hull, Vec3 point, Vec3 normal) {
  if (ground.roughness_slope == 0) return 0;
  const Vec3 s = unit(cross(normal, fabs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
             t = cross(normal, s);
  Vec3 sum = normal;
  for (const Vec3& way : {s, -s, t, -t})
    sum += terrain.signed_distance(point + kUndulationLength * way).normal;
  // This is the unbiased variance of five normals, along one axis.
  const double shown = (5 - norm_squared(sum) / 5) / 8;
  // Level ground is smoother than a slope, as loose material fills its hollows. The share was
  // chosen with the run-outs of Tschamut in view.
  constexpr double kLevelShare = 0.3, kSteep = 0.6;  // the latter is a sine
  const double steepness = min(norm(plan(normal)) / kSteep, 1.0);
  const double wanted = ground.roughness_slope * (kLevelShare + (1 - kLevelShare) * steepness);
  // A block spans what is shorter than itself.
  return sqrt(max(square(wanted) - shown, 0.0) /
              (1 + square(hull.inner_radius / kUndulationLength)));
}

// The share of that slope which is new to a block as it lands. After a short hop, it meets the
// same slope that it has left.
SCREE_INLINE double decorrelation(Vec3 velocity, Vec3 normal, Vec3 gravity) {
  const double flight =
      2 * max(-dot(velocity, normal), 0.0) * norm(velocity) / max(-dot(gravity, normal), 1e-9);
  return sqrt(1 - exp(-square(flight / (2 * kUndulationLength))));
}

struct Undulation {
  double height;  // m, along the terrain's normal
  Vec3 normal;
};

// Each run has its own. It is value noise in the coordinate plane that the terrain faces most.
SCREE_FUNCTION Undulation undulation_at(Vec3 point, Vec3 normal, double rms_slope,
                                        std::uint64_t seed) {
  if (rms_slope == 0) return {0, normal};
  const int facing = fabs(normal.z) > 0.4 ? 2 : fabs(normal.x) > fabs(normal.y) ? 0 : 1;
  const int u = (facing + 1) % 3, v = (facing + 2) % 3;
  const Noise noise =
      shifted_noise((1 / kUndulationLength) * Vec2{point[u], point[v]}, splitmix64(seed));
  const double scale = rms_slope / kNoiseSlope;
  Vec3 gradient;
  gradient[u] = scale * noise.gradient.x, gradient[v] = scale * noise.gradient.y;
  return {scale * kUndulationLength * noise.value, unit(normal - across(gradient, normal))};
}

// A block that flies in low meets slopes that face it more often than others, which lie in their
// shadow. This follows its parabola over the undulation, from the apex on. It returns the way from
// `point`, where the block meets the terrain, to where it would have met the undulation.
SCREE_OUTLINED Vec3 way_to_first_crossing(Vec3 point, Vec3 normal, Vec3 velocity, Vec3 gravity,
                                          double rms_slope, std::uint64_t seed) {
  constexpr int kMostSteps = 24, kHalvings = 3;
  const double approach = -dot(velocity, normal), fall = max(-dot(gravity, normal), 0.0);
  const Vec3 along = across(velocity, normal);
  if (rms_slope == 0 || approach <= 0) return {};
  const auto is_above = [&](double time) {
    return -time * (approach + 0.5 * fall * time) >
           undulation_at(point + time * along, normal, rms_slope, seed).height;
  };
  const double tallest = rms_slope / kNoiseSlope * kUndulationLength;
  const double span = min(2 * tallest / approach, approach / max(fall, 1e-9));
  double time = -span, step = clamp(0.25 * kUndulationLength / max(norm(along), 1e-9),
                                    2 * span / kMostSteps, span);
  // A hop that is lower than the undulation follows it.
  if (!is_above(time)) return {};
  for (; is_above(time + step); time += step) {
    if (time > span) return {};
  }
  for (int halving = 0; halving < kHalvings; ++halving) {
    step /= 2;
    if (is_above(time + step)) time += step;
  }
  return (time + 0.5 * step) * along;
}

}  // namespace scree::dem

// A tool as kernels see it: which heights of a column it takes in.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/solver/landscape/layers/layer_stacks_view.hpp"
#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/landscape/layers/spans.hpp"

namespace scree::landscape {

// Between -1 and 1. Each octave has half the length and half the height of the last, down to two
// cells.
SCREE_FUNCTION double fractal_noise(Vec2 place, double length, double cell, std::uint64_t seed) {
  double sum = 0, weights = 0;
  for (double weight = 1; weights == 0 || weight * length >= 2 * cell; weight /= 2) {
    // Turned, so that the octaves' grids do not line up.
    place = {0.8 * place.x - 0.6 * place.y, 0.6 * place.x + 0.8 * place.y};
    sum += weight * value_noise(1 / (weight * length) * place, seed = splitmix64(seed)).value;
    weights += weight;
  }
  return sum / weights;
}

struct ToolView {
  ToolShape shape;
  const Vec3* path;  // on the ground, if the shape follows that
  int corners;
  Box box;
  TerrainView mesh;  // about the land's corner
  double radius, half_width, depth, height, gradient;
  double roughness, roughness_length;
  std::uint64_t seed;

  // Calls visit(low, high), in m. The spans may overlap.
  template <class Visit>
  SCREE_FUNCTION void each_span(const ColumnGrid& grid, Vec2 place, const Visit& visit) const {
    const Vec2 own = place - grid.corner;
    const auto bump = [&](int kind) {
      return roughness > 0
                 ? roughness * fractal_noise(own, roughness_length, grid.cell, seed + kind)
                 : 0;
    };
    place = place + Vec2{bump(0), bump(1)};
    const auto roughened = [&](double low, double high) { visit(low + bump(2), high + bump(3)); };
    if (shape == ToolShape::kBox) {
      if (box.contains(at_height(place, box.low.z))) roughened(box.low.z, box.high.z);
    } else if (shape == ToolShape::kMesh) {
      landscape::each_span(mesh, place - grid.corner, grid.cell, roughened);
    } else if (shape == ToolShape::kSphere || shape == ToolShape::kTunnel) {
      for (int k = 0; k < max(corners - 1, 1); ++k) through_capsule(leg(k), place, roughened);
    } else {
      through_earthwork(place, roughened);
    }
  }

 private:
  SCREE_INLINE Segment leg(int k) const { return {path[k], path[min(k + 1, corners - 1)]}; }

  // The point of a leg that is `ahead` of the one nearest in plan.
  SCREE_INLINE static Vec3 beside(const Segment& leg, Vec2 place, double ahead) {
    const Vec2 span = plan(leg.span());
    const double length = max(norm(span), 1e-9);
    return leg.at(clamp((dot(place - plan(leg.from), span) / length + ahead) / length, 0.0, 1.0));
  }

  // On a leg that climbs, the ball that reaches highest lies further up than the nearest.
  template <class Visit>
  SCREE_INLINE void through_capsule(const Segment& leg, Vec2 place, const Visit& visit) const {
    const auto half_chord = [&](Vec3 centre) {
      return sqrt(max(square(radius) - square(norm(plan(centre) - place)), 0.0));
    };
    if (half_chord(beside(leg, place, 0)) == 0) return;
    const double aside = cross(plan(unit(at_height(plan(leg.span()), 0))), place - plan(leg.from));
    const double ahead = sqrt(max(square(radius) - square(aside), 0.0)) * unit(leg.span()).z;
    const Vec3 lowest = beside(leg, place, -ahead), highest = beside(leg, place, ahead);
    visit(lowest.z - half_chord(lowest), highest.z + half_chord(highest));
  }

  template <class Visit>
  SCREE_INLINE void through_earthwork(Vec2 place, const Visit& visit) const {
    double low = kInfinity, high = -kInfinity;
    for (int k = 0; k < max(corners - 1, 1); ++k) {
      const Vec3 nearest = beside(leg(k), place, 0);
      const double away = norm(plan(nearest) - place),
                   side = gradient * max(away - half_width, 0.0);
      high = max(high, nearest.z + height - side);
      if (shape == ToolShape::kDitch) low = min(low, nearest.z - depth + side);
      if (shape == ToolShape::kCrack && away < half_width)
        low = min(low, nearest.z - depth * (1 - away / half_width));
    }
    shape == ToolShape::kBerm ? visit(-kInfinity, high) : visit(low, kInfinity);
  }
};

}  // namespace scree::landscape

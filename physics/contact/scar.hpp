// How a block ploughs through soil, after Lu et al. (2019): hard contact lies some way under the
// surface, and the soil above that drags on what is buried of the block.
#pragma once

#include "scree/physics/contact/penetration.hpp"

namespace scree {

// m. The fit is in kg, kN/m² and m/s.
SCREE_FUNCTION double scar_depth(const Ground& ground, double mass, double vertical_speed) {
  return 0.1 * pow(mass, 1.0 / 3) * pow(1e-3 * ground.scar_strength, -0.4) *
         pow(fabs(vertical_speed), 0.8);
}

// The force is this times speed² / 2.
SCREE_INLINE double scar_resistance(const Ground& ground, double buried_area) {
  return (1 + ground.scar_drag) * ground.scar_density * buried_area;
}

// What is buried of the hull's front, as seen along the unit vector `heading`. The hull's centre is
// `height` above a plane with the normal `up`, and both vectors are in its own frame.
SCREE_FUNCTION double buried_area(const Hull& hull, Vec3 up, double height, Vec3 heading) {
  if (hull.is_sphere()) {
    // A blend of the side view and the view from below, which are exact.
    const double radius = hull.rounding, level = clamp(height / radius, -1.0, 1.0);
    const double side = acos(level) - level * sqrt(1 - square(level)),
                 below = kPi * (1 - square(max(level, 0.0)));
    const double sinking = square(max(-dot(heading, up), 0.0));
    return square(radius) * (side * (1 - square(dot(heading, up))) + below * sinking);
  }
  double area = 0;
  for (int f = 0; f < hull.face_count; ++f) {
    const double facing = dot(hull.faces[f].normal, heading);
    if (facing <= 0) continue;
    each_buried_triangle(hull, hull.faces[f], {up, height}, [&](Vec3 a, Vec3 b, Vec3 c) {
      area += 0.5 * dot(cross(b - a, c - a), heading);
    });
  }
  return area;
}

}  // namespace scree

// The force of soil on a block that penetrates it, summed over the block's buried surface.
//
// A patch that advances into the soil feels Poncelet's pressure: a bearing strength that grows with
// depth, and an inertial term. A patch that recedes feels only the soil's elastic rebound. Both are
// bounds on a contact impulse, so the soil is rigid until it yields, and holds a block at rest.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/contact/posed_hull.hpp"

namespace scree {

// The soil's surface in a block's frame. The block's centre is `height` above it.
struct SoilPlane {
  Vec3 up;
  double height;

  SCREE_INLINE double depth(Vec3 point) const { return -height - dot(up, point); }
};

// The slope at the rim of a round pit of this depth.
SCREE_INLINE double rim_slope(const Hull& hull, double depth) {
  return sqrt(clamp(2 * depth / hull.inner_radius, 0.0, 1.0));
}

// A block that ploughs heaps soil up ahead of itself, and leaves a furrow behind. That tilts the
// surface which it meets. The factor was fitted to drops on soil that is resolved as points.
SCREE_INLINE SoilPlane with_bow_wave(const SoilPlane& soil, double rim, Vec3 velocity) {
  constexpr double kTilt = 0.2;
  constexpr double kSlow = 1;  // m/s; a block that hardly moves has heaped nothing up
  const Vec3 heading = velocity / sqrt(norm_squared(velocity) + square(kSlow));
  const Vec3 up = unit(soil.up - kTilt * rim * across(heading, soil.up));
  return {up, soil.height * dot(up, soil.up)};
}

// Calls visit(a, b, c) for triangles that cover the buried part of a face.
template <class Visit>
SCREE_INLINE void each_buried_triangle(const Hull& hull, const HullFace& face,
                                       const SoilPlane& soil, const Visit& visit) {
  Vec3 first, last;
  int count = 0;
  const auto add = [&](Vec3 point) {
    if (count == 0) first = point;
    if (++count > 2) visit(first, last, point);
    last = point;
  };
  Vec3 from = hull.corner(face, 0);
  double from_depth = soil.depth(from);
  for (int k = 1; k <= face.count; ++k) {
    const Vec3 to = hull.corner(face, k);
    const double to_depth = soil.depth(to);
    if (from_depth > 0) add(from);
    if ((from_depth > 0) != (to_depth > 0))
      add(from + from_depth / (from_depth - to_depth) * (to - from));
    from = to, from_depth = to_depth;
  }
}

// A quadrature point of the buried surface, in the block's frame.
struct Patch {
  Vec3 arm;
  Vec3 area;  // m2, along the outward normal
};

class BuriedSurface {
 public:
  static constexpr int kCapacity = 40;

  // `heading` only turns the pattern on a sphere, so that it is symmetric about the motion.
  SCREE_FUNCTION BuriedSurface(const Hull& hull, const SoilPlane& soil, Vec3 heading) {
    hull.is_sphere() ? add_cap(hull.rounding, soil, heading) : add_faces(hull, soil);
  }

  SCREE_INLINE int count() const { return count_; }
  SCREE_INLINE const Patch& operator[](int i) const { return patches_[i]; }

 private:
  SCREE_INLINE void add_cap(double radius, const SoilPlane& soil, Vec3 heading) {
    const double depth = min(1 - soil.height / radius, 2.0);
    if (depth <= 0) return;
    Vec3 s = across(heading, soil.up);
    if (norm_squared(s) < 1e-12)
      s = cross(soil.up, fabs(soil.up.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    s = unit(s);
    const Vec3 t = cross(soil.up, s);
    // Zones of equal height have equal area.
    for (const double share : {0.25, 0.75}) {
      const double cosine = 1 - share * depth, sine = sqrt(1 - square(cosine));
      for (int k = 0; k < 8; ++k) {
        const double along = (k & 1 ? -1 : 1) * (k & 4 ? 0.92387953 : 0.38268343),
                     aside = (k & 2 ? -1 : 1) * (k & 4 ? 0.38268343 : 0.92387953);
        const Vec3 normal = sine * (along * s + aside * t) - cosine * soil.up;
        patches_[count_++] = {radius * normal, kPi / 8 * square(radius) * depth * normal};
      }
    }
  }

  SCREE_INLINE void add_faces(const Hull& hull, const SoilPlane& soil) {
    const double large = 0.5 * square(hull.inner_radius);
    for (int f = 0; f < hull.face_count; ++f) {
      const HullFace& face = hull.faces[f];
      // No point of the face is lower than this.
      const double level = face.offset * dot(face.normal, soil.up) + soil.height;
      if (level > 0 && square(level) > (square(hull.outer_radius) - square(face.offset)) *
                                           (1 - square(dot(face.normal, soil.up))))
        continue;
      double area = 0;
      Vec3 moment;
      each_buried_triangle(hull, face, soil, [&](Vec3 a, Vec3 b, Vec3 c) {
        const double part = 0.5 * dot(cross(b - a, c - a), face.normal);
        area += part, moment += part / 3 * (a + b + c);
      });
      if (area < 1e-12 * large) continue;
      const Vec3 centroid = moment / area;
      if (area < large) {
        add({centroid, area * face.normal});
        continue;
      }
      // A large face may advance at one end and recede at the other.
      each_buried_triangle(hull, face, soil, [&](Vec3 a, Vec3 b, Vec3 c) {
        const Vec3 third = dot(cross(b - a, c - a), face.normal) / 6 * face.normal;
        for (const Vec3& corner : {a, b, c}) add({(a + b + c) / 6 + 0.5 * corner, third});
      });
    }
  }

  // Past the capacity, a patch joins the nearest.
  SCREE_FUNCTION void add(const Patch& patch) {
    if (norm_squared(patch.area) == 0) return;
    if (count_ < kCapacity) {
      patches_[count_++] = patch;
      return;
    }
    // Patches that face other ways count as far apart.
    const auto distance = [&](const Patch& other) {
      return norm_squared(other.arm - patch.arm) +
             16 * norm_squared(patch.arm) * (1 - dot(unit(other.area), unit(patch.area)));
    };
    Patch* nearest = patches_;
    double least = kInfinity;
    for (Patch& other : patches_) {
      if (const double apart = distance(other); apart < least) least = apart, nearest = &other;
    }
    const double share = norm(patch.area) / (norm(patch.area) + norm(nearest->area));
    nearest->arm += share * (patch.arm - nearest->arm);
    nearest->area += patch.area;
  }

  Patch patches_[kCapacity];
  int count_ = 0;
};

// A rigid body in its own frame.
struct Penetrator {
  Vec3 velocity, spin;
  double inverse_mass;
  Mat3 inverse_inertia;
  Vec3 impulse, moment;  // that it has taken

  SCREE_INLINE Vec3 at(Vec3 arm) const { return velocity + cross(spin, arm); }
  SCREE_INLINE void apply(Vec3 push, Vec3 arm) { apply_at_centre(push, cross(arm, push)); }
  SCREE_INLINE void apply_at_centre(Vec3 push, Vec3 turn) {
    velocity += inverse_mass * push, spin += inverse_inertia * turn;
    impulse += push, moment += turn;
  }
};

struct SoilLaw {
  static constexpr double kBearingFactor = 20;  // N_q of a soil with a friction angle of 31 degrees

  double strength, density, gravity, friction;
  double elastic_share = 0;  // of the strength, on a patch that recedes

  // Pa. The weight of the soil above a patch adds to the strength, as in Terzaghi's formula.
  SCREE_INLINE double bearing_pressure(double depth) const {
    return strength + kBearingFactor * density * gravity * depth;
  }
  SCREE_INLINE double inertial_pressure(double advance) const { return density * square(advance); }
};

// The share of the pressure that stays while a block recedes from a scar of this depth, which is
// the square of the restitution. It is the elastic settlement of a punch over the plastic one.
SCREE_INLINE double elastic_share(const Ground& ground, double radius, double depth) {
  constexpr double kMost = 0.25;
  return min(0.5 * kPi * ground.strength / ground.young * sqrt(2 * radius / depth), kMost);
}

// Finds the impulses over `dt` by projected Gauss-Seidel iterations, and applies them.
SCREE_FUNCTION void penetrate(Penetrator& body, const BuriedSurface& surface, const SoilPlane& soil,
                              const SoilLaw& law, double dt) {
  struct Row {
    Vec3 normal, shear;
    double pressure, least, bearing, most, frictionless;  // impulses
    double normal_mass, tangent_mass;
  } rows[BuriedSurface::kCapacity];
  const double turning =
      body.inverse_inertia.x.x + body.inverse_inertia.y.y + body.inverse_inertia.z.z;
  const double rising = dot(unit(body.velocity), soil.up);
  for (int i = 0; i < surface.count(); ++i) {
    const Patch& patch = surface[i];
    const double area = norm(patch.area);
    const Vec3 normal = patch.area / area, lever = cross(patch.arm, normal);
    const Vec3 velocity = body.at(patch.arm);
    const double advance = max(dot(velocity, normal), 0.0);
    // A true rebound is over within millimetres, so a patch that clearly recedes feels no friction.
    const double elastic = dt * area * law.elastic_share * law.strength,
                 receding = clamp(max(rising, -4 * dot(unit(velocity), normal)), 0.0, 1.0);
    const double bearing = dt * area * law.bearing_pressure(soil.depth(patch.arm)),
                 inertial = dt * area * law.inertial_pressure(advance);
    rows[i] = {normal,
               {},
               advance > 1e-3 * norm(velocity) ? bearing + inertial : 0,
               elastic,
               bearing,
               bearing + inertial,
               receding * elastic,
               1 / (body.inverse_mass + dot(lever, body.inverse_inertia * lever)),
               1 / (body.inverse_mass + 0.5 * turning * norm_squared(patch.arm))};
  }
  // Most patches that advance are at their bounds. Starting from those, as far as they take energy,
  // keeps a symmetric impact symmetric, and leaves few iterations to do.
  Vec3 force, torque;
  for (int i = 0; i < surface.count(); ++i) {
    force -= rows[i].pressure * rows[i].normal;
    torque -= rows[i].pressure * cross(surface[i].arm, rows[i].normal);
  }
  const double power = -dot(force, body.velocity) - dot(torque, body.spin);
  const double curvature =
      body.inverse_mass * norm_squared(force) + dot(torque, body.inverse_inertia * torque);
  const double share = power < curvature ? power / curvature : 1;
  for (int i = 0; i < surface.count(); ++i) rows[i].pressure *= share;
  body.apply_at_centre(share * force, share * torque);

  for (int left = 4; left > 0; --left) {
    double change = 0, total = 0;
    for (int i = 0; i < surface.count(); ++i) {
      Row& row = rows[i];
      const Vec3 velocity = body.at(surface[i].arm);
      const double pressure =
          clamp(row.pressure + row.normal_mass * dot(velocity, row.normal), row.least, row.most);
      if (pressure == 0 && row.pressure == 0) continue;
      // The soil itself shears at its static strength, so its inertia adds no friction.
      const double limit = law.friction * (min(pressure, row.bearing) - row.frictionless);
      Vec3 shear = across(row.shear - row.tangent_mass * velocity, row.normal);
      if (norm_squared(shear) > square(limit)) shear = limit / norm(shear) * shear;
      const Vec3 push = (row.pressure - pressure) * row.normal + shear - row.shear;
      body.apply(push, surface[i].arm);
      row.pressure = pressure, row.shear = shear;
      change += norm_squared(push), total += square(pressure);
    }
    if (change <= 1e-3 * total) return;
  }
}

// Applies up to so much impulse against the motion of the centre along the surface, and up to so
// much angular impulse against the spin.
SCREE_FUNCTION void resist(Penetrator& body, Vec3 up, double most_impulse, double most_moment) {
  if (most_impulse > 0) {
    const Vec3 slide = across(body.velocity, up);
    body.apply(-min(most_impulse, norm(slide) / body.inverse_mass) * unit(slide), {});
  }
  if (most_moment == 0 || norm_squared(body.spin) == 0) return;
  const Vec3 axis = unit(body.spin), response = body.inverse_inertia * axis;
  const double moment = min(most_moment, norm(body.spin) / dot(axis, response));
  body.spin -= moment * response, body.moment -= moment * axis;
}

}  // namespace scree

// A block where it lies, as a survey would meet it.
#pragma once

#include "scree/physics/segment.hpp"
#include "scree/solver/core/records.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::hazard {

struct Lying {
  const Shape& shape;
  Pose pose;
  double scale;

  double radius() const { return scale * shape.outer_radius; }

  // From where to where a line is inside it, in m along the unit vector `way`. The hollows between
  // its parts count as inside.
  Interval pierced(Vec3 from, Vec3 way) const {
    const Vec3 start = pose.to_body(from) / scale, along = way * pose.rotation;
    Interval all{kInfinity, -kInfinity};
    if (shape.rounding > 0) {
      const double middle = -dot(start, along),
                   half_squared = square(shape.rounding) - norm_squared(across(start, along));
      if (half_squared > 0) all = {middle - sqrt(half_squared), middle + sqrt(half_squared)};
    } else if (shape.parts.empty()) {
      include(shape.hull, start, along, all);
    }
    for (const ConvexPart& part : shape.parts) include(part.hull, start - part.centre, along, all);
    return {scale * all.low, scale * all.high};
  }

 private:
  static void include(const ConvexPolyhedron& hull, Vec3 start, Vec3 along, Interval& all) {
    Interval inside{-kInfinity, kInfinity};
    for (const HullFace& face : hull.faces) {
      const double rise = dot(face.normal, along), height = face.height(start);
      if (rise == 0 && height > 0) return;
      if (rise > 0) inside.high = min(inside.high, -height / rise);
      if (rise < 0) inside.low = max(inside.low, -height / rise);
    }
    if (!inside.empty()) all = {min(all.low, inside.low), max(all.high, inside.high)};
  }
};

// Nothing for a piece, which broke off later.
inline std::optional<Lying> at_start(const BlockRecord& block, const Scene& scene) {
  const BlockRelease& given = *block.release;
  if (given.parent >= 0) return std::nullopt;
  return Lying{
      given.shape_in(scene.shapes), {block.start, rotation_matrix(given.orientation)}, given.scale};
}

// Nothing unless it has stopped.
inline std::optional<Lying> at_end(const BlockRecord& block, const Scene& scene) {
  if (block.fate != Fate::kStopped) return std::nullopt;
  return Lying{block.release->shape_in(scene.shapes),
               {block.position, rotation_matrix(block.orientation)},
               block.release->scale};
}

// It has left, broken or broken off, or gone farther than half its size.
inline bool is_displaced(const BlockRecord& block) {
  return !block.is_present() || block.release->parent >= 0 ||
         norm(block.position - block.start) > 0.5 * std::cbrt(block.volume);
}

}  // namespace scree::hazard

// Registers one scan onto another, by the iterative closest point method (ICP).
#pragma once

#include "scree/physics/rotation.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// A rigid motion about a nearby pivot, so that large coordinates cost no digits.
struct RigidTransform {
  Vec3 pivot, shift;
  Mat3 rotation = identity();

  Vec3 operator()(Vec3 point) const { return pivot + (rotation * (point - pivot) + shift); }
  // Applies this motion first, and then the other.
  RigidTransform then(const RigidTransform& next) const {
    return {pivot, next((*this)(pivot)) - pivot, next.rotation * rotation};
  }
  double degrees() const;
};

// The rotation for a rotation vector, whose length is the angle in radians.
Mat3 rotation_about(Vec3 turn);

PointCloud moved(PointCloud cloud, const RigidTransform& motion);

// The least-squares fit to pairs of points (Umeyama 1991). Points in a line are bad input.
RigidTransform motion_between(std::span<const Vec3> from, std::span<const Vec3> to);

struct Alignment {
  RigidTransform motion;
  double overlap = 0;    // the share of the moved scan that lies over the other
  double unchanged = 0;  // the share of that on which the fit rests
  double rms = 0;        // m, of those points from the other surface
  double error = 0;      // m, the same for means over patches, less what noise explains
  int free_motions = 0;  // of the six, the number that the surface does not constrain
  int iterations = 0;
};

// It is bad input if the clouds' boxes are farther apart than `reach`.
void require_overlap(const PointCloud& first, const PointCloud& second, double reach);
Error no_overlap(const std::string& finding);

// Point-to-plane ICP (Chen and Medioni 1992). Scans that do not overlap or fit are bad input.
Alignment align(const PointCloud& fixed, const PointCloud& moving, const Workers& workers);

}  // namespace scree::survey

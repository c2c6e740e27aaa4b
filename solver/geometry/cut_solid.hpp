// A solid, convex or not, that can be clipped by planes repeatedly.
#pragma once

#include <vector>

#include "scree/physics/segment.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {

// A face is stored as its boundary segments, in any order. The face that a cut leaves can then have
// holes and islands without being traced or triangulated, and defects in a scan do no harm.
struct SolidFace {
  Vec3 normal;
  std::vector<Segment> rim;  // anticlockwise from outside

  double area() const;
};

// An edge of the given surface that is folded inward.
struct ReflexEdge {
  Segment edge;
  Vec3 left, right;  // the normals of its faces
};

struct CutSolid {
  std::vector<SolidFace> faces;
  std::vector<ReflexEdge> reflex_edges;
  double tolerance = 0;  // m; a point this near to a plane is on it

  double volume() const;
  std::vector<Vec3> vertices() const;
  bool contains(Vec3 point) const;

  // A point on the plane is not below it, so a cut along a face leaves no flap of zero thickness.
  bool is_below(const Plane& plane, Vec3 point) const { return plane.height(point) < -tolerance; }
  // Where the segment from a point below the plane to one that is not below it meets the plane.
  Vec3 crossing(const Plane& plane, Vec3 below, Vec3 other) const;
  // The part below the plane, closed by a new face.
  CutSolid below(const Plane& plane) const;
};

// The mesh must be closed, with its normals outward.
CutSolid solid_of(const TriangleMesh& closed);

}  // namespace scree

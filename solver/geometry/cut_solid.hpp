// A solid that can be cut by planes again and again.
#pragma once

#include <vector>

#include "scree/physics/segment.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {

// A face is only the segments around it, in any order. The face that a cut leaves can then have
// holes and islands, with no need to trace or triangulate them, and flaws in a scan do no harm.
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

  // What is on the plane is not below it, so a cut along a face leaves no flap of no thickness.
  bool is_below(const Plane& plane, Vec3 point) const { return plane.height(point) < -tolerance; }
  // Where the way from a point below the plane to one that is not meets it.
  Vec3 crossing(const Plane& plane, Vec3 below, Vec3 other) const;
  // What is below the plane, closed by a new face.
  CutSolid below(const Plane& plane) const;
};

// From a closed, outward-wound mesh.
CutSolid solid_of(const TriangleMesh& closed);

}  // namespace scree

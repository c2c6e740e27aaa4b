// The few pairs of features that can touch while a block pivots on the ground, so that the terrain
// need not be searched at each step.
//
// The list is made for one pose. It holds while the block's point at the pivot has moved less than
// `shift`, and the block has turned less than `turn`. Until then no point of it has moved more than
// shift + turn x its distance from the pivot, and all pairs that were nearer than that are listed.
#pragma once

#include "scree/physics/rotation.hpp"
#include "scree/solver/core/saved_state.hpp"

namespace scree::dem {

struct FeaturePair {
  enum Kind : std::uint8_t { kVertexOnFacet, kEdgeAcrossEdge, kFaceOnCorner };

  Kind kind;
  std::uint8_t part, side;  // the facet's edge or corner
  int facet;
  int own;           // the hull's vertex or edge
  float gap, lever;  // m between them, at least, and m from the pivot, at most
};

// All doubles, so that it is saved whole.
struct CacheBounds {
  Pose pose;
  Vec3 pivot;
  double shift = 0, turn = 0;  // m and rad; no list while `turn` is 0
  double boldness = 1;         // scales the next list's terms, to what the terrain's detail allows
  double wait = 0;             // substeps before the next attempt

  SCREE_INLINE double pad(double lever) const { return shift + turn * lever; }
};

struct ContactCache {
  static constexpr int kCapacity = 96;
  // After a restart. The terms then give the same list again.
  static constexpr int kUnmade = -1;

  CacheBounds terms;
  int count = kUnmade;
  FeaturePair pairs[kCapacity] = {};

  static void serialize(auto& self, const auto& visit) { visit("terms", self.terms, kMayBeAbsent); }
};

}  // namespace scree::dem

// A contact cache: the few pairs of features that can touch while a block pivots on the ground.
// Like a Verlet list, it saves a search of the terrain in each substep.
//
// It is made for one pose, and is valid while the block's point at the pivot has moved less than
// `shift` and the block has turned less than `turn`. Until then no point has moved more than
// `shift` plus `turn` times its distance from the pivot, and all pairs that were nearer than that
// are listed.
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

// It holds only doubles, so that it can be saved whole.
struct CacheBounds {
  Pose pose;
  Vec3 pivot;
  double shift = 0, turn = 0;  // m and rad; there is no cache while `turn` is 0
  double scale = 1;            // shrinks the next bounds where the terrain is finely meshed
  double wait = 0;             // substeps before the next attempt

  SCREE_INLINE double pad(double lever) const { return shift + turn * lever; }
};

struct ContactCache {
  static constexpr int kCapacity = 96;
  // The count after a restart. The bounds then give the same pairs again.
  static constexpr int kUnmade = -1;

  CacheBounds bounds;
  int count = kUnmade;
  FeaturePair pairs[kCapacity] = {};

  static void serialize(auto& self, const auto& visit) { visit("terms", self.bounds); }
};

}  // namespace scree::dem

// What the kernels of a crowd see. Arrays are indexed as the BodyStore is, with the ghosts last.
#pragma once

#include "scree/solver/dem/bodies/body_store.hpp"
#include "scree/solver/dem/ccd/islands.hpp"
#include "scree/solver/dem/constraints/solver_body.hpp"
#include "scree/solver/dem/crowd/manifold_store.hpp"

namespace scree::dem::crowd {

// The wake level spreads from moving blocks, and falls by one from each block to the next. A block
// above kFringe moves. At kFringe it updates its contacts but stands still, and at 0 it sleeps.
inline constexpr int kGone = -1, kFringe = 1;

// It is earlier than any iteration looks back.
inline constexpr int kUnchanged = -2;

// It contains a block throughout the step.
struct BoundingSphere {
  Vec3 centre;
  double radius = 0;
  double size = 0;  // the block's outer radius, or infinity if it is fixed
  int id = 0;

  SCREE_INLINE Box box() const { return Box{centre, centre}.grown(radius); }
};

// A block at the start of the step.
struct BodyFrame {
  Pose pose{{}, identity()};
  Quaternion orientation;
  const Hull* hull = nullptr;
  Twist start;
};

struct CrowdBody : SolverBody {
  int copies = 1;             // Its mass is split among the ranks that have contacts of it.
  double inverse_radius = 0;  // of the inner radius, or 0 if it does not move

  SCREE_INLINE Twist& twist() { return *this; }
};

// What a step finds out about one of the rank's own blocks.
struct Surroundings {
  static constexpr int kListed = SmallIsland::kMaxMembers - 1;

  int neighbour_count = 0, neighbours[kListed] = {};
  bool in_small_island = false;
  bool needs_ccd = false;            // against the ground, after its contacts are solved
  Twist swept;                       // the motion for which its ground contacts were found
  const Ground* slipping = nullptr;  // the ground on which its friction hardens
};

struct CrowdView {
  Bodies bodies;
  int own_count;
  Manifolds manifolds;
  CrowdState* states;  // only for the rank's own blocks, as are the surroundings
  Surroundings* surroundings;
  int* wake_levels;
  int* incoming_levels;  // the highest wake level among the neighbours, less one
  BoundingSphere* spheres;
  Twist* step_motions;  // The blocks move with these, and then rebound.

  // The remaining arrays also have an item for kGround.
  BodyFrame* frames;
  Twist* compressed;  // the motion between the two phases of the impacts
  CrowdBody* solver_bodies;
  int* changed;  // The last iteration that changed the motion is kept apart, to stay in the cache.

  double dt;
  Vec3 gravity;  // the apparent one, in this step
};

template <class Item>
SCREE_INLINE void prefetch_all(const Item* item, int bytes = sizeof(Item)) {
  for (int offset = 0; offset < bytes + 56; offset += 64)
    prefetch(reinterpret_cast<const char*>(item) + min(offset, bytes - 1));
}

// An atomic maximum. Most calls find the number high enough, and write nothing.
SCREE_INLINE void raise_to(int& number, int least) {
  if (*static_cast<volatile int*>(&number) < least) Kokkos::atomic_fetch_max(&number, least);
}

// Calls body(index) for each of the listed blocks.
template <class Body>
void for_blocks(const Space& space, const char* label, const Array<int>& list, const Body& body) {
  parallel_for(
      space, label, static_cast<int>(list.size()), KOKKOS_LAMBDA(int n) { body(list(n)); });
}

}  // namespace scree::dem::crowd

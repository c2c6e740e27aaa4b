// The arrays on which the kernel for islands works.
#pragma once

#include "scree/solver/dem/ccd/contact.hpp"
#include "scree/solver/dem/collision/broad_phase_sweep.hpp"
#include "scree/solver/dem/collision/contact_cache.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Blocks that can reach each other within a step, as ranges of the workspace's arrays.
struct Island {
  int first_member = 0, member_count = 0;
  int first_pair = 0, pair_count = 0;

  SCREE_INLINE int first_contact() const {
    return ContactReducer::kCapacity * (first_member + first_pair);
  }
};

// It holds copies of the blocks, island by island. The first four arrays have one item for each.
struct Workspace {
  Bodies members;
  IslandBody* bodies;
  WarmStartCache* warm_starts;
  ContactCache* caches;  // may be null
  const BlockPair* pairs;
  Contact* contacts;
  EventQueue queue;
  double top_acceleration;  // m/s2, of a block in flight while the ground shakes, or else 0

  SCREE_INLINE PosedHull posed(int i) const { return {members.hull(i), bodies[i].pose}; }
  SCREE_INLINE int id_of(int i) const { return i == kGround ? kGround : members.blocks[i].id; }

  // The centripetal acceleration of a point on a block's outline. A sphere's outline does not turn.
  SCREE_INLINE Vec3 centripetal(int i, Vec3 arm) const {
    if (i == kGround || members.hull(i).is_sphere()) return {};
    return cross(bodies[i].spin, cross(bodies[i].spin, arm));
  }

  // Calls visit(index, block, body).
  template <class Visit>
  SCREE_INLINE void for_members(const Island& island, const Visit& visit) const {
    for (int i = island.first_member; i < island.first_member + island.member_count; ++i)
      visit(i, members.blocks[i], bodies[i]);
  }
};

}  // namespace scree::dem

// What a kernel needs to step blocks.
#pragma once

#include "scree/solver/dem/ccd/contact.hpp"
#include "scree/solver/dem/collision/contact_cache.hpp"
#include "scree/solver/dem/collision/sweep_and_prune.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Blocks that can reach each other: its parts of the lists of members, pairs and contacts.
struct Island {
  int first_member = 0, member_count = 0;
  int first_pair = 0, pair_count = 0;

  SCREE_INLINE int first_contact() const {
    return Manifold::kCapacity * (first_member + first_pair);
  }
};

struct Workspace {
  Block* blocks;
  const Hull* hulls;
  Body* bodies;
  WarmStartCache* warm_starts;
  ContactCache* caches;  // may be null
  const int* members;
  const BlockPair* pairs;
  Contact* contacts;
  EventQueue queue;

  SCREE_INLINE const Hull& hull_of(int id) const { return hulls[blocks[id].shape]; }
  SCREE_INLINE PosedHull solid_of(int id) const { return {hull_of(id), bodies[id].pose}; }

  // How a point of a block's surface is drawn inward by its spin. A sphere's surface stays put.
  SCREE_INLINE Vec3 swerve(int id, Vec3 arm) const {
    if (id == kGround || hull_of(id).is_sphere()) return {};
    return cross(bodies[id].spin, cross(bodies[id].spin, arm));
  }

  // Calls visit(id, block, body).
  template <class Visit>
  SCREE_INLINE void for_members(const Island& island, const Visit& visit) const {
    for (int m = 0; m < island.member_count; ++m) {
      const int id = members[island.first_member + m];
      visit(id, blocks[id], bodies[id]);
    }
  }
};

}  // namespace scree::dem

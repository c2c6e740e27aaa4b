// What the host may change of a block between the kernels of a step, without copying the store.
#pragma once

#include "scree/solver/dem/bodies/body_store.hpp"

namespace scree::dem {

// A change of motion that the user asks for. It wakes the block.
struct BlockVelocity {
  int id;
  Vec3 velocity, spin;

  SCREE_INLINE void operator()(Block& block) const {
    block.velocity = velocity;
    if (spin != block.spin())
      block.angular_momentum = inverse(block.world_inverse_inertia()) * spin;
    block.rest_time = block.safe_time = 0;
  }
};

// These two are for a block that follows a path, before and after a step.
struct DrivenVelocity {
  int id;
  Vec3 velocity;
  double rest_time;

  SCREE_INLINE void operator()(Block& block) const {
    block.velocity = velocity, block.rest_time = rest_time;
  }
};

struct DrivenPosition {
  int id;
  Vec3 position;

  SCREE_INLINE void operator()(Block& block) const { block.position = position; }
};

struct AddedLoad {
  int id;
  Wrench load;
  Medium medium;

  SCREE_INLINE void operator()(Block& block) const { block.load += load; }
};

// Changes the stored block at an index. A load also enters the block's pulses.
template <class Change>
SCREE_INLINE void apply_change(const Change& change, const Bodies& bodies, int i) {
  change(bodies.blocks[i]);
}
SCREE_INLINE void apply_change(const AddedLoad& added, const Bodies& bodies, int i) {
  added(bodies.blocks[i]);
  if (bodies.pulses) bodies.pulses[i].add(added.load, added.medium);
}

// Applies the changes, which lie on the device, to those of their blocks that are in the store. One
// thread takes them in turn, since they are few and a block may have several.
template <class Change>
void apply_changes(const Space& space, const BodyStore& store, const Array<Change>& changes) {
  const Bodies bodies = store.view(Side::kDevice);
  const int count = store.size();
  parallel_for(
      space, "scree::dem::apply_changes", 1, KOKKOS_LAMBDA(int) {
        for (std::size_t n = 0; n < changes.size(); ++n) {
          if (const int i = bodies.find(changes(n).id, count); i >= 0)
            apply_change(changes(n), bodies, i);
        }
      });
}

}  // namespace scree::dem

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

  SCREE_INLINE void operator()(Block& block) const { block.load += load; }
};

// Applies the changes, which lie on the device, to those of their blocks that are in the store. One
// thread takes them in turn, since they are few and a block may have several.
template <class Change>
void apply_changes(const Space& space, const BodyStore& store, const Array<Change>& changes) {
  const Bodies bodies = store.view(Side::kDevice);
  const int count = store.size();
  parallel_for(
      space, "scree::dem::apply_changes", 1, KOKKOS_LAMBDA(int) {
        for (std::size_t n = 0; n < changes.size(); ++n) {
          if (const int i = bodies.find(changes(n).id, count); i >= 0) changes(n)(bodies.blocks[i]);
        }
      });
}

}  // namespace scree::dem

// The kernels that take a crowd's blocks into a step, and out of it. Each works on those in `ids`.
#pragma once

#include "scree/solver/dem/crowd/state.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::crowd {

// Sets their Stances and Balls. Their Movers are left as if they were fixed.
void update_frames(const Space& space, const View& view, const Array<int>& ids, Vec3 gravity);

// Gives those that are awake their mass, and the motion that they would have without contacts.
void integrate_velocities(const Space& space, const View& view, const Array<int>& ids,
                          Vec3 gravity);

void note_ways(const Space& space, const View& view, const Array<int>& ids);

enum class Move : char {
  kNone,
  kDone,
  kFailed,
  kLeftToFollow,  // by the exact method; its velocity and load are ready for that
};

void move(const Space& space, const View& view, const Array<int>& ids, const WorldView& around,
          const Array<Move>& moves);

// Of those whose move is done.
void witness(const Space& space, const View& view, const Array<int>& ids, const Array<Move>& moves,
             const WorldView& around, const dem::EventQueue& queue, double time);

}  // namespace scree::crowd

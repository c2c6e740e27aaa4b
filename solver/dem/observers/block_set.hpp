// The state that both ways of stepping blocks work on.
#pragma once

#include "scree/solver/dem/bodies/ground_motion.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// A block that moves too fast to be stepped, and where it last was.
struct StepFailure {
  int id;
  Vec3 position;
};

struct BlockSet {
  WorldView world, world_on_host;
  EventSettings settings;  // about the solver's origin
  GroundMotion ground;
  Hulls hulls;
  BodyStore bodies;
  std::vector<Event> events;  // Those of each block are in order.

  // Observes a block that the host has moved, and appends its events. The queue needs no room.
  void observe_on_host(int index, const MotionState& from, const MotionState& to, EventQueue queue);
};

// The memory behind a kernel's EventQueue.
class EventBuffer {
 public:
  EventQueue open(const EventSettings& settings, int expected);
  // Appends the events. If they did not fit, it grows instead and returns false. The caller must
  // then undo the kernel and launch it again.
  bool close(const Space& space, std::vector<Event>& events);

 private:
  Array<Event> events_;
  DualArray<int> count_;
};

}  // namespace scree::dem

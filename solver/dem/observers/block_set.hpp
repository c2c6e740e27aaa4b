// The blocks of a scene, as both ways of stepping them see them.
#pragma once

#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

struct BlockSet {
  WorldView around, around_on_host;
  EventSettings watch;  // about the origin
  Hulls hulls;
  DualArray<Block> blocks;
  std::vector<Event> events;
  Vec3 lost_at;  // where a block last was that could not be followed
};

// Takes a block that the host has moved past any line, fence or zone in between, and appends what
// happens to the events. The journal needs no room of its own.
void follow_on_host(BlockSet& set, int id, const MotionState& from, const MotionState& to,
                    EventQueue queue, std::vector<Event>& events);

// Holds a kernel's Journal.
class EventLog {
 public:
  EventQueue open(const EventSettings& watch, int expected) {
    ensure_capacity(events_, "scree::dem::events", expected);
    return {events_.data(), count_.zeroed(Space(), 1).data(), static_cast<int>(events_.size()),
            watch.map, watch.slowest_impact};
  }

  // Appends the events. If they did not fit, it makes room instead, and returns false.
  bool close(const Space& space, std::vector<Event>& events) {
    const int count = count_.to_host(space)[0];
    if (count > static_cast<int>(events_.size())) {
      ensure_capacity(events_, "scree::dem::events", count);
      return false;
    }
    if (count == 0) return true;
    events.resize(events.size() + count);
    Kokkos::deep_copy(
        Kokkos::View<Event*, Kokkos::HostSpace>(&events[events.size() - count], count),
        Kokkos::subview(events_, std::pair(0, count)));
    return true;
  }

 private:
  Array<Event> events_;
  DualArray<int> count_;
};

}  // namespace scree::dem

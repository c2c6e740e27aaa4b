#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {
namespace {

// nvcc allows the call only from a function that it also compiles for the device.
SCREE_FUNCTION void observe(const BodyRef& body, const WorldView& world, const EventQueue& queue,
                            const MotionState& from, const MotionState& to) {
  Observer(body, world, queue).observe(from, to);
}

}  // namespace

void BlockSet::observe_on_host(int index, const MotionState& from, const MotionState& to,
                               EventQueue queue) {
  const Bodies on_host = bodies.view(Side::kHost);
  const BodyRow before = on_host.row(index);
  const std::size_t known = events.size();
  int count = 0;
  do {
    events.resize(known + count);
    on_host.set(index, before);
    queue.events = events.data() + known, queue.count = &count;
    queue.capacity = std::exchange(count, 0);
    observe(on_host[index], world_on_host, queue, from, to);
  } while (count > queue.capacity);
}

EventQueue EventBuffer::open(const EventSettings& settings, int expected) {
  ensure_capacity(events_, "scree::dem::events", expected);
  return {events_.data(), count_.zeroed(Space(), 1).data(), static_cast<int>(events_.size()),
          settings.map, settings.slowest_impact};
}

bool EventBuffer::close(const Space& space, std::vector<Event>& events) {
  const int count = count_.to_host(space)[0];
  if (count > static_cast<int>(events_.size())) {
    ensure_capacity(events_, "scree::dem::events", count);
    return false;
  }
  if (count == 0) return true;
  events.resize(events.size() + count);
  download(space, events_.data(), &events[events.size() - count], count);
  return true;
}

}  // namespace scree::dem

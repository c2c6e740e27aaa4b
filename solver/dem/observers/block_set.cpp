#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {
namespace {

SCREE_FUNCTION void follow(int id, Block& block, const Hull& hull, const WorldView& around,
                           const EventQueue& queue, const MotionState& from,
                           const MotionState& to) {
  Observer(id, block, hull, around, queue).follow(from, to);
}

}  // namespace

void follow_on_host(BlockSet& set, int id, const MotionState& from, const MotionState& to,
                    EventQueue queue, std::vector<Event>& events) {
  Block& block = set.blocks.host[id];
  const Block before = block;
  std::vector<Event> noted;
  int count = 0;
  do {
    noted.resize(count);
    block = before, count = 0;
    queue.events = noted.data(), queue.count = &count;
    queue.capacity = static_cast<int>(noted.size());
    follow(id, block, set.hulls[block.shape], set.around_on_host, queue, from, to);
  } while (count > queue.capacity);
  events.insert(events.end(), noted.begin(), noted.end());
}

}  // namespace scree::dem

#include "scree/solver/dem/blocks/block_set.hpp"

namespace scree::rigid {
namespace {

SCREE_FUNCTION void follow(int id, Block& block, const Hull& hull, const Surroundings& around,
                           const Journal& journal, const Moment& from, const Moment& to) {
  Witness(id, block, hull, around, journal).follow(from, to);
}

}  // namespace

void follow_on_host(BlockSet& set, int id, const Moment& from, const Moment& to, Journal journal,
                    std::vector<Event>& events) {
  Block& block = set.blocks.host[id];
  const Block before = block;
  std::vector<Event> noted;
  int count = 0;
  do {
    noted.resize(count);
    block = before, count = 0;
    journal.events = noted.data(), journal.count = &count;
    journal.capacity = static_cast<int>(noted.size());
    follow(id, block, set.hulls[block.shape], set.around_on_host, journal, from, to);
  } while (count > journal.capacity);
  events.insert(events.end(), noted.begin(), noted.end());
}

}  // namespace scree::rigid

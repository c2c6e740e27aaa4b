#include "scree/solver/parallel/migration.hpp"

namespace scree {

Migration::Migration(const Communicator& ranks, std::span<const int> destinations,
                     std::span<const int> lengths)
    : ranks_(ranks), first_leaver_{0}, first_value_{0} {
  std::vector<std::vector<int>> records(ranks.size()), sizes(ranks.size());
  for (int record = 0; record < std::ssize(destinations); ++record) {
    if (destinations[record] == ranks.rank()) continue;
    records[destinations[record]].push_back(record);
    sizes[destinations[record]].push_back(lengths.empty() ? 1 : lengths[record]);
  }
  std::vector<int>& outgoing = outbox_starts_.host;
  std::vector<int>& incoming = inbox_starts_.host;
  outgoing = incoming = {0};
  for (const std::vector<int>& to_one_rank : sizes) {
    for (const int size : to_one_rank) outgoing.push_back(outgoing.back() + size);
    first_leaver_.push_back(outbox_starts_.size() - 1);
    first_value_.push_back(outgoing.back());
  }
  for (const int size : joined(ranks.alltoall(sizes))) incoming.push_back(incoming.back() + size);
  leavers_.host = joined(records);
  leavers_.to_device(), outbox_starts_.to_device(), inbox_starts_.to_device();
}

}  // namespace scree

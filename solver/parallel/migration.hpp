// Migration: moves records to the ranks that now own them.
//
// A record is a group of points, a block with its contacts, or a grain. It has any number of
// values. Whatever is sent through one Migration arrives in the same order: by the sender's rank,
// and then by the record's number there.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree {

// The constructor and every call that sends are collective.
class Migration {
 public:
  // Record n is bound for destinations[n], and stays if that is this rank. It has lengths[n]
  // values, or one if there are no lengths. The ranks must outlive the migration.
  Migration(const Communicator& ranks, std::span<const int> destinations,
            std::span<const int> lengths = {});

  // The records that leave. The values of the nth start at outbox_starts()[n], and the last entry
  // there is their total.
  const std::vector<int>& leavers() const { return leavers_.host; }
  const std::vector<int>& outbox_starts() const { return outbox_starts_.host; }
  // The same for the records that arrive.
  int arrivals() const { return inbox_starts_.size() - 1; }
  const DualArray<int>& inbox_starts() const { return inbox_starts_; }

  // Sends one item of a host array for each record that leaves, and returns those that arrive.
  template <class T>
  std::vector<T> send(const std::vector<T>& of_records) const {
    std::vector<T> outgoing, incoming(arrivals());
    outgoing.reserve(leavers().size());
    for (const int record : leavers()) outgoing.push_back(of_records[record]);
    ranks_.alltoall<T>(outgoing, first_leaver_, incoming.data());
    return incoming;
  }

  // Sends an outbox of values that the caller's kernel has filled, and returns the inbox, which is
  // current on the host and on the device.
  template <class T>
  DualArray<T> send(const Space& space, DualArray<T> outbox) const {
    DualArray<T> inbox;
    inbox.host.resize(inbox_starts_.host.back());
    ranks_.alltoall<T>(outbox.to_host(space), first_value_, inbox.host.data());
    inbox.to_device();
    return inbox;
  }

  // The same, with an outbox that a kernel fills from pack(record, k).
  template <class T, class Pack>
  DualArray<T> pack_and_send(const Space& space, const Pack& pack) const {
    DualArray<T> outbox;
    parallel_for(space, "scree::migration::pack", leavers_.size(),
                 PackKernel<T, Pack>{leavers_.device().data(), outbox_starts_.device().data(),
                                     outbox.resize(outbox_starts().back()).data(), pack});
    return send(space, std::move(outbox));
  }

  template <class T, class Pack>
  struct PackKernel {
    const int *leavers, *starts;
    T* outbox;
    Pack pack;

    SCREE_INLINE void operator()(int n) const {
      for (int k = 0; k < starts[n + 1] - starts[n]; ++k)
        outbox[starts[n] + k] = pack(leavers[n], k);
    }
  };

 private:
  const Communicator& ranks_;
  DualArray<int> leavers_, outbox_starts_, inbox_starts_;
  std::vector<int> first_leaver_, first_value_;  // for each destination, and then the total
};

}  // namespace scree

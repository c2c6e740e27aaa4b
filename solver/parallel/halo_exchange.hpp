// The halo exchange: a persistent pattern in which ranks send each other copies of their items.
//
// An item is whatever the caller numbers, such as a tile of nodes, a block or a grain. A kernel
// packs the items into one buffer, a star forest moves it in one round of messages, and a second
// kernel unpacks it. The buffers stay on the device if PETSc and MPI can work there.
#pragma once

#include <cstdint>

#include "scree/solver/core/device.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree {

// One rank's interest in an item that several ranks may hold.
struct Claim {
  // The number of an item that is to become a ghost if another rank offers it.
  static constexpr int kNewGhost = -1;

  std::uint64_t key;   // names the item on all ranks
  int home;            // the rank that matches the claims on this key. All claimants must agree
  int item;            // this rank's number for it
  bool offers = true;  // this rank sends its copy to the others that want one
  bool wants = true;   // this rank receives a copy from each of the others that offer one
  int part = 0;        // tells apart items that have the same key
};

// The other ranks' copies of one value, in the order of those ranks.
template <class T>
struct Copies {
  const T* first;
  int stride, count;
  int from_lower_ranks;

  SCREE_INLINE const T& operator[](int copy) const { return first[copy * stride]; }

  // Adds the copies to this rank's own in the order of the ranks, so that every holder rounds
  // alike.
  SCREE_INLINE T sum_with(const T& own) const {
    T sum{};
    for (int copy = 0; copy < from_lower_ranks; ++copy) sum += (*this)[copy];
    sum += own;
    for (int copy = from_lower_ranks; copy < count; ++copy) sum += (*this)[copy];
    return sum;
  }
};

// All calls that take ranks or a space are collective. On a single rank they do nothing.
class HaloExchange {
 public:
  // An item of which this rank receives copies. Those are numbered from `first` on.
  struct Receiver {
    int item, first, count, from_lower_ranks;
  };

  // Connects owners to ghosts. Rank r gets a ghost of each item in sends[r]. This rank's ghosts are
  // numbered from `first_ghost` on, by their owner's rank and then in the order of its list.
  // Returns how many there are.
  int connect_ghosts(const Communicator& ranks, const std::vector<std::vector<int>>& sends,
                     int first_ghost);
  // Connects the ranks that claim the same key, by a rendezvous at its home (Plimpton and Knight
  // 2021). Each kNewGhost that finds an offer is replaced by a number from `first_ghost` on.
  // Returns how many have.
  int connect(const Communicator& ranks, std::span<Claim> claims, int first_ghost = 0);

  // Gives this rank a ghost of each of the `wanted` items, numbered from `first_ghost` on.
  void connect_to(const Communicator& ranks, std::span<const RemoteIndex> wanted, int first_ghost);

  const std::vector<Receiver>& receivers() const { return receivers_.host; }
  Array<Receiver> receivers_on_device() const { return receivers_.device(); }
  // Where each copy comes from.
  int source_rank(int copy) const { return sources_[copy].rank; }

  // Starts an exchange of `width` values for each item, which a kernel gets from pack(item, k).
  // A GPU gives each item `Lanes` threads. Other work may be done before end().
  template <class T, int Lanes = 1, class Pack>
  void begin(const Space& space, int width, const Pack& pack) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(double) == 0);
    if (!forest_) return;
    width_ = width;
    const std::size_t bytes = width * sizeof(T);
    parallel_for_lanes<Lanes>(
        space, "scree::halo::pack", senders_.size(),
        PackKernel<T, Pack>{senders_.device().data(),
                            reinterpret_cast<T*>(resize(outbox_, slots_ * bytes)), width, pack});
    resize(inbox_, sources_.size() * bytes);
    send(space, static_cast<int>(bytes / sizeof(double)));
  }

  // Waits for the messages, and calls unpack(item, k, copies) in a kernel for each value of each
  // item that receives any.
  template <class T, int Lanes = 1, class Unpack>
  void end(const Space& space, const Unpack& unpack) {
    if (!forest_) return;
    const T* const inbox = reinterpret_cast<const T*>(receive());
    parallel_for_lanes<Lanes>(
        space, "scree::halo::unpack", receivers_.size(),
        UnpackKernel<T, Unpack>{receivers_.device().data(), inbox, width_, unpack});
  }

  // Overwrites the ghosts in a device array, which has `width` values for each item.
  template <int Lanes = 1, class T>
  void update(const Space& space, T* field, int width = 1) {
    begin<T, Lanes>(space, width, FieldAccess<T>{field, width});
    end<T, Lanes>(space, FieldAccess<T>{field, width});
  }

  // Adds the copies that each item of a device array receives to it, in the order of the ranks.
  template <class T>
  void sum(const Space& space, T* field) {
    begin<T>(space, 1, FieldAccess<T>{field, 1});
    end<T>(space, FieldSum<T>{field});
  }

  // The kernels are public because CUDA cannot launch private types.
  struct Sender {
    int item, slot;
  };

  template <class T, class Pack>
  struct PackKernel {
    const Sender* senders;
    T* outbox;
    int width;
    Pack pack;

    SCREE_INLINE void operator()(int n, Lane lane) const {
      const Sender sender = senders[n];
      T* const values = outbox + std::int64_t{sender.slot} * width;
      for (const int k : lane.of(width)) values[k] = pack(sender.item, k);
    }
  };

  template <class T, class Unpack>
  struct UnpackKernel {
    const Receiver* receivers;
    const T* inbox;
    int width;
    Unpack unpack;

    SCREE_INLINE void operator()(int n, Lane lane) const {
      const Receiver to = receivers[n];
      const T* const values = inbox + std::int64_t{to.first} * width;
      for (const int k : lane.of(width))
        unpack(to.item, k, Copies<T>{values + k, width, to.count, to.from_lower_ranks});
    }
  };

  template <class T>
  struct FieldAccess {
    T* field;
    std::int64_t width;

    SCREE_INLINE T operator()(int item, int k) const { return field[item * width + k]; }
    SCREE_INLINE void operator()(int item, int k, const Copies<T>& copies) const {
      field[item * width + k] = copies[0];
    }
  };

  template <class T>
  struct FieldSum {
    T* field;

    SCREE_INLINE void operator()(int item, int /*k*/, const Copies<T>& copies) const {
      field[item] = copies.sum_with(field[item]);
    }
  };

  // Aligned for any vector type.
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

 private:
  static CacheLine* resize(DualArray<CacheLine>& buffer, std::size_t bytes) {
    return buffer.resize((bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine)).data();
  }
  void send(const Space& space, int doubles_in_item);
  const CacheLine* receive();
  void add_copy(int item, RemoteIndex source, int own_rank);
  void finish_connecting(const Communicator& ranks, int slots);

  DualArray<Sender> senders_;
  DualArray<Receiver> receivers_;
  std::vector<RemoteIndex> sources_;  // the rank and the slot of each copy
  DualArray<CacheLine> outbox_, inbox_;
  int slots_ = 0;  // in the outbox
  int width_ = 1;  // of the exchange under way
  std::unique_ptr<StarForest> forest_;
};

}  // namespace scree

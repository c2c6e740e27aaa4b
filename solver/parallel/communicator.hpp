// The ranks that share one simulation, behind an interface that needs no MPI. Every call is
// collective unless it says otherwise.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "scree/solver/parallel/linear_solver.hpp"

namespace scree {

enum class Reduction { kSum, kMax, kMin };

// An item on another rank.
struct RemoteIndex {
  int rank, index;
};

// A fixed pattern in which the ranks fetch each other's items, as PETSc's star forest does (Zhang
// et al. 2022). HaloExchange builds on it.
class StarForest {
 public:
  virtual ~StarForest() = default;
  // Whether the arrays are to lie on the device. Otherwise they must lie on the host.
  virtual bool takes_device_memory() const = 0;
  // An item is `width` doubles. Both arrays must be left alone until end() returns.
  virtual void begin(const double* offered, double* fetched, int width) = 0;
  virtual void end() = 0;
};

// Counts what a rank has received.
struct Traffic {
  double messages = 0, bytes = 0;                // from single other ranks
  double collectives = 0, collective_bytes = 0;  // in calls that all ranks join
};

// Concatenates what came from all ranks, in their order.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> all;
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // How many of the ranks share this one's memory.
  virtual int size_on_node() const = 0;
  // Returns the half of the ranks that this one is in. Only the first call is collective.
  virtual const Communicator& half() const = 0;
  static int size_of_first_half(int size) { return (size + 1) / 2; }
  // Reduces in place. Counts travel as doubles too, which is exact up to 9e15.
  virtual void allreduce(std::span<double> values, Reduction reduction) const = 0;
  virtual std::string broadcast(std::string text, int from) const = 0;
  // Returns the sum over the lower ranks.
  virtual double exclusive_sum(double value) const = 0;
  // This rank offers so many items, and fetches the `wanted` ones. Returns null on a single rank.
  virtual std::unique_ptr<StarForest> make_star_forest(std::span<const RemoteIndex> wanted,
                                                       int offered) const = 0;
  // Returns memory that `fill` writes once on each node, and that all the node's ranks then read.
  // `fill` may throw an Error.
  using Fill = std::function<void(std::byte*)>;
  virtual std::shared_ptr<const std::byte> share_on_node(std::size_t size, const Fill& fill) const;
  // Returns null without PETSc. This call is not collective.
  virtual std::unique_ptr<LinearSolver> linear_solver() const { return nullptr; }
  // Returns the traffic so far. This call is not collective.
  virtual Traffic traffic() const = 0;

  double sum(double value) const { return reduced(value, Reduction::kSum); }
  double max(double value) const { return reduced(value, Reduction::kMax); }
  double min(double value) const { return reduced(value, Reduction::kMin); }
  bool any(bool flag) const { return max(flag ? 1 : 0) > 0; }

  // Sends outgoing[r] to rank r, and returns what came from each rank.
  template <class T>
  std::vector<std::vector<T>> alltoall(const std::vector<std::vector<T>>& outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<std::span<const std::byte>> bytes;
    bytes.reserve(outgoing.size());
    for (const auto& items : outgoing) bytes.push_back(std::as_bytes(std::span(items)));
    std::vector<std::vector<T>> incoming(size());
    alltoall_bytes(bytes, [&](int from, std::size_t byte_count) -> void* {
      incoming[from].resize(byte_count / sizeof(T));
      return incoming[from].data();
    });
    return incoming;
  }

  // The same without copies, where the receiver knows how many items will come. Rank r gets those
  // from starts[r] to starts[r + 1], and `incoming` is filled in the order of the ranks.
  template <class T>
  void alltoall(std::span<const T> outgoing, std::span<const int> starts, T* incoming) const {
    std::vector<std::span<const std::byte>> bytes(size());
    for (int r = 0; r < size(); ++r)
      bytes[r] = std::as_bytes(outgoing.subspan(starts[r], starts[r + 1] - starts[r]));
    alltoall_bytes(bytes, [&](int /*from*/, std::size_t byte_count) -> void* {
      const std::size_t count = byte_count / sizeof(T);
      return std::exchange(incoming, incoming + count);
    });
  }

  // Returns the items of all ranks, in their order.
  template <class T>
  std::vector<T> allgather(const std::vector<T>& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (size() == 1) return own;
    std::vector<T> all(static_cast<std::size_t>(sum(static_cast<double>(own.size()))));
    if (!all.empty()) allgather_items(own.data(), own.size(), sizeof(T), all.data());
    return all;
  }

  // Runs work that may throw an Error on some ranks only. If it does, all throw the same one.
  void fail_together(const std::function<void()>& work) const;

 protected:
  // It is called once for each sender, in the order of the ranks.
  using Allocate = std::function<void*(int from, std::size_t byte_count)>;
  virtual void alltoall_bytes(std::span<const std::span<const std::byte>> outgoing,
                              const Allocate& allocate) const = 0;
  virtual void allgather_items(const void* own, std::size_t count, std::size_t item_bytes,
                               void* all) const = 0;

 private:
  double reduced(double value, Reduction reduction) const {
    allreduce({&value, 1}, reduction);
    return value;
  }
};

// Does the work on the first rank, and throws its Error on all.
inline void on_first_rank(const Communicator& ranks, const std::function<void()>& work) {
  ranks.fail_together([&] {
    if (ranks.rank() == 0) work();
  });
}

// Returns the communicator of one process on its own, which needs no MPI.
std::unique_ptr<Communicator> single_rank();

}  // namespace scree

// The processes that share one simulation. Every call is collective.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace scree {

enum class Reduction { kSum, kMax, kMin };

// Where the copies of an item that several ranks hold are added up.
struct Root {
  int rank, index;
};

// A fixed pattern of sums over items that several ranks hold.
class SharedSum {
 public:
  virtual ~SharedSum() = default;
  // Replaces each item by the sum of its copies, with the same bits on every rank.
  virtual void add_copies(std::span<double> items) = 0;
};

class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // How many of the ranks share this one's memory.
  virtual int size_on_node() const = 0;
  // In place. Counts travel as doubles too, which is exact up to 9e15.
  virtual void reduce(std::span<double> values, Reduction reduction) const = 0;
  virtual std::string broadcast(std::string text, int from) const = 0;
  // Each of this rank's items is `width` doubles and names its root; `root_count` roots are here.
  virtual std::unique_ptr<SharedSum> share(std::span<const Root> items, int root_count,
                                           int width) const = 0;

  double sum(double value) const { return reduced(value, Reduction::kSum); }
  double max(double value) const { return reduced(value, Reduction::kMax); }
  double min(double value) const { return reduced(value, Reduction::kMin); }
  bool any(bool flag) const { return max(flag ? 1 : 0) > 0; }

  // Sends outgoing[r] to rank r, and returns what came from each rank.
  template <class T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>>& outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<std::span<const std::byte>> bytes;
    bytes.reserve(outgoing.size());
    for (const auto& items : outgoing) bytes.push_back(std::as_bytes(std::span(items)));
    std::vector<std::vector<T>> incoming(size());
    exchange_bytes(bytes, [&](int from, std::size_t byte_count) -> void* {
      incoming[from].resize(byte_count / sizeof(T));
      return incoming[from].data();
    });
    return incoming;
  }

  // Runs work that may throw an Error on some ranks only. If it does, all throw the same one.
  void agree(const std::function<void()>& work) const;

 protected:
  using MakeRoom = std::function<void*(int from, std::size_t byte_count)>;
  virtual void exchange_bytes(std::span<const std::span<const std::byte>> outgoing,
                              const MakeRoom& make_room) const = 0;

 private:
  double reduced(double value, Reduction reduction) const {
    reduce({&value, 1}, reduction);
    return value;
  }
};

// What came from all ranks, in their order.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> all;
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// One process on its own, without MPI.
std::unique_ptr<Ranks> single_rank();

}  // namespace scree

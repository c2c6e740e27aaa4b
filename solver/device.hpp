// Where kernels run, and the arrays they work on.
#pragma once

#include <Kokkos_Core.hpp>
#include <span>
#include <utility>
#include <vector>

#include "scree/physics/portable.hpp"

namespace scree {

using Space = Kokkos::DefaultExecutionSpace;

template <class T>
using Array = Kokkos::View<T*, Space::memory_space>;

#ifdef SCREE_HOST_AS_DEVICE
inline constexpr bool kHostSeesDevice = false, kRunsOnHost = false;
#else
inline constexpr bool kHostSeesDevice =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space::memory_space>::accessible;
inline constexpr bool kRunsOnHost =
    Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
#endif

// Its pages cost no memory until they are written.
template <class T>
Array<T> blank_array(const char* label, std::size_t count) {
  return Array<T>(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing), count);
}

// Makes room for `count` items, and some to spare. Growing loses the contents.
template <class T>
void make_room(Array<T>& array, const char* label, std::size_t count) {
  if (count <= array.size()) return;
  array = {};
  array = blank_array<T>(label, count + count / 2);
}

template <class Body>
void for_each(const Space& space, const char* label, int count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  if (count > 0) Kokkos::parallel_for(label, Policy(space, 0, count), body);
}

// For items that take very different times.
template <class Body>
void for_each_uneven(const Space& space, const char* label, int count, const Body& body) {
  using Policy =
      Kokkos::RangePolicy<Space, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>>;
  if (count > 0) Kokkos::parallel_for(label, Policy(space, 0, count, Kokkos::ChunkSize(1)), body);
}

// Calls body(i, before, is_final), which adds its own count to `before`. Returns the total.
template <class Body>
int sum_before(const Space& space, const char* label, int count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  int total = 0;
  if (count > 0) Kokkos::parallel_scan(label, Policy(space, 0, count), body, total);
  return total;
}

// A copy of the values, for kernels.
template <class T>
Array<T> array_of(const char* label, const std::vector<T>& values) {
  Array<T> array = blank_array<T>(label, values.size());
  Kokkos::deep_copy(array, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

// A copy of the values, for the host.
template <class T>
std::vector<T> vector_of(const Array<T>& array) {
  std::vector<T> values(array.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), array);
  return values;
}

// Calls body(i, sum), which adds to `sum`. Whole numbers give the same total in any order.
template <class Body>
std::int64_t sum_over(const Space& space, const char* label, int count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  std::int64_t total = 0;
  if (count > 0) Kokkos::parallel_reduce(label, Policy(space, 0, count), body, total);
  return total;
}

enum class Side { kHost, kDevice };

// A vector that kernels can use too. Where the host sees the device there is only one copy.
template <class T>
class Mirrored {
 public:
  std::vector<T> host;

  int size() const { return static_cast<int>(host.size()); }

  // Valid from the last resize() or to_device() until the host vector changes size.
  Array<T> device() const {
    return Array<T>(kHostSeesDevice ? const_cast<T*>(host.data()) : copy_.data(), host.size());
  }
  const T* data(Side side) const {
    return side == Side::kHost || kHostSeesDevice ? host.data() : copy_.data();
  }
  // For a kernel's results.
  Array<T> resize(std::size_t count) {
    host.resize(count);
    if constexpr (!kHostSeesDevice) make_room(copy_, "scree::mirror", count);
    return device();
  }
  Array<T> to_device() {
    resize(host.size());
    if constexpr (!kHostSeesDevice) Kokkos::deep_copy(device(), on_host());
    return device();
  }
  std::vector<T>& to_host(const Space& space) {
    space.fence();
    if constexpr (!kHostSeesDevice) Kokkos::deep_copy(on_host(), device());
    return host;
  }

 private:
  Kokkos::View<T*, Kokkos::HostSpace> on_host() {
    return Kokkos::View<T*, Kokkos::HostSpace>(host.data(), host.size());
  }

  Array<T> copy_;
};

}  // namespace scree

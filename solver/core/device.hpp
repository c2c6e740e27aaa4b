// The execution space, its arrays, and thin wrappers around the parallel loops of Kokkos.
#pragma once

#include <Kokkos_Core.hpp>
#include <span>
#include <utility>
#include <vector>

#include "scree/physics/portable.hpp"
#include "scree/solver/core/device_traffic.hpp"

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

// The pages of such an array cost no memory until they are written.
template <class T>
Array<T> uninitialised_array(const char* label, std::size_t count) {
  return Array<T>(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing), count);
}

// Grows the array to hold `count` items and half as many again. Growing loses the contents.
template <class T>
void ensure_capacity(Array<T>& array, const char* label, std::size_t count) {
  if (count <= array.size()) return;
  array = {};
  array = uninitialised_array<T>(label, count + count / 2);
}

// The first so many items of a buffer, which grows if it must and then loses its contents.
template <class T>
Array<T> reserve_view(Array<T>& buffer, const char* label, std::size_t count) {
  ensure_capacity(buffer, label, count);
  return Array<T>(buffer.data(), count);
}

// Waits for the kernels that have been launched.
inline void fence(const Space& space) {
  ++device_traffic.fences;
  space.fence();
}

// Waits for those of other libraries too.
inline void fence_all_streams() {
  ++device_traffic.fences;
  Kokkos::fence();
}

// Sets the values in a kernel.
template <class T>
void fill_array(const Space& space, const Array<T>& array, const std::type_identity_t<T>& value) {
  ++device_traffic.launches;
  Kokkos::deep_copy(space, array, value);
}

// How many threads a GPU runs at once, for a kernel that uses many registers.
int resident_threads();

// On a GPU, one thread in so many takes an item. Where there are too few items to fill it, they are
// spread over more warps, so that fewer of them wait for each other's branches.
int thread_stride(int count);

namespace detail {

// Small blocks of threads reach all of a GPU's multiprocessors, even in a short launch.
template <class... Traits>
using Range =
    Kokkos::RangePolicy<Space, Kokkos::IndexType<int>, Kokkos::LaunchBounds<64>, Traits...>;

template <class Body>
struct Strided {
  Body body;
  int stride;

  SCREE_INLINE void operator()(int thread) const {
    if (thread % stride == 0) body(thread / stride);
  }
};

}  // namespace detail

template <class Body>
void parallel_for(const Space& space, const char* label, int count, const Body& body) {
  if (count <= 0) return;
  ++device_traffic.launches;
  if constexpr (kRunsOnHost) {
    Kokkos::parallel_for(label, detail::Range<>(space, 0, count), body);
  } else {
    const int stride = thread_stride(count);
    Kokkos::parallel_for(label, detail::Range<>(space, 0, count * stride),
                         detail::Strided<Body>{body, stride});
  }
}

// With dynamic scheduling, for items that take very different times.
template <class Body>
void parallel_for_dynamic(const Space& space, const char* label, int count, const Body& body) {
  if constexpr (kRunsOnHost) {
    using Policy = detail::Range<Kokkos::Schedule<Kokkos::Dynamic>>;
    if (count <= 0) return;
    ++device_traffic.launches;
    Kokkos::parallel_for(label, Policy(space, 0, count, Kokkos::ChunkSize(1)), body);
  } else {
    parallel_for(space, label, count, body);
  }
}

// One of the threads that share an item, such as a tile with its nodes. They cannot synchronise.
class Lane {
 public:
  // A strided loop: `for (const int node : lane.of(kTileNodes))`.
  struct Loop {
    int index, count, stride;

    SCREE_INLINE Loop begin() const { return *this; }
    SCREE_INLINE int end() const { return count; }
    SCREE_INLINE bool operator!=(int limit) const { return index < limit; }
    SCREE_INLINE void operator++() { index += stride; }
    SCREE_INLINE int operator*() const { return index; }
  };

  SCREE_INLINE Lane(int rank, int size) : rank_(rank), size_(size) {}
  SCREE_INLINE Loop of(int count) const { return {rank_, count, size_}; }

 private:
  int rank_, size_;
};

namespace detail {

template <int Width, class Body>
struct InLanes {
  Body body;

  SCREE_INLINE void operator()(int thread) const {
    body(thread / Width, Lane(thread % Width, Width));
  }
};

}  // namespace detail

// Calls body(item, lane). A CPU thread takes a whole item. A GPU gives it `Width` adjacent threads,
// whose memory accesses then coalesce.
template <int Width, class Body>
void parallel_for_lanes(const Space& space, const char* label, int count, const Body& body) {
  constexpr int kWidth = kRunsOnHost ? 1 : Width;
  // Without the hint, Kokkos passes a large body through constant memory, and waits to do so.
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>,
                                     Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  if (count <= 0) return;
  ++device_traffic.launches;
  Kokkos::parallel_for(label, Policy(space, 0, count * kWidth),
                       detail::InLanes<kWidth, Body>{body});
}

// An exclusive prefix sum. It calls body(i, before, is_final), which adds its own count to
// `before`, and returns the total.
template <class Body>
int parallel_scan(const Space& space, const char* label, int count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  int total = 0;
  if (count <= 0) return total;
  device_traffic += {.bytes = sizeof total, .fences = 1, .launches = 1};
  Kokkos::parallel_scan(label, Policy(space, 0, count), body, total);
  return total;
}

// Calls body(i, parts...). Each result is a number to sum into, or one of the reducers of Kokkos.
template <class Body, class... Results>
void parallel_reduce_to(const Space& space, const char* label, int count, const Body& body,
                        Results&&... results) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  device_traffic += {.bytes = sizeof(double) * sizeof...(results), .fences = 1, .launches = 1};
  Kokkos::parallel_reduce(label, Policy(space, 0, count), body, std::forward<Results>(results)...);
}

// Calls body(i, sum), which adds to `sum`. The sum is an integer, so its order does not matter.
template <class Body>
std::int64_t parallel_reduce(const Space& space, const char* label, int count, const Body& body) {
  std::int64_t total = 0;
  if (count > 0) parallel_reduce_to(space, label, count, body, total);
  return total;
}

// These two copy between the host and the device, and return once that is done. Given a space,
// Kokkos needs one fence for it instead of two.
template <class T>
void upload(const Space& space, const T* from, T* to, std::size_t count) {
  if (count == 0) return;
  device_traffic += {.bytes = static_cast<std::int64_t>(count * sizeof(T)), .fences = 1};
  if (from == to) return;
  Kokkos::deep_copy(space, Array<T>(to, count),
                    Kokkos::View<const T*, Kokkos::HostSpace>(from, count));
  space.fence();
}
template <class T>
void download(const Space& space, const T* from, T* to, std::size_t count) {
  if (count == 0) return;
  device_traffic += {.bytes = static_cast<std::int64_t>(count * sizeof(T)), .fences = 1};
  if (from == to) return;
  Kokkos::deep_copy(space, Kokkos::View<T*, Kokkos::HostSpace>(to, count),
                    Array<const T>(from, count));
  space.fence();
}

// A copy of the values, for kernels.
template <class T>
Array<T> copy_to_device(const char* label, const std::vector<T>& values) {
  Array<T> array = uninitialised_array<T>(label, values.size());
  upload(Space(), values.data(), array.data(), values.size());
  return array;
}

// A copy of the values, for the host.
template <class T>
std::vector<std::remove_const_t<T>> copy_to_host(const Array<T>& array) {
  std::vector<std::remove_const_t<T>> values(array.size());
  download(Space(), array.data(), values.data(), values.size());
  return values;
}

// Calls read(std::span) with the values, which are copied only if the host cannot see them.
template <class T, class Read>
void read_on_host(const Array<T>& array, const Read& read) {
  if constexpr (kHostSeesDevice) {
    device_traffic += {.bytes = static_cast<std::int64_t>(array.size() * sizeof(T)), .fences = 1};
    read(std::span<const T>(array.data(), array.size()));
  } else {
    const auto values = copy_to_host(array);
    read(std::span<const T>(values));
  }
}

enum class Side { kHost, kDevice };

// A host vector with a copy on the device, like Kokkos::DualView. Where the host can read the
// device's memory, there is only the vector.
template <class T>
class DualArray {
 public:
  std::vector<T> host;

  int size() const { return static_cast<int>(host.size()); }

  // The view is valid from the last resize() or to_device() until the host vector changes size.
  Array<T> device() const {
    return Array<T>(kHostSeesDevice ? const_cast<T*>(host.data()) : copy_.data(), host.size());
  }
  const T* data(Side side) const {
    return side == Side::kHost || kHostSeesDevice ? host.data() : copy_.data();
  }
  // Sizes both copies without a transfer, for a kernel to write its results into.
  Array<T> resize(std::size_t count) {
    host.resize(count);
    if constexpr (!kHostSeesDevice) ensure_capacity(copy_, "scree::mirror", count);
    return device();
  }
  Array<T> to_device() {
    upload(Space(), host.data(), resize(host.size()).data(), host.size());
    return device();
  }
  // Sizes both copies and clears the device's, without a transfer or a fence, for a kernel's sums.
  Array<T> zeroed(const Space& space, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    char* const bytes = reinterpret_cast<char*>(resize(count).data());
    fill_array(space, Array<char>(bytes, count * sizeof(T)), 0);
    return device();
  }
  std::vector<T>& to_host(const Space& space) {
    download(space, data(Side::kDevice), host.data(), host.size());
    return host;
  }

 private:
  Array<T> copy_;
};

// An array that kernels make. The host gets a copy only when it asks for one.
template <class T>
class DeviceArray {
 public:
  int size() const { return values_.size(); }
  // Kernels may only read this view.
  Array<T> device() const { return values_.device(); }
  // Kernels may write to these two. Growing loses the contents.
  Array<T> modify() { return resize(size()); }
  Array<T> resize(std::size_t count) {
    is_on_host_ = false;
    return values_.resize(count);
  }

  const std::vector<T>& host() const {
    return std::exchange(is_on_host_, true) ? values_.host : values_.to_host(Space());
  }
  // Calls change(std::vector&), and copies the outcome to the device.
  template <class Change>
  void edit_on_host(const Change& change) {
    host();
    change(values_.host);
    values_.to_device();
  }

 private:
  mutable DualArray<T> values_;
  mutable bool is_on_host_ = true;
};

}  // namespace scree

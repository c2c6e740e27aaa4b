// Stream compaction, sorting and searching on the device.
#pragma once

#include "scree/solver/core/device.hpp"

namespace scree {

template <class T>
struct Appender {
  T* items;
  int room;
  int& count;
  bool is_final;  // Only in this pass is `count` the place of the next item.

  SCREE_INLINE void operator()(const T& item) const {
    if (is_final && count < room) items[count] = item;
    ++count;
  }
};

// Stream compaction: returns what body(i, Appender<T>) appends, in the order of i. The result lies
// in the buffer, which grows if it must. The body may be called several times for each i.
template <class T, class Body>
Array<T> collect(const Space& space, const char* label, int count, Array<T>& buffer,
                 const Body& body) {
  for (;;) {
    T* const items = buffer.data();
    const int room = static_cast<int>(buffer.size());
    const int total = parallel_scan(
        space, label, count, KOKKOS_LAMBDA(int i, int& before, bool is_final) {
          body(i, Appender<T>{items, room, before, is_final});
        });
    if (total <= room) return Array<T>(items, total);
    ensure_capacity(buffer, label, total);
  }
}

// The result of collect(), with its buffer.
template <class T>
class Collection {
 public:
  template <class Body>
  Array<T> collect(const Space& space, const char* label, int count, const Body& body) {
    return items_ = scree::collect(space, label, count, buffer_, body);
  }
  int size() const { return static_cast<int>(items_.size()); }
  const Array<T>& items() const { return items_; }

 private:
  Array<T> buffer_, items_;
};

// Turns counts into their starts, in place. The total is stored after the last, and returned.
int exclusive_scan(const Space& space, int* counts, int size);

// Items are ordered by `major`, `key`, `minor` and `index`. No two have the same index, so the
// order is unique.
struct SortItem {
  std::uint64_t key;
  int major = 0, minor = 0, index = 0;

  SCREE_INLINE bool has_key_of(const SortItem& other) const {
    return major == other.major && key == other.key && minor == other.minor;
  }
  SCREE_INLINE bool operator<(const SortItem& other) const {
    if (major != other.major) return major < other.major;
    if (key != other.key) return key < other.key;
    return minor != other.minor ? minor < other.minor : index < other.index;
  }
};

void sort_items(const Space& space, const Array<SortItem>& items);

// Returns the index at which key_at(index) is the key, or -1. The keys are in ascending order.
template <class Key, class KeyAt>
SCREE_INLINE int binary_search(int count, const Key& key, const KeyAt& key_at) {
  if (count == 0) return -1;
  int first = 0;
  for (; count > 1; count -= count / 2) first += key < key_at(first + count / 2) ? 0 : count / 2;
  return key_at(first) == key ? first : -1;
}

template <class T>
SCREE_INLINE int find_sorted(const T* values, int count, const T& value) {
  return binary_search(count, value, [&](int n) { return values[n]; });
}

}  // namespace scree

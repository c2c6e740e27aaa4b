// Manifold reduction: keeps a few contact points that stand for many.
#pragma once

#include "scree/physics/contact/contact_point.hpp"

namespace scree {

// An item has a point, a normal and a gap. When there is no more room, the two most alike are
// merged and the deeper one stays, which keeps the manifold as wide as possible.
template <class Item, int kMost>
class ManifoldReducer {
 public:
  static constexpr int kCapacity = kMost;

  // `size` is the length that counts as much as a difference of a radian between normals.
  SCREE_FUNCTION ManifoldReducer(Item* items, double size) : items_(items), size_(size) {}
  SCREE_INLINE int count() const { return count_; }

  SCREE_FUNCTION void add(const Item& item) {
    Pair nearest{0, 0, kInfinity};
    for (int c = 0; c < count_; ++c) nearest.consider(c, c, difference(items_[c], item));
    if (nearest.difference > square(kSame) && count_ < kCapacity) {
      items_[count_++] = item;
      return;
    }
    for (int a = 0; a < count_ && nearest.difference > square(kSame); ++a) {
      for (int b = 0; b < a; ++b) nearest.consider(a, b, difference(items_[a], items_[b]));
    }
    // If the pair is two old ones, the new one takes the place that merging them frees.
    const Item rival = nearest.a == nearest.b ? item : items_[nearest.b];
    if (nearest.a != nearest.b) items_[nearest.b] = item;
    if (rival.gap < items_[nearest.a].gap) items_[nearest.a] = rival;
  }

 private:
  static constexpr double kSame = 2e-3;

  struct Pair {
    int a, b;
    double difference;
    SCREE_INLINE void consider(int i, int j, double d) {
      if (d < difference) *this = {i, j, d};
    }
  };
  SCREE_INLINE double difference(const Item& a, const Item& b) const {
    return norm_squared(a.point - b.point) / square(size_) + norm_squared(a.normal - b.normal);
  }

  Item* items_;
  double size_;
  int count_ = 0;
};

}  // namespace scree

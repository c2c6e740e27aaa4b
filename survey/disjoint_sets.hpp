// Union-find with path halving: items that are joined into groups, pair by pair.
#pragma once

#include <numeric>
#include <vector>

namespace scree::survey {

class DisjointSets {
 public:
  explicit DisjointSets(int count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  // The least item of its group.
  int of(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  void join(int a, int b) {
    a = of(a), b = of(b);
    (a < b ? parent_[b] : parent_[a]) = a < b ? a : b;
  }

  // The items of each group, in order. An item that is not wanted must be alone, and is left out.
  template <class Wanted>
  std::vector<std::vector<int>> lists(const Wanted& is_wanted) {
    std::vector<std::vector<int>> all;
    std::vector<std::size_t> place(parent_.size());
    for (int item = 0; item < std::ssize(parent_); ++item) {
      if (!is_wanted(item)) continue;
      if (of(item) == item) place[item] = all.size(), all.emplace_back();
      all[place[of(item)]].push_back(item);
    }
    return all;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace scree::survey

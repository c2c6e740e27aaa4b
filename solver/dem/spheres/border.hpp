// Divides the grains among the ranks, and keeps copies of the spheres across the borders. Both
// ranks of a pair compute it alike, so no force is sent back. Every call is collective.
#pragma once

#include "scree/solver/dem/spheres/memory.hpp"
#include "scree/solver/dem/spheres/store.hpp"
#include "scree/solver/parallel/ranks.hpp"

namespace scree::grains {

// What a rank holds between two lists.
struct Holding {
  std::vector<Grain> grains;
  std::vector<Memory> pairs, walls;
};

class Border {
 public:
  // The arguments outlive it.
  Border(const Rules& on_host, const Scales& scales, const Ranks& ranks)
      : rules_(on_host), scales_(scales), ranks_(ranks) {}

  // Gives each rank a box of about equal work, and sorts its grains by place.
  void deal(Holding& holding);
  void find_ghosts(const Space& space, Store& store);
  void update_ghosts(const Space& space, Store& store);

 private:
  void sort(std::vector<Grain>& grains) const;
  std::vector<Box> regions(const std::vector<Grain>& grains) const;

  const Rules& rules_;
  const Scales& scales_;
  const Ranks& ranks_;
  Vec3 middle_;  // of this rank's region
  std::unique_ptr<Fetch> fetch_;
};

}  // namespace scree::grains

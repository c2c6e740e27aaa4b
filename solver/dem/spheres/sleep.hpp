// Which grains are awake. They are grouped in tiles, which sleep once nothing has stirred in them
// or next to them for a while.
#pragma once

#include "scree/solver/core/saved.hpp"
#include "scree/solver/dem/spheres/store.hpp"
#include "scree/solver/dem/spheres/wall_law.hpp"
#include "scree/solver/parallel/ranks.hpp"

namespace scree::grains {

// Between reviews. A wave crosses less than a tile in that time.
inline constexpr int kReviewSteps = 16;

struct Tiles {
  Lattice lattice;
  double* stirred_at;  // s

  // Threads that meet here write the same value.
  SCREE_INLINE void stir(Vec3 place, double time) const {
    stirred_at[lattice.cell_at(place)] = time;
  }
};

class Sleep {
 public:
  // The ranks outlive it.
  Sleep(const Scene& scene, const Scales& scales, const Period& period, Vec3 origin,
        const Ranks& ranks);

  Tiles tiles() const { return {lattice_, stirred_at_.device().data()}; }
  void stir(const Space& space, const std::vector<Grain>& grains, double time);
  void stir_all(double time);
  // Collective. Sets the state of each free grain, and returns whether any of this rank has
  // changed.
  bool review(const Space& space, const StoreView& store, const WallsView& walls, double time);
  double calm_time() const { return calm_time_; }
  bool at_rest(double time) const { return time - last_stirred_ > calm_time_; }

  void save(const Space& space, Snapshot& snapshot);
  void restore(const Saved& saved);

 private:
  const Ranks& ranks_;
  Lattice lattice_;
  double edge_, rest_speed_, calm_time_;
  bool may_sleep_;
  Mirrored<double> stirred_at_;
  Array<int> is_awake_;
  Selection moving_;  // of the tools
  double last_stirred_ = 0;
};

}  // namespace scree::grains

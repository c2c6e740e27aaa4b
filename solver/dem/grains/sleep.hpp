// Decides which grains sleep. Space is divided into tiles, and the grains of a tile sleep once
// nothing has moved in it or next to it for the rest time.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/dem/grains/wall_law.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::grains {

// The steps between two reviews. A wave crosses less than a tile in that time.
inline constexpr int kReviewSteps = 16;

struct SleepTiles {
  CellGrid grid;
  double* active_at;  // s, when each tile was last active

  // Threads that race here write the same value.
  SCREE_INLINE void activate(Vec3 place, double time) const {
    active_at[grid.cell_at(place)] = time;
  }
};

class Sleep {
 public:
  // The ranks must outlive it.
  Sleep(const Scene& scene, const Scales& scales, const Periodicity& period, Vec3 origin,
        const Communicator& ranks);

  SleepTiles view() const { return {grid_, active_at_.device().data()}; }
  void activate(const Space& space, const std::vector<Grain>& grains, double time);
  void activate_all(double time);
  // Collective. Sets the state of each free grain, and returns whether any has changed on this
  // rank.
  bool review(const Space& space, const StoreView& store, const WallsView& walls, double time);
  double rest_time() const { return rest_.time; }
  bool at_rest(double time) const { return rest_.has_rested(time - last_active_); }

  void save(const Space& space, Snapshot& snapshot);
  void restore(const SavedState& saved);

 private:
  const Communicator& ranks_;
  CellGrid grid_;
  double edge_;  // m, of a tile
  RestRule rest_;
  bool may_sleep_;
  DualArray<double> active_at_;
  Array<int> is_awake_;
  IndexList moving_;  // the blocks that wake the grains near them
  double last_active_ = 0;
};

}  // namespace scree::grains

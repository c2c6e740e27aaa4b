// Divides the grains among the ranks, and keeps copies of the spheres across the borders. Both
// ranks of a pair compute it alike, so no force is sent back. Every call is collective.
#pragma once

#include "scree/solver/dem/spheres/contact_history.hpp"
#include "scree/solver/dem/spheres/grain_store.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::grains {

class Decomposition {
 public:
  // The arguments outlive it.
  Decomposition(const Parameters& on_host, double cell, const Communicator& ranks)
      : params_(on_host), cell_(cell), ranks_(ranks), partition_(ranks) {}

  // Gives each rank a box of about equal work, and sorts its grains by place.
  void migrate(const Space& space, std::vector<Grain>& grains, HistoryTable& pairs,
               HistoryTable& walls);
  void find_ghosts(const Space& space, GrainStore& store);
  void update_ghosts(const Space& space, GrainStore& store) {
    halo_.update(space, store.view().spheres);
  }

 private:
  void send_leavers(const Space& space, std::vector<Grain>& grains, HistoryTable& pairs,
                    HistoryTable& walls);

  const Parameters& params_;
  double cell_;
  const Communicator& ranks_;
  Partition partition_;
  HaloExchange halo_;
};

}  // namespace scree::grains

// The domain decomposition of the grains. Each rank owns a stretch of a Morton curve, and has
// ghosts of the spheres near it. Both ranks of a pair compute it alike, so no force is sent back.
// Every call is collective.
#pragma once

#include "scree/solver/dem/grains/contact_history.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::grains {

class Decomposition {
 public:
  // The parameters and the ranks must outlive it. `cell` is the curve's resolution, in m.
  Decomposition(const Parameters& on_host, double cell, const Communicator& ranks)
      : params_(on_host), cell_(cell), ranks_(ranks), partition_(ranks) {}

  // Balances the work, moves grains and their histories to their owners, and sorts the grains along
  // the curve, so that neighbours in space are neighbours in memory.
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

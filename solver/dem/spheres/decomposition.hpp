// Divides the grains among the ranks, and keeps copies of the spheres across the borders. Both
// ranks of a pair compute it alike, so no force is sent back. Every call is collective.
#pragma once

#include "scree/solver/dem/spheres/contact_history.hpp"
#include "scree/solver/dem/spheres/grain_store.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::grains {

// What a rank holds between two lists.
struct LocalState {
  std::vector<Grain> grains;
  std::vector<ContactHistory> pairs, walls;
};

class Decomposition {
 public:
  // The arguments outlive it.
  Decomposition(const Parameters& on_host, const Scales& scales, const Communicator& ranks)
      : params_(on_host), scales_(scales), ranks_(ranks), partition_(ranks) {}

  // Gives each rank a box of about equal work, and sorts its grains by place.
  void migrate(LocalState& local);
  void find_ghosts(const Space& space, GrainStore& store);
  void update_ghosts(const Space& space, GrainStore& store);

 private:
  void sort(std::vector<Grain>& grains) const;
  void send_leavers(LocalState& local);

  const Parameters& params_;
  const Scales& scales_;
  const Communicator& ranks_;
  Partition partition_;
  HaloExchange halo_;
};

}  // namespace scree::grains

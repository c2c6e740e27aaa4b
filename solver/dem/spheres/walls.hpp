// The spheres that are near the terrain, a face of the domain or a block, and their contacts.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/spheres/contact_history.hpp"
#include "scree/solver/dem/spheres/grain_store.hpp"
#include "scree/solver/dem/spheres/wall_law.hpp"

namespace scree::grains {

class Walls {
 public:
  explicit Walls(const World& world) : around_(world.on_device()) {}

  // Takes the blocks as they will be half a step on, about which their load acts evenly.
  void update_bodies(const dem::Blocks& blocks, double dt);
  // How far any point of them has come since the list.
  double travel() const;

  // These are as in Pairs.
  void store_history(const Space& space, const StoreView& store, int ids);
  HistoryTable& histories() { return histories_; }
  void build(const Space& space, const StoreView& store);
  void skip_sleepers(const Space& space, const StoreView& store);
  void add_forces(const Space& space, const StoreView& store, double dt, int* crushed);

  // Collective. Adds what the last push has done to the blocks' loads.
  void load_blocks(const Space& space, const Parameters& params, const Communicator& ranks,
                   dem::Blocks& blocks);

  WallsView view() const;

 private:
  WorldView around_;
  DualArray<WallBody> bodies_;
  std::vector<WallBody> listed_bodies_;
  DualArray<FixedWrench> body_loads_;  // the torque is over the tool's reach, in quanta of force
  HistoryTable histories_;
  Array<int> starts_, candidates_;
  Array<WallManifold> manifolds_;
  IndexList near_, active_;
};

}  // namespace scree::grains

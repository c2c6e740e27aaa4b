// The neighbour list between spheres and walls: the terrain, the domain's faces and the blocks.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/grains/contact_history.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/dem/grains/wall_law.hpp"

namespace scree::grains {

class Walls {
 public:
  explicit Walls(const World& world) : around_(world.on_device()) {}

  // Takes the blocks as they will be half a step later, which centres their loads in time.
  void update_bodies(const dem::Blocks& blocks, double dt);
  // A bound on how far any point of a block has moved since the last build, in m.
  double travel() const;

  // These work as in VerletList.
  void store_history(const Space& space, const StoreView& store, int ids);
  HistoryTable& histories() { return histories_; }
  void build(const Space& space, const StoreView& store);
  void skip_sleepers(const Space& space, const StoreView& store);
  void add_forces(const Space& space, const StoreView& store, double dt, int* crushed);

  // Collective. Adds the reactions from the last add_forces() to the blocks' loads.
  void load_blocks(const Space& space, const Parameters& params, const Communicator& ranks,
                   dem::Blocks& blocks);

  WallsView view() const;

 private:
  WorldView around_;
  DualArray<WallBody> bodies_;
  std::vector<WallBody> listed_bodies_;
  // Both parts are in units of force: the torque is over the block's reach.
  DualArray<FixedWrench> body_loads_;
  HistoryTable histories_;
  Array<int> starts_, candidates_;
  Array<WallManifold> manifolds_;
  IndexList near_, active_;
};

}  // namespace scree::grains

// The spheres that are near the terrain, a face of the domain or a block, and their contacts.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/spheres/memory.hpp"
#include "scree/solver/dem/spheres/store.hpp"
#include "scree/solver/dem/spheres/wall_law.hpp"

namespace scree::grains {

class Walls {
 public:
  explicit Walls(const World& world) : around_(world.on_device()) {}

  // Takes the blocks as they will be half a step on, about which their load acts evenly.
  void see(const rigid::Blocks& blocks, double step);
  // How far any point of them has come since the list.
  double travel() const;

  // These are as in Pairs.
  void remember(const Space& space, const StoreView& store, int ids);
  Memories& memories() { return memories_; }
  void list(const Space& space, const StoreView& store);
  void skip_sleepers(const Space& space, const StoreView& store);
  void push(const Space& space, const StoreView& store, double step, int* crushed);

  // Collective. Adds what the last push has done to the blocks' loads.
  void load(const Space& space, const Rules& rules, const Ranks& ranks, rigid::Blocks& blocks);

  WallsView view() const;

 private:
  Surroundings around_;
  Mirrored<Tool> tools_;
  std::vector<Tool> listed_tools_;
  Mirrored<Load> tool_loads_;  // the torque is over the tool's reach, in quanta of force
  Memories memories_;
  Array<int> starts_, candidates_;
  Array<Footing> footings_;
  Selection near_, active_;
};

}  // namespace scree::grains

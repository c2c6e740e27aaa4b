// Inserts grains at the start and by pouring, and removes those that leave the domain.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree::grains {

// The totals of the grains that have left.
struct Exited {
  double count = 0, mass = 0, water = 0;  // the last two in kg

  static void serialize(auto& self, const auto& visit) {
    visit("count", self.count);
    visit("mass", self.mass);
    visit("water", self.water);
  }
};

// Every call but the last three is collective.
class Insertion {
 public:
  // The world, the parameters and the ranks must outlive it.
  Insertion(const Scene& scene, const Scales& scales, const World& world, const Parameters& on_host,
            const Communicator& ranks);

  // Returns the grains of all populations that are not poured, on every rank. Later populations
  // displace earlier ones. A population that gets no grain is bad input.
  std::vector<Grain> at_start(const dem::Blocks& blocks);
  // Refills the box of a poured population once it is empty, and returns all the new grains on
  // every rank.
  std::vector<Grain> pour(const Space& space, const StoreView& store, const dem::Blocks& blocks);
  // Marks the grains that are out of bounds as gone, and returns whether any rank had some.
  bool remove_exited(const Space& space, const StoreView& store);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  bool is_pouring() const;
  int placed() const { return placed_; }
  const Exited& exited() const { return exited_; }

 private:
  bool is_pouring(std::size_t population) const;
  void number(std::vector<Grain>& grains);
  // Fills a population's box once, around the obstacles. `poured` of its count have come before.
  std::vector<Grain> fill(int index, std::int64_t poured, const dem::Blocks& blocks,
                          std::span<const Grain> obstacles = {}) const;
  bool is_free(const Sphere& sphere, const dem::Blocks& blocks) const;

  const Parameters& params_;
  const Communicator& ranks_;
  WorldView around_;
  TerrainView with_barriers_;
  std::uint64_t seed_;
  // These are about the world's origin, and their boxes are cut to the domain.
  std::vector<Population> populations_;
  std::vector<CutSolid> solids_;
  Box bounds_;
  int placed_ = 0;
  std::vector<double> poured_;  // grains so far, for each population
  Exited exited_;
  DualArray<std::int64_t> leaving_;
};

}  // namespace scree::grains

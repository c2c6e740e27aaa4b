// Grains that are poured in, and those that leave.
#pragma once

#include "scree/solver/dem/spheres/grain_store.hpp"
#include "scree/solver/dem/spheres/packing.hpp"

namespace scree::grains {

// What has left.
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
  // All but the scene and the scales outlive it.
  Insertion(const Scene& scene, const Scales& scales, const World& world, const Parameters& on_host,
            const Communicator& ranks);

  // All of them, on every rank.
  std::vector<Grain> at_start(const dem::Blocks& blocks);
  // Refills each poured lot's box that the grains have left. All of them, on every rank.
  std::vector<Grain> pour(const Space& space, const StoreView& store, const dem::Blocks& blocks);
  // Marks those that are out of bounds as gone, and returns whether there were any on any rank.
  bool remove_exited(const Space& space, const StoreView& store);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  bool is_pouring() const;
  int placed() const { return placed_; }
  const Exited& exited() const { return exited_; }

 private:
  bool is_pouring(std::size_t population) const;
  void number(std::vector<Grain>& grains);

  const Parameters& params_;
  const Communicator& ranks_;
  Packer packer_;
  Box bounds_;
  int placed_ = 0;
  std::vector<double> poured_;  // of each lot
  Exited exited_;
  DualArray<std::int64_t> leaving_;
};

}  // namespace scree::grains

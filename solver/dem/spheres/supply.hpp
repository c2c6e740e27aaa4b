// Grains that are poured in, and those that leave.
#pragma once

#include "scree/solver/dem/spheres/placing.hpp"
#include "scree/solver/dem/spheres/store.hpp"

namespace scree::grains {

// What has left.
struct Losses {
  double count = 0, mass = 0, water = 0;  // the last two in kg

  static void each_saved(auto& self, const auto& visit) {
    visit("count", self.count);
    visit("mass", self.mass);
    visit("water", self.water);
  }
};

// Every call but the last three is collective.
class Supply {
 public:
  // All but the scene and the scales outlive it.
  Supply(const Scene& scene, const Scales& scales, const World& world, const Rules& on_host,
         const Ranks& ranks);

  // All of them, on every rank.
  std::vector<Grain> at_start(const rigid::Blocks& blocks);
  // Refills each poured lot's box that the grains have left. All of them, on every rank.
  std::vector<Grain> pour(const Space& space, const StoreView& store, const rigid::Blocks& blocks);
  // Marks those that are out of bounds as gone, and returns whether there were any on any rank.
  bool let_out(const Space& space, const StoreView& store);

  void save(Snapshot& snapshot) const;
  void restore(const Saved& saved);

  bool is_pouring() const;
  int placed() const { return placed_; }
  const Losses& losses() const { return losses_; }

 private:
  bool is_pouring(std::size_t lot) const;
  void number(std::vector<Grain>& grains);

  const Rules& rules_;
  const Ranks& ranks_;
  Placer placer_;
  Box bounds_;
  int placed_ = 0;
  std::vector<double> poured_;  // of each lot
  Losses losses_;
  Mirrored<std::int64_t> leaving_;
};

}  // namespace scree::grains

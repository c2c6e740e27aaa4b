// Where grains start. Every rank places them all alike, on the host.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/spheres/rules.hpp"
#include "scree/solver/geometry/solid.hpp"

namespace scree::grains {

class Placer {
 public:
  // The world and the rules outlive it.
  Placer(const Scene& scene, const World& world, const Rules& on_host);

  // About the world's origin, each with the box that the domain leaves it.
  const std::vector<Lot>& lots() const { return lots_; }

  // Of all the lots that are not poured, without ids. A lot that gets no grain is bad input.
  std::vector<Grain> at_start(const rigid::Blocks& blocks) const;
  // One filling of a poured lot's box, with at most so many. `poured` have come before.
  std::vector<Grain> pour(int lot, std::int64_t poured, const rigid::Blocks& blocks) const;

 private:
  class Draws;
  class Taken;
  using Offer = std::function<bool(const Grain&)>;  // returns whether more are wanted

  std::vector<Grain> fill(int index, std::int64_t poured, const rigid::Blocks& blocks,
                          const Taken& taken) const;
  void pack(Draws& draws, const Offer& offer) const;
  void scatter(Draws& draws, const Offer& offer) const;
  bool is_free(const Ball& sphere, const rigid::Blocks& blocks) const;

  const Rules& rules_;
  Surroundings around_;
  std::uint64_t seed_;
  std::vector<Lot> lots_;
  std::vector<CutSolid> solids_;
};

}  // namespace scree::grains

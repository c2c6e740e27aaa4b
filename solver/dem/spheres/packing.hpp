// Where grains start. Every rank places them all alike, on the host.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/spheres/parameters.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree::grains {

class Packer {
 public:
  // The world and the rules outlive it.
  Packer(const Scene& scene, const World& world, const Parameters& on_host);

  // About the world's origin, each with the box that the domain leaves it.
  const std::vector<Population>& populations() const { return populations_; }

  // Of all the lots that are not poured, without ids. A lot that gets no grain is bad input.
  std::vector<Grain> at_start(const dem::Blocks& blocks) const;
  // One filling of a poured lot's box, with at most so many. `poured` have come before.
  std::vector<Grain> fill(int index, std::int64_t poured, const dem::Blocks& blocks,
                          std::span<const Grain> obstacles = {}) const;

 private:
  bool is_free(const Sphere& sphere, const dem::Blocks& blocks) const;

  const Parameters& params_;
  WorldView around_;
  std::uint64_t seed_;
  std::vector<Population> populations_;
  std::vector<CutSolid> solids_;
};

}  // namespace scree::grains

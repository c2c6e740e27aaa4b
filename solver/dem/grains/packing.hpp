// Generates the initial packing. Every rank places all grains alike, on the host.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/grains/parameters.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree::grains {

class Packer {
 public:
  // The world and the parameters must outlive it.
  Packer(const Scene& scene, const World& world, const Parameters& on_host);

  // These are about the world's origin, and their boxes are cut to the domain.
  const std::vector<Population>& populations() const { return populations_; }

  // Returns the grains of all populations that are not poured, without ids. Later populations
  // displace earlier ones. A population that gets no grain is bad input.
  std::vector<Grain> at_start(const dem::Blocks& blocks) const;
  // Fills a population's box once, around the obstacles. `poured` of its count have come before.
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

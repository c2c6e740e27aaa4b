// Grains as a continuum would have them: stress from the contacts (Weber 1966), and from the
// motion about the mean. Both are collective.
#pragma once

#include "scree/solver/dem/spheres/lattice.hpp"
#include "scree/solver/dem/spheres/records.hpp"
#include "scree/solver/parallel/ranks.hpp"

namespace scree::grains {

// The columns of a probe of stress, from the grains whose centres are in the box.
std::vector<double> average_in(const Box& box, const std::vector<GrainRecord>& grains,
                               const Ranks& ranks);

struct Cells {
  Vec3 corner, edge;  // the nodes are at the middles of the cells
  Period period;
  bool is_planar;
};

// This rank's share of the nodes that have grains about them, weighted linearly.
std::vector<CellRecord> average_on(const Cells& cells, const std::vector<GrainRecord>& grains,
                                   const Ranks& ranks);

}  // namespace scree::grains

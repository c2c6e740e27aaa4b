// Grains as a continuum would have them: stress from the contacts (Weber 1966), and from the
// motion about the mean. Both are collective.
#pragma once

#include "scree/solver/dem/spheres/cell_grid.hpp"
#include "scree/solver/dem/spheres/records.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::grains {

// The columns of a probe of stress, from the grains whose centres are in the box.
std::vector<double> stress_in_box(const Box& box, const std::vector<GrainRecord>& grains,
                                  const Communicator& ranks);

struct CoarseGrid {
  Vec3 corner, edge;  // the nodes are at the middles of the cells
  Periodicity period;
  bool is_planar;
};

// This rank's share of the nodes that have grains about them, weighted linearly.
std::vector<CellRecord> coarse_grain(const CoarseGrid& cells,
                                     const std::vector<GrainRecord>& grains,
                                     const Communicator& ranks);

}  // namespace scree::grains

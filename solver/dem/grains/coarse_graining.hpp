// Coarse graining: continuum fields from grains. The stress has a part from the contacts (Weber
// 1966) and a kinetic part from the motion about the mean. Both functions are collective.
#pragma once

#include "scree/solver/dem/grains/cell_grid.hpp"
#include "scree/solver/dem/grains/records.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::grains {

// Returns the columns of a stress probe, from the grains whose centres are in the box.
std::vector<double> stress_in_box(const Box& box, const std::vector<GrainRecord>& grains,
                                  const Communicator& ranks);

struct CoarseGrid {
  Vec3 corner, edge;  // m; the nodes are at the centres of the cells
  Periodicity period;
  bool is_planar;
};

// Averages with linear weights, and returns this rank's share of the nodes that have grains nearby.
std::vector<CellRecord> coarse_grain(const CoarseGrid& cells,
                                     const std::vector<GrainRecord>& grains,
                                     const Communicator& ranks);

}  // namespace scree::grains

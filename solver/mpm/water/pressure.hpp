// Changes the nodes' pressure so that the volume of each balances.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"
#include "scree/solver/parallel/pressure_solver.hpp"

namespace scree::water {

// Weakly compressible: what flows into a node is stored there, and raises its pressure.
void compress(const Space& space, const NodeList& owned, const Fields& fields);

class Projection {
 public:
  explicit Projection(const Ranks& ranks);

  // Collective. Returns the number of iterations.
  int project(const Space& space, Links& links, const Fields& fields, std::span<const Body> bodies);

 private:
  const Ranks& ranks_;
  std::unique_ptr<pressure::Solver> solver_;
  Mirrored<int> starts_;  // of each owned tile's rows
  Mirrored<pressure::Row> rows_;
  Mirrored<double> changes_;
  std::vector<pressure::BlockGive> gives_;
};

}  // namespace scree::water

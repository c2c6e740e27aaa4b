// Solves for the change of pressure that balances the volume at each node. It is either explicit,
// or an incremental pressure projection (Chorin 1968).
#pragma once

#include "scree/solver/mpm/water/fields.hpp"
#include "scree/solver/parallel/pressure_solver.hpp"

namespace scree::water {

// For weakly compressible water. What flows into a node is stored there, and raises its pressure.
void compress(const Space& space, const NodeList& owned, const NodeState& fields);

class Projection {
 public:
  explicit Projection(const Communicator& ranks);

  // Collective. Returns the number of iterations.
  int project(const Space& space, NodeGraph& graph, const NodeState& fields,
              std::span<const ImmersedBody> bodies);

 private:
  const Communicator& ranks_;
  std::unique_ptr<pressure::Solver> solver_;
  DualArray<int> starts_;  // of each owned tile's rows
  DualArray<pressure::Row> rows_;
  DualArray<double> changes_;
  std::vector<pressure::BlockGive> gives_;
};

}  // namespace scree::water

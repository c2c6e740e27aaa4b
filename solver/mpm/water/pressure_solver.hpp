// Solves the linear system of a projection, by conjugate gradients with algebraic multigrid.
//
// Kernels apply the matrix from its stencils. It is assembled only for the multigrid, which then
// serves for as many steps as pays. Meanwhile nodes get wet or dry, so a sweep of Jacobi's method
// with the present matrix comes before and after each cycle.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/water/neighbours.hpp"

namespace scree::water {

// It names a node in any grid.
struct NodeName {
  mpm::TileKey tile;
  int node;

  SCREE_INLINE bool operator==(const NodeName& other) const {
    return tile == other.tile && node == other.node;
  }
  SCREE_INLINE bool operator<(const NodeName& other) const {
    return tile != other.tile ? tile < other.tile : node < other.node;
  }
};

// A conductance is minus the matrix's entry. It is 0 where the neighbour is not a row of this rank,
// and the column is then the row itself.
struct MatrixRow {
  int columns[kDirections];
  double conductances[kDirections];
  double diagonal;
};

// An entry whose column is a row of another rank.
struct RemoteEntry {
  int row, direction;
  RemoteIndex column;
  double conductance;
};

// This rank's rows, on the device.
struct PressureMatrix {
  Array<NodeName> names;  // ascending
  Array<MatrixRow> rows;
  Array<RemoteEntry> remote;  // in the order of their rows

  SCREE_INLINE int size() const { return static_cast<int>(rows.size()); }
};

struct PressureProblem {
  PressureMatrix matrix;
  const double* residuals;
  LinearSolver::Read take_solution;
  double negligible;                  // A residual of this norm counts as none.
  LinearSolver::Operator add_blocks;  // adds their product to the matrix's, if there are any
};

struct SolveCost {
  int iterations = 0, set_ups = 0;
};

// Every call is collective.
class PressureSolver {
 public:
  // Throws bad input in a program without PETSc.
  PressureSolver(const Space& space, const Communicator& ranks);

  // Throws a numerical failure if it does not converge.
  SolveCost solve(const PressureProblem& problem);

  // A checkpoint holds the multigrid's matrix, so that a restart on as many ranks has equal bits.
  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  // These are public because nvcc allows no kernel in a private function.
  void multiply(const PressureMatrix& matrix, const double* in, double* out);
  void assemble(const PressureMatrix& matrix);
  void apply_lagged(const PressureMatrix& matrix, const double* in, double* out);
  void match_rows(const PressureMatrix& matrix);

 private:
  // The work since the multigrid was set up, in iterations with a fresh one.
  struct Usage {
    int rows = 0, solves = 0;
    double cost = 0;
    bool is_due = true;  // for a new set-up

    static void serialize(auto& self, const auto& visit) {
      visit("rows", self.rows);
      visit("solves", self.solves);
      visit("cost", self.cost);
      visit("is_due", self.is_due);
    }
  };

  LinearSolver::Outcome iterate(const PressureProblem& problem, bool is_fresh, int most_iterations);
  void set_up_multigrid();

  Space space_;
  const Communicator& ranks_;
  std::unique_ptr<LinearSolver> solver_;
  HaloExchange halo_;
  Array<double> remote_values_, product_;

  // The multigrid's matrix, and for each of its rows the present one, or -1.
  Array<NodeName> names_;
  Array<std::int64_t> columns_;
  Array<double> values_;
  Array<int> present_rows_;
  Usage usage_;
  bool is_set_up_ = false;
};

}  // namespace scree::water

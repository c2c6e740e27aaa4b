// A Krylov solver and a multigrid, for symmetric positive definite systems whose rows are divided
// among the ranks. Every call is collective, and all arrays lie where kernels can use them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace scree {

class LinearSolver {
 public:
  // This rank's rows, each with `width` entries. Columns count over all ranks, in their order, and
  // a negative one marks an entry that is not used.
  struct SparseRows {
    int count, width;
    const std::int64_t* columns;
    const double* values;
  };
  // These launch kernels on this rank's part of a vector.
  using Write = std::function<void(double*)>;
  using Read = std::function<void(const double*)>;
  using Operator = std::function<void(const double* in, double* out)>;

  struct System {
    int rows;  // on this rank
    Operator multiply, precondition;
    Write right_side;
    Read take_solution;  // It is called only if the solve converges.
    double negligible;   // A residual of this norm counts as none.
    int most_iterations;
  };
  struct Outcome {
    int iterations;
    std::string failure;  // why it has not converged, or empty
  };

  virtual ~LinearSolver() = default;

  // Builds the multigrid of a matrix, which then serves until the next call.
  virtual void set_up_multigrid(const SparseRows& rows) = 0;
  // Applies one cycle of it, to a vector of that matrix's size.
  virtual void apply_multigrid(const Write& input, const Read& output) = 0;
  // Whether the solver corrects for a preconditioner that is not exact. Not collective.
  virtual bool is_iterative() const = 0;
  // A multigrid must have been set up, since the vectors take its type.
  virtual Outcome solve(const System& system) = 0;
};

}  // namespace scree

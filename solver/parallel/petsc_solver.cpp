// Solves for the water's pressure by conjugate gradients with algebraic multigrid, or as PETSc's
// options ask. Nothing is kept between solves, so a restarted run takes the same steps to the bit.
#include <petscksp.h>

#include <algorithm>
#include <limits>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::pressure {
namespace {

// The tolerance is relative to the residual that the last step's pressure leaves.
constexpr double kTolerance = 1e-4;
constexpr int kMostIterations = 500;
// The hierarchy is built at every step and used a few times, so it pays to make it sparse.
constexpr std::pair<const char*, const char*> kHypreDefaults[] = {
    {"-pc_hypre_boomeramg_coarsen_type", "HMIS"},
    {"-pc_hypre_boomeramg_interp_type", "ext+i"},
    {"-pc_hypre_boomeramg_P_max", "4"},
    {"-pc_hypre_boomeramg_agg_nl", "1"}};

// This suits calls that fail on all ranks alike, as they do with an option that PETSc cannot
// follow.
void check(PetscErrorCode code) {
  if (code == 0) return;
  const char* kind = nullptr;
#if PETSC_VERSION_GE(3, 25, 0)
  const char* detail = nullptr;
#else
  char* detail = nullptr;
#endif
  PetscErrorMessage(code, &kind, &detail);
  const std::string cause = text("PETSc says: ", detail && *detail ? detail : kind);
  if (code == PETSC_ERR_MEM) throw std::runtime_error(cause);
  throw bad_input(cause + ". Check PETSC_OPTIONS");
}

template <class Object, PetscErrorCode (*Destroy)(Object*)>
struct Owned {
  Object object = nullptr;

  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(&object); }
  operator Object() const { return object; }
};
using Matrix = Owned<Mat, MatDestroy>;
using Vector = Owned<Vec, VecDestroy>;
using Krylov = Owned<KSP, KSPDestroy>;

// While it lives, PETSc returns its errors. Otherwise every rank would print a traceback.
struct QuietErrors {
  QuietErrors() { PetscPushErrorHandler(PetscReturnErrorHandler, nullptr); }
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors() { PetscPopErrorHandler(); }
};

// The water's matrix, and the blocks' dense terms, which are applied without being formed.
struct WithBlocks {
  Mat water;
  std::span<const Row> rows;
  std::span<const BlockGive> blocks;
  const Communicator& ranks;
  std::vector<int> bordering;  // the rows that have a block

  void add_blocks(const double* pressure, double* outflow) const {
    struct Load {
      Vec3 force, torque;
    };
    std::vector<Load> loads(blocks.size());
    for (const int r : bordering) {
      loads[rows[r].block].force += pressure[r] * rows[r].area;
      loads[rows[r].block].torque += pressure[r] * rows[r].moment;
    }
    ranks.allreduce({&loads.front().force.x, 6 * loads.size()}, Reduction::kSum);
    for (const int r : bordering) {
      const Row& row = rows[r];
      outflow[r] += blocks[row.block].linear * dot(row.area, loads[row.block].force) +
                    dot(row.moment, blocks[row.block].angular * loads[row.block].torque);
    }
  }

  static PetscErrorCode multiply(Mat shell, Vec in, Vec out) {
    const WithBlocks* self = nullptr;
    const double* pressure = nullptr;
    double* outflow = nullptr;
    PetscCall(MatShellGetContext(shell, static_cast<void*>(&self)));
    PetscCall(MatMult(self->water, in, out));
    PetscCall(VecGetArrayRead(in, &pressure));
    PetscCall(VecGetArray(out, &outflow));
    self->add_blocks(pressure, outflow);
    PetscCall(VecRestoreArrayRead(in, &pressure));
    return VecRestoreArray(out, &outflow);
  }
};

class PetscSolver final : public Solver {
 public:
  explicit PetscSolver(const MpiCommunicator& ranks)
      : ranks_(ranks), communicator_(ranks.communicator()) {
    for (const auto& [name, value] : kHypreDefaults) {
      PetscBool is_given = PETSC_FALSE;
      check(PetscOptionsHasName(nullptr, nullptr, name, &is_given));
      if (is_given == PETSC_FALSE) check(PetscOptionsSetValue(nullptr, name, value));
    }
  }

  int solve(std::span<const Row> rows, std::span<const BlockGive> blocks, double negligible,
            std::span<double> solution) override {
    const auto count = static_cast<PetscInt>(rows.size());
    const double all = ranks_.sum(count);
    if (all == 0) return 0;
    if (all > std::numeric_limits<PetscInt>::max())
      throw bad_input("the water has too many nodes for this PETSc. Use one with 64-bit indices");

    const QuietErrors quiet;
    Matrix water, shell;
    assemble(rows, water);
    WithBlocks terms{water, rows, blocks, ranks_};
    residuals_.clear();
    for (int r = 0; r < count; ++r) {
      residuals_.push_back(rows[r].residual);
      if (rows[r].block != kNone) terms.bordering.push_back(r);
    }
    if (!blocks.empty() && ranks_.any(!terms.bordering.empty())) {
      check(MatCreateShell(communicator_, count, count, PETSC_DETERMINE, PETSC_DETERMINE, &terms,
                           &shell.object));
      check(MatShellSetOperation(shell, MATOP_MULT,
                                 reinterpret_cast<void (*)()>(WithBlocks::multiply)));
    }

    Vector residual, change;
    wrap(residuals_, water, residual);
    wrap(solution, water, change);
    Krylov krylov;
    configure(krylov, shell.object ? shell : water, water, negligible);
    check(KSPSolve(krylov, residual, change));
    return iterations_of(krylov);
  }

 private:
  void assemble(std::span<const Row> rows, Matrix& matrix) {
    const auto count = static_cast<PetscInt>(rows.size());
    const auto first = static_cast<PetscInt>(ranks_.exclusive_sum(count));
    starts_.assign(1, 0);
    columns_.clear();
    values_.clear();
    for (PetscInt r = 0; r < count; ++r) {
      const Row& row = rows[r];
      std::array<std::pair<PetscInt, double>, kNeighbours + 1> entries{{{first + r, row.diagonal}}};
      for (int n = 0; n < kNeighbours; ++n) entries[n + 1] = {row.columns[n], -row.conductances[n]};
      std::ranges::sort(entries);
      for (const auto& [column, value] : entries) {
        if (column == kNone) continue;
        columns_.push_back(column);
        values_.push_back(value);
      }
      starts_.push_back(static_cast<PetscInt>(columns_.size()));
    }
    check(MatCreate(communicator_, &matrix.object));
    check(MatSetSizes(matrix, count, count, PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetType(matrix, MATAIJ));
    // Each of these calls does nothing to the other's kind of matrix.
    check(MatSeqAIJSetPreallocationCSR(matrix, starts_.data(), columns_.data(), values_.data()));
    check(MatMPIAIJSetPreallocationCSR(matrix, starts_.data(), columns_.data(), values_.data()));
    check(MatSetOption(matrix, MAT_SPD, PETSC_TRUE));
  }

  void wrap(std::span<double> values, Mat like, Vector& vector) const {
    PetscInt all = 0;
    check(MatGetSize(like, &all, nullptr));
    const auto count = static_cast<PetscInt>(values.size());
    check(ranks_.size() == 1
              ? VecCreateSeqWithArray(communicator_, 1, count, values.data(), &vector.object)
              : VecCreateMPIWithArray(communicator_, 1, count, all, values.data(), &vector.object));
  }

  void configure(Krylov& krylov, Mat whole, Mat sparse, double negligible) const {
    PC preconditioner = nullptr;
    check(KSPCreate(communicator_, &krylov.object));
    check(KSPSetOperators(krylov, whole, sparse));
    check(KSPSetType(krylov, KSPCG));
    check(KSPSetNormType(krylov, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetTolerances(krylov, kTolerance, negligible, PETSC_DEFAULT, kMostIterations));
    check(KSPGetPC(krylov, &preconditioner));
    check(PCSetUseAmat(preconditioner, PETSC_FALSE));
#ifdef PETSC_HAVE_HYPRE
    check(PCSetType(preconditioner, PCHYPRE));
#else
    check(PCSetType(preconditioner, PCGAMG));
#endif
    check(KSPSetFromOptions(krylov));
  }

  static int iterations_of(KSP krylov) {
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    check(KSPGetConvergedReason(krylov, &reason));
    check(KSPGetIterationNumber(krylov, &iterations));
    if (reason > 0) return static_cast<int>(iterations);
    throw numerical_failure(text("the water's pressure did not converge in ", iterations,
                                 " iterations: PETSc's reason is ", KSPConvergedReasons[reason],
                                 ". Shorten grid.step, or choose another solver in PETSC_OPTIONS"));
  }

  const MpiCommunicator& ranks_;
  MPI_Comm communicator_;
  std::vector<PetscInt> starts_, columns_;
  std::vector<double> values_, residuals_;
};

}  // namespace
}  // namespace scree::pressure

std::unique_ptr<scree::pressure::Solver> scree::MpiCommunicator::pressure_solver() const {
  return std::make_unique<pressure::PetscSolver>(*this);
}

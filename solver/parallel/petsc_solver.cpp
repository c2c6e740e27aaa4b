// Conjugate gradients and algebraic multigrid, or what PETSc's options ask for. With a matrix type
// of the device, such as -mat_type aijkokkos, PETSc and the kernels share their vectors there.
#include <petscksp.h>

#include <limits>

#include "scree/solver/core/device.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"
#include "scree/solver/parallel/petsc_memory.hpp"

namespace scree {
namespace {

// The tolerance is relative to the first residual.
constexpr double kTolerance = 1e-4;
// The hierarchy serves only a few steps of a fast flow, so it pays to make it sparse.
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
  // Returns where to create the object anew.
  Object* reset() {
    Destroy(&object);
    return &object;
  }
  operator Object() const { return object; }
};
using Matrix = Owned<Mat, MatDestroy>;
using Vector = Owned<Vec, VecDestroy>;
using Preconditioner = Owned<PC, PCDestroy>;
using Krylov = Owned<KSP, KSPDestroy>;

// While it lives, PETSc returns its errors. Otherwise every rank would print a traceback.
struct QuietErrors {
  QuietErrors() { PetscPushErrorHandler(PetscReturnErrorHandler, nullptr); }
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors() { PetscPopErrorHandler(); }
};

// Lends PETSc's vectors to kernels. One that lies on the host is copied for a GPU.
class VectorAccess {
 public:
  void read(Vec vector, const LinearSolver::Read& kernels) {
    const double* values = nullptr;
    PetscMemType memory = PETSC_MEMTYPE_HOST;
    check(kIsOnGpu ? VecGetArrayReadAndMemType(vector, &values, &memory)
                   : VecGetArrayRead(vector, &values));
    if (is_shared(memory)) {
      in_turn_with_petsc([&] { kernels(values); });
    } else {
      const Array<double> copy = reserve_view(input_, "scree::petsc::input", size_of(vector));
      upload(Space(), values, copy.data(), copy.size());
      kernels(copy.data());
    }
    check(kIsOnGpu ? VecRestoreArrayReadAndMemType(vector, &values)
                   : VecRestoreArrayRead(vector, &values));
  }

  void write(Vec vector, const LinearSolver::Write& kernels) {
    double* values = nullptr;
    PetscMemType memory = PETSC_MEMTYPE_HOST;
    check(kIsOnGpu ? VecGetArrayWriteAndMemType(vector, &values, &memory)
                   : VecGetArrayWrite(vector, &values));
    if (is_shared(memory)) {
      in_turn_with_petsc([&] { kernels(values); });
    } else {
      const Array<double> copy = reserve_view(output_, "scree::petsc::output", size_of(vector));
      kernels(copy.data());
      download(Space(), copy.data(), values, copy.size());
    }
    check(kIsOnGpu ? VecRestoreArrayWriteAndMemType(vector, &values)
                   : VecRestoreArrayWrite(vector, &values));
  }

 private:
  static constexpr bool kIsOnGpu = kKernelMemory != PETSC_MEMTYPE_HOST;

  static bool is_shared(PetscMemType memory) {
    return kHostSeesDevice || PetscMemTypeDevice(memory);
  }
  static PetscInt size_of(Vec vector) {
    PetscInt size = 0;
    check(VecGetLocalSize(vector, &size));
    return size;
  }
  // PETSc and Kokkos launch their kernels on different streams.
  static void in_turn_with_petsc(const auto& kernels) {
    fence_all_streams();
    kernels();
    fence(Space());
  }

  Array<double> input_, output_;
};

// An Operator behind one of PETSc's shells. No exception may pass through PETSc, so it waits here.
struct Shell {
  const LinearSolver::Operator& apply;
  VectorAccess& access;
  std::exception_ptr& error;

  template <class Object, PetscErrorCode (*GetContext)(Object, void*)>
  static PetscErrorCode call(Object shell, Vec in, Vec out) {
    const Shell* self = nullptr;
    PetscCall(GetContext(shell, static_cast<void*>(&self)));
    try {
      self->access.read(in, [&](const double* input) {
        self->access.write(out, [&](double* output) { self->apply(input, output); });
      });
    } catch (...) {
      self->error = std::current_exception();
      return PETSC_ERR_USER;
    }
    return {};
  }
};

class PetscSolver final : public LinearSolver {
 public:
  explicit PetscSolver(const MpiCommunicator& ranks)
      : ranks_(ranks), communicator_(ranks.communicator()) {
    for (const auto& [name, value] : kHypreDefaults) {
      PetscBool is_given = PETSC_FALSE;
      check(PetscOptionsHasName(nullptr, nullptr, name, &is_given));
      if (is_given == PETSC_FALSE) check(PetscOptionsSetValue(nullptr, name, value));
    }
  }

  void set_up_multigrid(const SparseRows& rows) override {
    if (ranks_.sum(rows.count) > std::numeric_limits<PetscInt>::max())
      throw bad_input("the water has too many nodes for this PETSc. Use one with 64-bit indices");
    const QuietErrors quiet;
    multigrid_.reset();
    assemble(rows);
    check(PCCreate(communicator_, multigrid_.reset()));
    check(PCSetOperators(multigrid_, matrix_, matrix_));
    // Few builds of hypre can work on a device.
    check(PCSetType(multigrid_, PetscDefined(HAVE_HYPRE) && !is_on_device() ? PCHYPRE : PCGAMG));
    check(PCSetFromOptions(multigrid_));
    check(PCSetUp(multigrid_));
  }

  void apply_multigrid(const Write& input, const Read& output) override {
    multigrid_access_.write(input_, input);
    check(PCApply(multigrid_, input_, output_));
    multigrid_access_.read(output_, output);
  }

  bool is_iterative() const override {
    char type[64] = {};
    check(PetscOptionsGetString(nullptr, nullptr, "-ksp_type", type, sizeof type, nullptr));
    return std::string_view(type) != KSPPREONLY && std::string_view(type) != KSPNONE;
  }

  Outcome solve(const System& system) override {
    const QuietErrors quiet;
    std::exception_ptr error;
    Shell product{system.multiply, access_, error}, inverse{system.precondition, access_, error};
    Matrix whole;
    VecType type = nullptr;
    check(MatCreateShell(communicator_, system.rows, system.rows, PETSC_DETERMINE, PETSC_DETERMINE,
                         &product, whole.reset()));
    check(MatShellSetOperation(whole, MATOP_MULT,
                               reinterpret_cast<void (*)()>(Shell::call<Mat, MatShellGetContext>)));
    check(MatGetVecType(matrix_, &type));
    check(MatShellSetVecType(whole, type));
    Vector right_side, solution;
    check(MatCreateVecs(whole, solution.reset(), right_side.reset()));
    access_.write(right_side, system.right_side);

    Krylov krylov;
    configure(krylov, whole, inverse, system);
    const PetscErrorCode code = KSPSolve(krylov, right_side, solution);
    if (error) std::rethrow_exception(error);
    check(code);
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    check(KSPGetConvergedReason(krylov, &reason));
    check(KSPGetIterationNumber(krylov, &iterations));
    if (reason > 0) access_.read(solution, system.take_solution);
    return {static_cast<int>(iterations), reason > 0 ? "" : KSPConvergedReasons[reason]};
  }

 private:
  // PETSc works out the pattern on the host. The values go to a matrix on the device directly.
  void assemble(const SparseRows& rows) {
    const std::size_t entries = std::size_t{1} * rows.count * rows.width;
    const auto first = static_cast<PetscInt>(ranks_.exclusive_sum(rows.count));
    std::vector<PetscInt> row_of(entries), column_of(entries);
    read_on_host(Array<const std::int64_t>(rows.columns, entries), [&](auto columns) {
      for (std::size_t n = 0; n < entries; ++n) {
        row_of[n] = columns[n] < 0 ? -1 : first + static_cast<PetscInt>(n / rows.width);
        column_of[n] = static_cast<PetscInt>(columns[n]);
      }
    });
    check(MatCreate(communicator_, matrix_.reset()));
    check(MatSetSizes(matrix_, rows.count, rows.count, PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetType(matrix_, MATAIJ));
    check(MatSetFromOptions(matrix_));
    check(MatSetPreallocationCOO(matrix_, static_cast<PetscCount>(entries), row_of.data(),
                                 column_of.data()));
    check(MatCreateVecs(matrix_, input_.reset(), output_.reset()));
    if (is_on_device()) {
      fence(Space());
      check(MatSetValuesCOO(matrix_, rows.values, INSERT_VALUES));
    } else {
      read_on_host(Array<const double>(rows.values, entries), [&](auto values) {
        check(MatSetValuesCOO(matrix_, values.data(), INSERT_VALUES));
      });
    }
    check(MatSetOption(matrix_, MAT_SPD, PETSC_TRUE));
  }

  bool is_on_device() const {
    const double* values = nullptr;
    PetscMemType memory = PETSC_MEMTYPE_HOST;
    check(VecGetArrayReadAndMemType(input_, &values, &memory));
    check(VecRestoreArrayReadAndMemType(input_, &values));
    return PetscMemTypeDevice(memory);
  }

  void configure(Krylov& krylov, Mat whole, Shell& inverse, const System& system) const {
    PC shell = nullptr;
    check(KSPCreate(communicator_, krylov.reset()));
    check(KSPSetOperators(krylov, whole, whole));
    check(KSPSetType(krylov, KSPCG));
    check(KSPSetNormType(krylov, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetTolerances(krylov, kTolerance, system.negligible, PETSC_DEFAULT,
                           system.most_iterations));
    check(KSPGetPC(krylov, &shell));
    // The options of a preconditioner are for the multigrid, and must not reach its shell.
    check(PCSetOptionsPrefix(shell, "scree_shell_"));
    check(PCSetType(shell, PCSHELL));
    check(PCShellSetContext(shell, &inverse));
    check(PCShellSetApply(shell, Shell::call<PC, PCShellGetContext>));
    check(KSPSetFromOptions(krylov));
  }

  const MpiCommunicator& ranks_;
  MPI_Comm communicator_;
  Matrix matrix_;
  Preconditioner multigrid_;
  Vector input_, output_;  // of the multigrid
  VectorAccess access_, multigrid_access_;
};

}  // namespace

std::unique_ptr<LinearSolver> MpiCommunicator::linear_solver() const {
  return std::make_unique<PetscSolver>(*this);
}

}  // namespace scree

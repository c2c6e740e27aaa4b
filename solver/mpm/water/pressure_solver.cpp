#include "scree/solver/mpm/water/pressure_solver.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::water {
namespace {

constexpr int kWidth = kDirections + 1;  // of an assembled row, which ends with its diagonal
constexpr int kMostIterations = 500;
// The costs of a set-up and of an iteration with a lagged multigrid, measured against an iteration
// with a fresh one. They are constants so that no result depends on a clock.
constexpr double kSetUpCost = 14, kLaggedCost = 1.35;
// This weight makes Jacobi's method the best smoother for a stencil of seven points.
constexpr double kJacobiWeight = 6.0 / 7;

constexpr const char* kUsage = "multigrid/usage";
constexpr const char* kNames = "multigrid/nodes";
constexpr const char* kColumns = "multigrid/columns";
constexpr const char* kValues = "multigrid/values";

struct ValueAt {
  const double* values;

  SCREE_INLINE double operator()(int row, int /*k*/) const { return values[row]; }
};

void copy_values(const Space& space, int count, const double* from, double* to) {
  parallel_for(
      space, "scree::water::copy_vector", count, KOKKOS_LAMBDA(int r) { to[r] = from[r]; });
}

// These two pass between the present rows and those of the multigrid.
void restrict_residuals(const Space& space, const Array<int>& present, const double* right_side,
                        const double* product, double* residuals) {
  parallel_for(
      space, "scree::water::restrict", static_cast<int>(present.size()), KOKKOS_LAMBDA(int r) {
        residuals[r] = present(r) < 0 ? 0 : right_side[present(r)] - product[present(r)];
      });
}

void add_corrections(const Space& space, const Array<int>& present, const double* corrections,
                     double* solution) {
  parallel_for(
      space, "scree::water::prolong", static_cast<int>(present.size()), KOKKOS_LAMBDA(int r) {
        if (present(r) >= 0) solution[present(r)] += corrections[r];
      });
}

}  // namespace

PressureSolver::PressureSolver(const Space& space, const Communicator& ranks)
    : space_(space), ranks_(ranks), solver_(ranks.linear_solver()) {
  if (!solver_) throw bad_input("incompressible water needs PETSc, which this program lacks");
}

// The rank's own entries are applied while the others' values travel.
void PressureSolver::multiply(const PressureMatrix& matrix, const double* in, double* out) {
  halo_.begin<double>(space_, 1, ValueAt{in});
  const MatrixRow* const rows = matrix.rows.data();
  parallel_for(
      space_, "scree::water::multiply", matrix.size(), KOKKOS_LAMBDA(int r) {
        const MatrixRow& row = rows[r];
        double sum = row.diagonal * in[r];
        for (int n = 0; n < kDirections; ++n) sum -= row.conductances[n] * in[row.columns[n]];
        out[r] = sum;
      });
  double* const fetched = remote_values_.data();
  halo_.end<double>(space_, HaloExchange::FieldAccess<double>{fetched, 1});
  const Array<RemoteEntry> remote = matrix.remote;
  const int count = static_cast<int>(remote.size());
  parallel_for(
      space_, "scree::water::multiply_remote", count, KOKKOS_LAMBDA(int first) {
        const int r = remote(first).row;
        if (first > 0 && remote(first - 1).row == r) return;
        for (int n = first; n < count && remote(n).row == r; ++n)
          out[r] -= remote(n).conductance * fetched[n];
      });
}

void PressureSolver::assemble(const PressureMatrix& matrix) {
  const int count = usage_.rows = matrix.size();
  const double first = ranks_.exclusive_sum(count);
  const auto names = reserve_view(names_, "scree::water::multigrid_names", count);
  const auto columns = reserve_view(columns_, "scree::water::columns", std::size_t{kWidth} * count);
  const auto values = reserve_view(values_, "scree::water::values", columns.size());
  parallel_for(
      space_, "scree::water::assemble", count, KOKKOS_LAMBDA(int r) {
        const MatrixRow& row = matrix.rows(r);
        const std::size_t at = std::size_t{kWidth} * r;
        names(r) = matrix.names(r);
        for (int n = 0; n < kDirections; ++n) {
          columns(at + n) =
              row.conductances[n] > 0 ? static_cast<std::int64_t>(first) + row.columns[n] : -1;
          values(at + n) = -row.conductances[n];
        }
        columns(at + kDirections) = static_cast<std::int64_t>(first) + r;
        values(at + kDirections) = row.diagonal;
      });
  halo_.begin<double>(space_, 1, KOKKOS_LAMBDA(int r, int) { return first + r; });
  halo_.end<double>(
      space_, KOKKOS_LAMBDA(int n, int, const Copies<double>& column) {
        const RemoteEntry& entry = matrix.remote(n);
        const std::size_t at = std::size_t{kWidth} * entry.row + entry.direction;
        columns(at) = static_cast<std::int64_t>(column[0]), values(at) = -entry.conductance;
      });
}

void PressureSolver::set_up_multigrid() {
  is_set_up_ = false;
  solver_->set_up_multigrid({usage_.rows, kWidth, columns_.data(), values_.data()});
  is_set_up_ = true;
}

void PressureSolver::match_rows(const PressureMatrix& matrix) {
  const auto present = reserve_view(present_rows_, "scree::water::present_rows", usage_.rows);
  const Array<NodeName> names = names_;
  parallel_for(
      space_, "scree::water::match_rows", usage_.rows, KOKKOS_LAMBDA(int r) {
        present(r) = find_sorted(matrix.names.data(), matrix.size(), names(r));
      });
  ensure_capacity(product_, "scree::water::product", matrix.size());
}

void PressureSolver::apply_lagged(const PressureMatrix& matrix, const double* in, double* out) {
  const MatrixRow* const rows = matrix.rows.data();
  double* const product = product_.data();
  parallel_for(
      space_, "scree::water::smooth_before", matrix.size(),
      KOKKOS_LAMBDA(int r) { out[r] = kJacobiWeight * in[r] / rows[r].diagonal; });
  multiply(matrix, out, product);
  const Array<int> present(present_rows_.data(), usage_.rows);
  solver_->apply_multigrid(
      [&](double* residuals) { restrict_residuals(space_, present, in, product, residuals); },
      [&](const double* corrections) { add_corrections(space_, present, corrections, out); });
  multiply(matrix, out, product);
  parallel_for(
      space_, "scree::water::smooth_after", matrix.size(),
      KOKKOS_LAMBDA(int r) { out[r] += kJacobiWeight * (in[r] - product[r]) / rows[r].diagonal; });
}

LinearSolver::Outcome PressureSolver::iterate(const PressureProblem& problem, bool is_fresh,
                                              int most_iterations) {
  const PressureMatrix& matrix = problem.matrix;
  const int count = matrix.size();
  const auto apply_fresh = [&](const double* in, double* out) {
    solver_->apply_multigrid(
        [&](double* input) { copy_values(space_, count, in, input); },
        [&](const double* output) { copy_values(space_, count, output, out); });
  };
  return solver_->solve(
      {.rows = count,
       .multiply =
           [&](const double* in, double* out) {
             multiply(matrix, in, out);
             if (problem.add_blocks) problem.add_blocks(in, out);
           },
       .precondition =
           [&](const double* in, double* out) {
             is_fresh ? apply_fresh(in, out) : apply_lagged(matrix, in, out);
           },
       .right_side = [&](double* to) { copy_values(space_, count, problem.residuals, to); },
       .take_solution = problem.take_solution,
       .negligible = problem.negligible,
       .most_iterations = most_iterations});
}

// A multigrid is kept until a solve costs more than the mean of those that it has served, with its
// set-up. That gives the least mean cost, as long as the solves grow dearer.
SolveCost PressureSolver::solve(const PressureProblem& problem) {
  const PressureMatrix& matrix = problem.matrix;
  if (!ranks_.any(matrix.size() > 0)) return {};
  std::vector<RemoteIndex> wanted;
  for (const RemoteEntry& entry : copy_to_host(matrix.remote)) wanted.push_back(entry.column);
  halo_.connect_to(ranks_, wanted, 0);
  ensure_capacity(remote_values_, "scree::water::remote_values", wanted.size());

  int spent = 0;
  if (!usage_.is_due && solver_->is_iterative()) {
    if (!is_set_up_) set_up_multigrid();
    match_rows(matrix);
    const double mean = usage_.cost / usage_.solves;
    const auto [iterations, failure] = iterate(problem, false, static_cast<int>(mean + kSetUpCost));
    if (failure.empty()) {
      const double cost = kLaggedCost * iterations;
      usage_ = {usage_.rows, usage_.solves + 1, usage_.cost + cost, cost > mean};
      return {iterations, 0};
    }
    spent = iterations;
  }

  // A failure must leave what a checkpoint holds as it was.
  if (usage_.is_due) names_ = {}, columns_ = {}, values_ = {};
  const std::tuple before(std::exchange(names_, {}), std::exchange(columns_, {}),
                          std::exchange(values_, {}), usage_);
  try {
    assemble(matrix);
    set_up_multigrid();
    const auto [iterations, failure] = iterate(problem, true, kMostIterations);
    if (!failure.empty()) {
      throw numerical_failure(
          text("the water's pressure did not converge in ", iterations,
               " iterations: PETSc's reason is ", failure,
               ". Shorten grid.step, or choose another solver in PETSC_OPTIONS"));
    }
    usage_ = {usage_.rows, 1, kSetUpCost + iterations, false};
    return {spent + iterations, 1};
  } catch (const Error&) {
    std::tie(names_, columns_, values_, usage_) = before;
    is_set_up_ = false;
    throw;
  }
}

void PressureSolver::save(Snapshot& snapshot) const {
  if (usage_.is_due) return;
  snapshot.add_all(kUsage, std::span(&usage_, 1), true);
  const auto add = [&]<class T>(const char* name, int columns, const Array<T>& array, auto append) {
    snapshot.add(name, {columns, usage_.rows, true, [array, append] {
                          std::vector<double> numbers;
                          for (const T& item : copy_to_host(array)) append(numbers, item);
                          return numbers;
                        }});
  };
  const auto as_number = [](std::vector<double>& numbers, auto value) {
    numbers.push_back(static_cast<double>(value));
  };
  const std::size_t entries = std::size_t{kWidth} * usage_.rows;
  add(kColumns, kWidth, Array<std::int64_t>(columns_.data(), entries), as_number);
  add(kValues, kWidth, Array<double>(values_.data(), entries), as_number);
  add(kNames, 3, Array<NodeName>(names_.data(), usage_.rows),
      [](std::vector<double>& numbers, NodeName name) {
        numbers.insert(numbers.end(),
                       {static_cast<double>(name.tile >> 32),
                        static_cast<double>(name.tile & 0xffffffff), 1.0 * name.node});
      });
}

void PressureSolver::restore(const SavedState& saved) {
  if (saved.rows(std::string(kUsage) + "/rows") != ranks_.size()) return;
  saved.restore_rows<Usage>(kUsage, ranks_.size(), [&](std::int64_t row) {
    return row == ranks_.rank() ? &usage_ : nullptr;
  });
  const std::array own{RowRange{std::llround(ranks_.exclusive_sum(usage_.rows)), usage_.rows}};
  const std::vector<double> parts = saved.read(kNames, 3, own),
                            columns = saved.read(kColumns, kWidth, own);
  std::vector<NodeName> names;
  for (std::size_t at = 0; at < parts.size(); at += 3) {
    names.push_back(
        {static_cast<mpm::TileKey>(parts[at]) << 32 | static_cast<mpm::TileKey>(parts[at + 1]),
         static_cast<int>(parts[at + 2])});
  }
  names_ = copy_to_device("scree::water::multigrid_names", names);
  columns_ = copy_to_device("scree::water::columns",
                            std::vector<std::int64_t>(columns.begin(), columns.end()));
  values_ = copy_to_device("scree::water::values", saved.read(kValues, kWidth, own));
}

}  // namespace scree::water

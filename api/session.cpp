#include "scree/api/case_runner.hpp"
#include "scree/api/launch.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/api/stage_runner.hpp"

namespace scree {

static_assert(static_cast<Status>(Failure::kBadInput) == Status::kBadInput &&
              static_cast<Status>(Failure::kNumerical) == Status::kNumericalFailure &&
              static_cast<Status>(Failure::kCannotWrite) == Status::kCannotWrite);

struct Session::Libraries {
  MpiSession mpi{MPI_COMM_WORLD};
  KokkosSession kokkos;
  MpiCommunicator ranks{MPI_COMM_WORLD};
};

Session::Session() : libraries_(std::make_unique<Libraries>()) {}
Session::~Session() = default;

int Session::rank() const { return libraries_->ranks.rank(); }
int Session::ranks() const { return libraries_->ranks.size(); }

RunOutcome Session::run(const RunOptions& options) const {
  try {
    const MpiCommunicator& ranks = libraries_->ranks;
    api::require_connected(ranks.size());
    io::Case input;
    ranks.fail_together([&] { input = api::read_case_to_run(options); });
    return {input.is_staged ? api::StageRunner(options, input, ranks).execute()
                            : api::CaseRunner(options, input, ranks).execute()};
  } catch (const Error& error) {
    return {static_cast<Status>(error.failure()), error.what()};
  }
}

std::string version() { return "scree " SCREE_VERSION " (" + backend_name() + ")"; }

}  // namespace scree

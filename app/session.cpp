#include "scree/app/campaign.hpp"
#include "scree/app/chain.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/run_folder.hpp"

namespace scree {

static_assert(static_cast<Status>(Failure::kBadInput) == Status::kBadInput &&
              static_cast<Status>(Failure::kNumerical) == Status::kNumericalFailure &&
              static_cast<Status>(Failure::kCannotWrite) == Status::kCannotWrite);

struct Session::Libraries {
  MpiSession mpi{MPI_COMM_WORLD};
  KokkosSession kokkos;
  MpiRanks ranks{MPI_COMM_WORLD};
};

Session::Session() : libraries_(std::make_unique<Libraries>()) {}
Session::~Session() = default;

int Session::rank() const { return libraries_->ranks.rank(); }
int Session::ranks() const { return libraries_->ranks.size(); }

RunOutcome Session::run(const RunOptions& options) const {
  try {
    const MpiRanks& ranks = libraries_->ranks;
    app::require_connected(ranks.size());
    io::Case input;
    ranks.agree([&] { input = app::read_case_to_run(options); });
    return {input.is_staged ? app::Chain(options, input, ranks).carry_out()
                            : app::Campaign(options, input, ranks).carry_out()};
  } catch (const Error& error) {
    return {static_cast<Status>(error.failure()), error.what()};
  }
}

std::string version() { return "scree " SCREE_VERSION " (" + backend_name() + ")"; }

}  // namespace scree

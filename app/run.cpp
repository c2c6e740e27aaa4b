// scree run: starts the ranks, and runs the case on them.
#include "scree/api/prepared_case.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/start.hpp"

namespace scree::app {

int run(const RunOptions& options, int ranks, const std::vector<std::string>& arguments) {
  const auto choose_ranks = [&] {
    const io::Case input = api::read_case_to_run(options);
    return ranks > 0 ? ranks : api::useful_ranks(input);
  };
  return start({options, ranks, arguments}, choose_ranks, &Session::run);
}

}  // namespace scree::app

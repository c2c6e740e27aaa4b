// scree run: starts the ranks, and runs the case on them.
#include "scree/app/commands.hpp"
#include "scree/app/prepared_case.hpp"
#include "scree/app/run_folder.hpp"
#include "scree/app/start.hpp"

namespace scree::app {

int run(const RunOptions& options, int ranks, const std::vector<std::string>& arguments) {
  const auto choose_ranks = [&] {
    const io::Case input = read_case_to_run(options);
    return ranks > 0 ? ranks : useful_ranks(input);
  };
  return start({options, ranks, arguments}, choose_ranks, &Session::run);
}

}  // namespace scree::app

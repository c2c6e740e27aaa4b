// Runs a case in two goes, and then one with a mistake, and prints the three exit statuses.
#include <iostream>
#include <scree/scree.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const scree::Session session;
  scree::RunOptions options;
  options.case_file = argv[1];
  options.folder = argv[2];
  options.quiet = true;
  const auto run = [&] {
    const scree::RunOutcome outcome = session.run(options);
    if (session.rank() == 0)
      std::cout << static_cast<int>(outcome.status) << ' ' << outcome.error << '\n';
  };

  options.stop_requested = [steps = 0]() mutable { return ++steps == 5; };
  run();
  options.stop_requested = nullptr;
  options.restart = true;
  run();
  options.settings = {"run.duration=-1"};
  run();
}

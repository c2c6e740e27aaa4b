// The command line.
#include <CLI/CLI.hpp>
#include <csignal>

#include "scree/app/commands.hpp"
#include "scree/app/console.hpp"
#include "scree/app/launch.hpp"
#include "scree/io/case/case.hpp"
#include "scree/solver/simulation.hpp"

namespace scree::app {
namespace {

void add_case_options(CLI::App& command, CaseOptions& options) {
  command.add_option("CASE", options.path, "A case file, or a folder with a case.toml")
      ->required()
      ->type_name("");
  command.add_option("--set", options.overrides, "Change a key, as block.0.density=2600")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_case_options(command, options.input);
  command.add_option("-o,--output", options.folder, "Folder for results [results/<case name>]")
      ->type_name("DIR");
  command.add_option("-n,--ranks", options.ranks, "MPI ranks [as many as the case gains from]")
      ->type_name("RANKS")
      ->check(CLI::Range(1, 1 << 20).description(""));
  command.add_flag("--overwrite", options.overwrite,
                   "Replace earlier results once the run is done");
}

int dispatch(int argc, char** argv) {
  CLI::App program("Scree simulates rockfall, and the sand and soil that it meets.", "scree");
  program.set_version_flag("--version", "scree " SCREE_VERSION " (" + backend_name() + ")");
  program.require_subcommand(0, 1);
  RunOptions options;
  CLI::App* run_command = program.add_subcommand("run", "Run a case");
  add_run_options(*run_command, options);
  CLI::App* check_command = program.add_subcommand("check", "Read a case and describe it");
  add_case_options(*check_command, options.input);
  const CLI::App* reference_command =
      program.add_subcommand("reference", "Print every key of the case file");

  // Under a launcher, the first rank alone does whatever needs no MPI. The others end with status
  // 0, or the launcher might stop it before it has spoken.
  const bool silent = launcher_rank().value_or(0) != 0;
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return silent ? 0 : program.exit(request);
  } catch (const CLI::ParseError& mistake) {
    if (silent) return 0;
    throw bad_input(std::string(mistake.what()) + ". See scree --help.");
  }
  if (*run_command) return run(options, {argv + 1, argv + argc});
  if (silent) return 0;
  if (*check_command) return check(options.input);
  if (!*reference_command)
    throw bad_input("give a command, as in scree run CASE. See scree --help.");
  print(io::reference_page());
  return 0;
}

}  // namespace
}  // namespace scree::app

// NOLINTNEXTLINE(bugprone-exception-escape): abort_job() takes what is not an Error.
int main(int argc, char** argv) {
  std::set_terminate(scree::app::abort_job);
  // A closed pipe need not end a run, and a limit on file size is a failure to write like another.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return scree::app::dispatch(argc, argv);
  } catch (const scree::Error& error) {
    scree::app::print_error(error.what());
    return static_cast<int>(error.failure());
  }
}

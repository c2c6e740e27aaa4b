// The command line.
#include <CLI/CLI.hpp>
#include <csignal>

#include "scree/api/case_runner.hpp"
#include "scree/api/launcher.hpp"
#include "scree/api/workflows.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/survey.hpp"
#include "scree/app/wall_limit.hpp"
#include "scree/io/case/validation.hpp"

namespace scree::app {
namespace {

struct Options {
  RunOptions run;
  int ranks = 0;
  std::optional<std::string> wall_limit;
  std::string template_name;
  api::ValidationChoice validation;
  std::string reference = "case";
};

void add_set_option(CLI::App& command, RunOptions& options, const std::string& help) {
  command.add_option("--set", options.settings, help)
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_case_options(CLI::App& command, RunOptions& options) {
  command.add_option("CASE", options.case_file, "A case file, or a folder with a case.toml")
      ->required()
      ->type_name("");
  add_set_option(command, options, "Change a key, as block.0.density=2600");
}

void add_study_options(CLI::App& command, RunOptions& options) {
  command.add_option("STUDY", options.case_file, "A study file, or a folder with a study.toml")
      ->required()
      ->type_name("");
  add_set_option(command, options, "Change a key of the study, as samples=512");
}

void add_validation_options(CLI::App& command, Options& options) {
  command
      .add_option("NAME", options.validation.names,
                  "Validation cases, or folders with a validation.toml [all the cases]")
      ->type_name("");
  command.add_flag("--full", options.validation.is_full,
                   "Finer and more runs, the slow cases and the refinement studies");
  add_set_option(command, options.run, "Change a key of the case or of its validation.toml");
}

void add_wall_limit_option(CLI::App& command, Options& options, const std::string& help) {
  command.add_option("--wall-limit", options.wall_limit, help + ", as 90s, 30m, 2h or 23:50:00")
      ->type_name("TIME");
}

void add_run_options(CLI::App& command, Options& options) {
  command.add_option("-o,--output", options.run.folder, "Folder for results [results/<name>]")
      ->type_name("DIR");
  command.add_option("-n,--ranks", options.ranks, "MPI ranks [as many as it gains from]")
      ->type_name("RANKS")
      ->check(CLI::Range(1, 1 << 20).description(""));
  command.add_flag("--overwrite", options.run.overwrite,
                   "Replace earlier results once the new ones are done");
  command.add_flag("--restart", options.run.restart, "Go on from what was saved");
  add_wall_limit_option(command, options, "Save and stop by then");
}

void add_new_options(CLI::App& command, Options& options) {
  std::string names;
  for (const std::string_view name : template_names())
    names.append(names.empty() ? "" : ", ").append(name);
  command.add_option("TEMPLATE", options.template_name, "One of " + names)
      ->required()
      ->type_name("");
  command.add_option("DIR", options.run.folder, "Folder for the case")->required()->type_name("");
}

void add_survey_command(CLI::App& survey, SurveyCommand& options) {
  CLI::App& command = *survey.add_subcommand(options.name, options.help);
  command.add_option("FILE", options.files, options.files_help)->required()->type_name("");
  command.add_option("-n,--threads", options.threads, "Threads [all cores]")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  if (options.flags.empty()) return;
  command
      .add_option("-o,--output", options.folder,
                  "Folder for results [results/survey-" + options.name + "]")
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite,
                   "Replace earlier results once the new ones are done");
  command.add_option("--set", options.settings, "Change a key of the survey, as change.radius=0.3")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  for (SurveyFlag& flag : options.flags) {
    const std::size_t dot = flag.key.find('.');
    CLI::Option* option = flag.values.empty()
                              ? command.add_flag_callback(
                                    flag.name, [&flag] { flag.given.emplace_back(); }, flag.help)
                              : command.add_option(flag.name, flag.given, flag.help)
                                    ->expected(flag.count)
                                    ->allow_extra_args(false)
                                    ->type_name(flag.values)
                                    ->option_text(flag.values);
    if (dot != std::string::npos) option->group("Keys of [" + flag.key.substr(0, dot) + "]");
  }
}

std::string reference_of(const std::string& kind) {
  if (kind == "study") return io::study_reference_page();
  if (kind == "survey") return io::survey_reference_page();
  return kind == "case" ? io::reference_page() : io::validation_reference_page();
}

int run_case(const Request& request) {
  const auto choose_ranks = [&] {
    const io::Case input = api::read_case_to_run(request.options);
    return request.ranks > 0 ? request.ranks : api::useful_ranks(input);
  };
  return run_on_ranks(request, choose_ranks, api::run_case);
}

int run_study(const Request& request) {
  return run_on_ranks(
      request, [&] { return api::ranks_for_study(request.options, request.ranks); },
      api::run_study);
}

int run_validation(const Request& request, const api::ValidationChoice& choice) {
  return run_on_ranks(
      request, [&] { return api::ranks_for_validation(choice, request.ranks); },
      [&](const api::Context& context) { return api::run_validation(context, choice); });
}

int make_report(const std::filesystem::path& folder) {
  const KokkosSession kokkos;
  api::print("The report is " + api::write_report(folder).string() + "\n");
  return 0;
}

int dispatch(int argc, char** argv) {
  CLI::App program("Scree simulates rockfall, and the sand and soil that it meets.", "scree");
  program.set_version_flag("--version", version());
  program.require_subcommand(0, 1);
  Options options;
  CLI::App* run_command = program.add_subcommand("run", "Run a case");
  add_case_options(*run_command, options.run);
  add_run_options(*run_command, options);
  CLI::App* study_command = program.add_subcommand("study", "Vary a case's keys, or fit them");
  add_study_options(*study_command, options.run);
  add_run_options(*study_command, options);
  CLI::App* validate_command = program.add_subcommand("validate", "Compare with measurements");
  add_validation_options(*validate_command, options);
  add_run_options(*validate_command, options);
  CLI::App* survey_command = program.add_subcommand("survey", "From point clouds to a case");
  std::vector<SurveyCommand> survey_steps = survey_commands();
  for (SurveyCommand& step : survey_steps) add_survey_command(*survey_command, step);
  survey_command->require_subcommand(1);
  CLI::App* check_command = program.add_subcommand("check", "Read a case and describe it");
  add_case_options(*check_command, options.run);
  add_wall_limit_option(*check_command, options, "Give up by then");
  CLI::App* new_command = program.add_subcommand("new", "Write a commented case to start from");
  add_new_options(*new_command, options);
  CLI::App* report_command = program.add_subcommand("report", "Write DIR/report.html");
  report_command->add_option("DIR", options.run.folder, "Folder of results")
      ->required()
      ->type_name("");
  CLI::App* reference_command = program.add_subcommand("reference", "Print every key of a file");
  reference_command->add_option("KIND", options.reference, "Of which [case]")
      ->check(CLI::IsMember({"case", "study", "survey", "validation"}))
      ->type_name("");

  // Under a launcher, the first rank alone does whatever needs no MPI. The others end with status
  // 0, or the launcher might stop it before it has spoken.
  const bool silent = api::launcher_rank().value_or(0) != 0;
  try {
    program.parse(argc, argv);
    if (options.wall_limit) options.run.wall_limit = wall_limit_seconds(*options.wall_limit);
  } catch (const CLI::Success& request) {
    return silent ? 0 : program.exit(request);
  } catch (const CLI::ParseError& mistake) {
    if (silent) return 0;
    throw bad_input(std::string(mistake.what()) + ". See scree --help.");
  } catch (const Error&) {
    if (silent) return 0;
    throw;
  }
  const Request request{options.run, options.ranks, {argv + 1, argv + argc}};
  if (*run_command) return run_case(request);
  if (*study_command) return run_study(request);
  if (*validate_command) return run_validation(request, options.validation);
  if (silent) return 0;
  // These have nothing to save, so signals end them as they do any program.
  const api::Stopwatch clock;
  const std::jthread watchdog = api::start_watchdog(
      true, [&] { return options.wall_limit && clock.seconds() >= options.run.wall_limit; });
  for (const SurveyCommand& step : survey_steps) {
    if (survey_command->got_subcommand(step.name)) return run_survey(step);
  }
  if (*check_command) {
    const api::Interruptible checking("Stopped before the check was done.");
    return check(options.run.case_file, options.run.settings);
  }
  if (*new_command) return start_case(options.template_name, options.run.folder);
  if (*report_command) return make_report(options.run.folder);
  if (!*reference_command)
    throw bad_input("give a command, as in scree run CASE. See scree --help.");
  api::print(reference_of(options.reference));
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
    scree::api::print_error(error.what());
    return static_cast<int>(error.failure());
  }
}

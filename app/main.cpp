// The command line.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "scree/api/case_runner.hpp"
#include "scree/api/launcher.hpp"
#include "scree/api/workflows.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/wall_limit.hpp"
#include "scree/io/case/element.hpp"
#include "scree/io/case/validation.hpp"

namespace scree::app {
namespace {

// What the command line has given.
struct Options {
  Request request;
  std::optional<std::string> wall_limit;
  std::string template_name;
  api::ValidationChoice validation;
  api::ConvergenceChoice convergence;
  std::vector<SurveyCommand> survey_steps = survey_commands();
  std::string reference = "case";
};

constexpr const char* kOverwriteHelp = "Replace earlier results once the new ones are done";

CLI::Option* add_positional(CLI::App& command, const char* name, auto& value,
                            const std::string& help) {
  return command.add_option(name, value, help)->type_name("");
}

void add_set_option(CLI::App& command, std::vector<std::string>& settings, const char* help) {
  command.add_option("--set", settings, help)->type_name("KEY=VALUE")->allow_extra_args(false);
}

void add_case_options(CLI::App& command, RunOptions& options) {
  add_positional(command, "CASE", options.case_file, "A case file, or a folder with a case.toml")
      ->required();
  add_set_option(command, options.settings, "Change a key, as block.0.density=2600");
}

void add_wall_limit_option(CLI::App& command, Options& given, const std::string& help) {
  // Given the optional itself, CLI11 2.7 would take an empty word for no limit.
  const auto keep = [&given](const std::string& word) { given.wall_limit = word; };
  command
      .add_option_function<std::string>("--wall-limit", keep,
                                        help + ", as 90s, 30m, 2h or 23:50:00")
      ->type_name("TIME");
}

void add_folder_options(CLI::App& command, RunOptions& options) {
  command.add_option("-o,--output", options.folder, "Folder for results [results/<name>]")
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite, kOverwriteHelp);
}

void add_run_options(CLI::App& command, Options& given) {
  add_folder_options(command, given.request.options);
  command.add_option("-n,--ranks", given.request.ranks, "MPI ranks [as many as it gains from]")
      ->type_name("RANKS")
      ->check(CLI::Range(1, 1 << 20).description(""));
  command.add_flag("--restart", given.request.options.restart, "Go on from what was saved");
  add_wall_limit_option(command, given, "Save and stop by then");
}

void add_survey_command(CLI::App& survey, SurveyCommand& options) {
  CLI::App& command = *survey.add_subcommand(options.name, options.help);
  add_positional(command, "FILE", options.files, options.files_help)->required();
  command.add_option("-n,--threads", options.threads, "Threads [all cores]")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  if (options.flags.empty()) return;
  command
      .add_option("-o,--output", options.folder,
                  "Folder for results [results/survey-" + options.name + "]")
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite, kOverwriteHelp);
  add_set_option(command, options.settings, "Change a key of the survey, as change.radius=0.3");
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

void add_commands(CLI::App& program, Options& given) {
  RunOptions& options = given.request.options;
  CLI::App& run = *program.add_subcommand("run", "Run a case");
  add_case_options(run, options);
  add_run_options(run, given);

  CLI::App& converge =
      *program.add_subcommand("converge", "Run a case on three cells, and estimate its errors");
  add_case_options(converge, options);
  converge.add_option("--ratio", given.convergence.ratio, "Of one cell to the next [about 1.5]")
      ->type_name("R");
  converge
      .add_option("--finer", given.convergence.finer,
                  "How many of the cells are finer than the case's: 0, 1 or 2 [as few as will do]")
      ->type_name("N")
      ->check(CLI::Range(0, 2).description(""));
  converge
      .add_option("--window", given.convergence.window,
                  "Seconds over which forces on blocks are averaged [a few steps]")
      ->type_name("S");
  add_run_options(converge, given);

  CLI::App& element =
      *program.add_subcommand("element", "Take a material along a laboratory test's path");
  add_positional(element, "CASE", options.case_file,
                 "A file of tests, or a folder with a case.toml")
      ->required();
  add_set_option(element, options.settings, "Change a key, as test.0.initial_stress=200e3");
  add_folder_options(element, options);

  CLI::App& study = *program.add_subcommand("study", "Vary a case's keys, or fit them");
  add_positional(study, "STUDY", options.case_file, "A study file, or a folder with a study.toml")
      ->required();
  add_set_option(study, options.settings, "Change a key of the study, as samples=512");
  add_run_options(study, given);

  CLI::App& validate = *program.add_subcommand("validate", "Compare with measurements");
  add_positional(validate, "NAME", given.validation.names,
                 "Validation cases, or folders with a validation.toml [all the cases]");
  validate.add_flag("--full", given.validation.is_full,
                    "Finer and more runs, the slow cases and the refinement studies");
  add_set_option(validate, options.settings, "Change a key of the case or of its validation.toml");
  add_run_options(validate, given);

  CLI::App& survey = *program.add_subcommand("survey", "From point clouds to a case");
  for (SurveyCommand& step : given.survey_steps) add_survey_command(survey, step);
  survey.require_subcommand(1);

  CLI::App& describe = *program.add_subcommand("check", "Read a case and describe it");
  add_case_options(describe, options);
  add_wall_limit_option(describe, given, "Give up by then");

  CLI::App& start = *program.add_subcommand("new", "Write a commented case to start from");
  const std::string templates = fmt::format("One of {}", fmt::join(template_names(), ", "));
  add_positional(start, "TEMPLATE", given.template_name, templates)->required();
  add_positional(start, "DIR", options.folder, "Folder for the case")->required();

  CLI::App& report = *program.add_subcommand("report", "Write DIR/report.html");
  add_positional(report, "DIR", options.folder, "Folder of results")->required();

  CLI::App& reference = *program.add_subcommand("reference", "Print every key of a file");
  add_positional(reference, "KIND", given.reference, "Of which [case]")
      ->check(CLI::IsMember({"case", "element", "study", "survey", "validation"}));
}

std::string reference_of(const std::string& kind) {
  if (kind == "element") return io::element_reference_page();
  if (kind == "study") return io::study_reference_page();
  if (kind == "survey") return io::survey_reference_page();
  return kind == "case" ? io::reference_page() : io::validation_reference_page();
}

int ranks_for_case(const RunOptions& options, int wanted) {
  const io::Case input = api::read_case_to_run(options);
  return wanted > 0 ? wanted : api::useful_ranks(input);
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
  Options given;
  given.request.arguments.assign(argv + 1, argv + argc);
  add_commands(program, given);
  RunOptions& options = given.request.options;

  // Under a launcher, the first rank alone does whatever needs no MPI. The others end with status
  // 0, or the launcher might stop it before it has spoken.
  const bool silent = api::launcher_rank().value_or(0) != 0;
  try {
    program.parse(argc, argv);
    if (given.wall_limit) options.wall_limit = wall_limit_seconds(*given.wall_limit);
  } catch (const CLI::Success& request) {
    return silent ? 0 : program.exit(request);
  } catch (const CLI::ParseError& mistake) {
    if (silent) return 0;
    throw bad_input(std::string(mistake.what()) + ". See scree --help.");
  } catch (const Error&) {
    if (silent) return 0;
    throw;
  }
  if (program.got_subcommand("run"))
    return run_on_ranks(given.request, std::bind_front(ranks_for_case, options), api::run_case);
  if (program.got_subcommand("converge")) {
    return run_on_ranks(given.request,
                        std::bind_front(api::ranks_for_convergence, given.convergence, options),
                        std::bind_front(api::run_convergence, given.convergence));
  }
  if (program.got_subcommand("study"))
    return run_on_ranks(given.request, std::bind_front(api::ranks_for_study, options),
                        api::run_study);
  if (program.got_subcommand("validate")) {
    return run_on_ranks(given.request, std::bind_front(api::ranks_for_validation, given.validation),
                        std::bind_front(api::run_validation, given.validation));
  }
  if (silent) return 0;
  // These have nothing to save, so signals end them as they do any program.
  const api::Stopwatch clock;
  const std::jthread watchdog = api::start_watchdog(
      true, [&] { return given.wall_limit && clock.seconds() >= options.wall_limit; });
  for (const SurveyCommand& step : given.survey_steps) {
    if (program.get_subcommand("survey")->got_subcommand(step.name)) return run_survey(step);
  }
  if (program.got_subcommand("check")) {
    const api::Interruptible checking("Stopped before the check was done.");
    return check(options.case_file, options.settings);
  }
  if (program.got_subcommand("element")) {
    api::run_element_tests(options);
    return 0;
  }
  if (program.got_subcommand("new")) return start_case(given.template_name, options.folder);
  if (program.got_subcommand("report")) return make_report(options.folder);
  if (!program.got_subcommand("reference"))
    throw bad_input("give a command, as in scree run CASE. See scree --help.");
  api::print(reference_of(given.reference));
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

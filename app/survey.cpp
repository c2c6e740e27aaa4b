// scree survey: from point clouds to a case.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/api/console.hpp"
#include "scree/api/launcher.hpp"
#include "scree/api/prepared_case.hpp"
#include "scree/api/resources.hpp"
#include "scree/api/workflows.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/launch.hpp"
#include "scree/io/case/key.hpp"
#include "scree/io/read/text.hpp"
#include "scree/postproc/survey/folder.hpp"
#include "scree/postproc/survey/steps.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::app {
namespace {

namespace fs = std::filesystem;
using survey::Step;

Step step_named(const std::string& name) {
  static const std::map<std::string, Step> kSteps{
      {"clean", Step::kClean},   {"sample", Step::kClean}, {"align", Step::kAlign},
      {"change", Step::kChange}, {"mesh", Step::kMesh},    {"rock", Step::kRock},
      {"joints", Step::kJoints}, {"case", Step::kCase}};
  return kSteps.at(name);
}

std::string path_text(const fs::path& file) { return io::in_quotes(fs::absolute(file).string()); }

std::string setting_of(const SurveyFlag& flag) {
  if (flag.values.empty())
    return flag.key.find('=') == std::string::npos ? flag.key + "=true" : flag.key;
  const std::span words(flag.given);
  if (flag.count == 6)
    return fmt::format("{}=[[{}],[{}]]", flag.key, fmt::join(words.first(3), ","),
                       fmt::join(words.last(3), ","));
  if (flag.count > 1 || flag.values.ends_with("..."))
    return fmt::format("{}=[{}]", flag.key, fmt::join(words, ","));
  return flag.key + "=" + (flag.name == "--pairs" ? path_text(words[0]) : words[0]);
}

std::vector<std::string> settings_of_files(const SurveyCommand& command) {
  std::vector<std::string> paths(command.files.size());
  std::ranges::transform(command.files, paths.begin(), path_text);
  if (command.name == "sample") return {fmt::format("before.meshes=[{}]", fmt::join(paths, ","))};
  if (paths.size() > (command.name == "joints" ? 1 : 2))
    throw bad_input(
        fmt::format("that is too many files. See scree survey {} --help.", command.name));
  std::vector<std::string> settings{"before.file=" + paths[0]};
  if (paths.size() > 1) settings.push_back("after.file=" + paths[1]);
  const auto has_pairs = [](const SurveyFlag& flag) {
    return flag.name == "--pairs" && !flag.given.empty();
  };
  if (command.name != "case" && command.name != "align" &&
      std::ranges::none_of(command.flags, has_pairs))
    settings.emplace_back("align.enabled=false");
  return settings;
}

io::Survey survey_of(const SurveyCommand& command) {
  const fs::path& first = command.files.front();
  std::error_code ignored;
  const bool is_file = io::reading::extension_of(first) == ".toml" || is_directory(first, ignored);
  if (is_file && command.files.size() > 1)
    throw bad_input(first.string() + ": a survey file names its own scans. Give no others.");
  std::vector<std::string> settings =
      is_file ? std::vector<std::string>() : settings_of_files(command);
  for (const SurveyFlag& flag : command.flags) {
    if (flag.given.empty()) continue;
    settings.push_back(setting_of(flag));
    // These are for both scans. A later scan's own shift comes after.
    if (flag.name == "--up" || flag.name == "--shift")
      settings.push_back("after" + settings.back().substr(6));
  }
  settings.insert(settings.end(), command.settings.begin(), command.settings.end());
  return io::read_survey(is_file ? first : fs::path(), settings);
}

int finish(const fs::path& folder) {
  api::try_to_write_report(folder, api::warning_printer());
  api::print("The results are in " + folder.string() + "\n");
  return 0;
}

int compare_and_report(const fs::path& folder, const fs::path& results,
                       const survey::Workers& workers) {
  const KokkosSession kokkos;
  api::compare_with_run(folder, results, workers);
  return finish(folder);
}

// The case runs in a process of its own, since MPI and Kokkos can start only once.
int run_and_compare(const SurveyCommand& command, const fs::path& folder,
                    const survey::Workers& workers) {
  const fs::path case_file = folder / "case.toml", results = folder / "run";
  std::vector<std::string> arguments{"run", case_file.string(), "-o", results.string()};
  if (command.overwrite) arguments.emplace_back("--overwrite");
  const int ranks = min(api::useful_ranks(io::read_case(case_file)), workers.threads);
  const int status = run_as_child(ranks, arguments);
  if (status == 0) return compare_and_report(folder, results, workers);
  finish(folder);
  api::print(fmt::format("The case has not run to its end. Once it has: scree survey compare {}\n",
                         folder.string()));
  return status;
}

// They print their findings, their warnings and the progress of a Task.
survey::Workers printing_workers(int threads) {
  return {threads > 0 ? threads : api::usable_cores(), api::warning_printer(),
          [](const std::string& message) { api::print(message + "\n"); },
          [](const char* part, double share) {
            Task::note(fmt::format("{}, {:.0f} %", part, 100 * share));
          }};
}

}  // namespace

int run_survey(const SurveyCommand& command) {
  const survey::Workers workers = printing_workers(command.threads);
  if (command.name == "compare") {
    if (command.files.size() > 2)
      throw bad_input("that is too many folders. See scree survey compare --help.");
    return compare_and_report(
        command.files[0], command.files.size() > 1 ? command.files[1] : command.files[0] / "run",
        workers);
  }
  const io::Survey input = survey_of(command);
  const Step step = step_named(command.name);
  const fs::path folder =
      command.folder.empty() ? "results/survey-" + command.name : command.folder.string();
  // Under a launcher, this process could start no ranks.
  const bool runs = step == Step::kCase && input.fall.is_run && !api::launcher_rank();
  survey::check_folder(folder, input, command.overwrite);
  if (runs) survey::check_run_folder(folder / "run", input, command.overwrite);
  {
    const Task task("Surveying");
    survey::carry_out(step, input, folder, command.overwrite, workers);
  }
  if (runs) return run_and_compare(command, folder, workers);
  if (step == Step::kCase)
    api::print(fmt::format("Next: scree run {0} -o {0}/run && scree survey compare {0}\n",
                           folder.string()));
  return finish(folder);
}

}  // namespace scree::app

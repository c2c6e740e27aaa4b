#include "scree/postproc/validate/folder.hpp"

#include <charconv>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/result_names.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/survey/folder.hpp"
#include "scree/postproc/survey/steps.hpp"

namespace scree::validate {
namespace {

namespace fs = std::filesystem;

constexpr const char *kNumbers = "validation.json", *kChecks = "validation.csv",
                     *kRefinements = "refinements.csv", *kReport = "report.html";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string text_if_any(const fs::path& file) {
  std::string text;
  std::getline(std::ifstream(file), text, '\0');
  return text;
}

io::Paths inputs_of(std::span<const Plan> plans) {
  std::vector<io::Paths> inputs;
  for (const Plan& plan : plans) {
    inputs.push_back(io::input_files(plan.input));
    for (const Trial& trial : plan.trials)
      inputs.push_back(trial.survey ? io::input_files(*trial.survey)
                                    : io::input_files(trial.input));
  }
  return joined(inputs);
}

}  // namespace

fs::path default_folder(Leave leave) {
  const auto numbered = [](int n) {
    return fs::path("results") / (n > 1 ? fmt::format("validation-{}", n) : "validation");
  };
  int newest = 0;
  for (const fs::path& entry : io::entries_in("results")) {
    const std::string name = entry.filename();
    const std::string suffix = name.substr(name.rfind('-') + 1, 8);
    int n = 1;  // The first folder has no number.
    std::from_chars(suffix.data(), suffix.data() + suffix.size(), n);
    if (entry == numbered(n)) newest = max(newest, n);
  }
  return numbered(leave.overwrite || leave.restart ? newest : newest + 1);
}

Folder::Folder(fs::path folder, std::span<const Plan> plans, Leave leave, std::string version)
    : folder_(std::move(folder)),
      leave_(leave),
      version_(std::move(version)),
      files_(folder_, io::Writer::kValidation) {
  check(plans);
  io::make_folder(folder_);
  lock_.emplace(folder_);
}

void Folder::check(std::span<const Plan> plans) const {
  const auto holds = [&](io::Writer writer, auto... names) {
    const io::OwnFiles files(folder_, writer);
    return (files.owns(names) || ...);
  };
  const auto refuse = [](const fs::path& folder, const char* complaint) {
    throw bad_input(
        fmt::format("{}: {} or choose another folder with -o.", folder.string(), complaint));
  };
  if (holds(io::Writer::kRun, "summary.json", "history.csv") ||
      holds(io::Writer::kStudy, "study.json") || is_there(folder_ / "journal"))
    refuse(folder_, "this folder holds the results of a run or a study. Move them,");
  const io::Paths inputs = inputs_of(plans);
  std::vector<std::string> names{kNumbers, kChecks, kReport};
  if (std::ranges::any_of(plans, [](const Plan& plan) { return !plan.ladders.empty(); }))
    names.emplace_back(kRefinements);
  files_.check(names, inputs);
  const bool has_leave = leave_.overwrite || leave_.restart;
  if (!has_leave && holds(io::Writer::kValidation, kNumbers, kChecks, kRefinements, kReport))
    refuse(folder_, "this folder holds results. Add --restart to reuse them, add --overwrite,");
  for (const Plan& plan : plans) {
    for (const Trial& trial : plan.trials) {
      const fs::path results = folder_ / plan.name / trial.name;
      files_.check(std::vector<std::string>{seal_file(plan, trial).lexically_relative(folder_)},
                   {});
      if (trial.survey) {
        survey::check_folder(results, *trial.survey, has_leave);
        io::OwnFiles(results, io::Writer::kSurvey).check({}, inputs);
        survey::check_run_folder(results / "run", *trial.survey, has_leave);
        continue;
      }
      const Start start = start_of(plan, trial);
      if (start == Start::kDone) continue;
      if (start == Start::kAnew && leave_.restart && !leave_.overwrite &&
          is_there(results / "case.toml"))
        refuse(results, "this is of other inputs or another version. Add --overwrite as well,");
      io::check_result_folder(results, {io::result_names(trial.input, trial.input.maps.wanted),
                                        inputs, leave_.overwrite, start == Start::kGoOn});
    }
  }
}

fs::path Folder::seal_file(const Plan& plan, const Trial& trial) const {
  return folder_ / plan.name / (trial.name + ".done");
}

std::string Folder::seal(const Trial& trial) const {
  return io::checksum_of(version_ + io::resolved_case(trial.input) +
                         io::PhysicalInputs(trial.input).files()) +
         "\n";
}

Folder::Start Folder::start_of(const Plan& plan, const Trial& trial) const {
  const fs::path results = folder_ / plan.name / trial.name;
  if (!leave_.restart || trial.survey ||
      !text_if_any(results / "case.toml").ends_with(io::resolved_case(trial.input)))
    return Start::kAnew;
  const std::string earlier = text_if_any(seal_file(plan, trial));
  if (earlier.empty()) return Start::kGoOn;
  return earlier == seal(trial) && is_there(results / "summary.json") ? Start::kDone : Start::kAnew;
}

Folder::Start Folder::begin(const Plan& plan, const Trial& trial) const {
  const Start start = start_of(plan, trial);
  if (start != Start::kDone) io::remove_own(seal_file(plan, trial));
  return start;
}

void Folder::end(const Plan& plan, const Trial& trial) const {
  io::replace_text(seal_file(plan, trial), seal(trial));
}

void Folder::publish(std::span<const Outcome> outcomes, const Effort& effort) const {
  // The numbers come last, so that they never stand beside the files of another outcome.
  for (const char* name : {kNumbers, kReport, kRefinements}) io::remove_own(folder_ / name);
  io::replace_text(folder_ / kChecks, checks_csv(outcomes));
  if (effort.is_full) io::replace_text(folder_ / kRefinements, refinements_csv(outcomes));
  io::replace_text(folder_ / kNumbers, validation_json(outcomes, effort));
}

}  // namespace scree::validate

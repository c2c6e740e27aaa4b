#include "scree/postproc/validate/folder.hpp"

#include <fmt/format.h>

#include <charconv>

#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/survey/folder.hpp"
#include "scree/postproc/survey/steps.hpp"

namespace scree::validate {
namespace {

namespace fs = std::filesystem;

constexpr const char *kNumbers = "validation.json", *kChecks = "validation.csv",
                     *kRefinements = "refinements.csv", *kReport = "report.html";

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
  check_folder_of_runs(files_, {kNumbers, kChecks, kRefinements, kReport}, leave_);
  const io::Paths inputs = inputs_of(plans);
  std::vector<std::string> names{kNumbers, kChecks, kReport};
  if (std::ranges::any_of(plans, [](const Plan& plan) { return !plan.ladders.empty(); }))
    names.emplace_back(kRefinements);
  files_.check(names, inputs);
  const bool has_leave = leave_.overwrite || leave_.restart;
  for (const Plan& plan : plans) {
    for (const Trial& trial : plan.trials) {
      const SealedRun run = sealed(plan, trial);
      files_.check(std::vector<std::string>{run.seal_file().lexically_relative(folder_)}, {});
      if (trial.survey) {
        survey::check_folder(run.results, *trial.survey, has_leave);
        io::OwnFiles(run.results, io::Writer::kSurvey).check({}, inputs);
        survey::check_run_folder(run.results / "run", *trial.survey, has_leave);
      } else {
        run.check(inputs);
      }
    }
  }
}

// A survey is never reused.
SealedRun Folder::sealed(const Plan& plan, const Trial& trial) const {
  return {folder_ / plan.name / trial.name,
          trial.input,
          {leave_.overwrite, leave_.restart && !trial.survey},
          version_};
}

void Folder::publish(std::span<const Outcome> outcomes, const Effort& effort) const {
  // The numbers come last, so that they never stand beside the files of another outcome.
  for (const char* name : {kNumbers, kReport, kRefinements}) io::remove_own(folder_ / name);
  io::replace_text(folder_ / kChecks, checks_csv(outcomes));
  if (effort.is_full) io::replace_text(folder_ / kRefinements, refinements_csv(outcomes));
  io::replace_text(folder_ / kNumbers, validation_json(outcomes, effort));
}

}  // namespace scree::validate

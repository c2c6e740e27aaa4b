#include "scree/postproc/study/folder.hpp"

#include <fmt/format.h>

#include "scree/io/write/text_file.hpp"
#include "scree/postproc/study/sand.hpp"

namespace scree::study {
namespace {

namespace fs = std::filesystem;

constexpr const char *kNumbers = "study.json", *kTable = "samples.csv", *kFitted = "fitted.toml",
                     *kReport = "report.html", *kMaterial = "material.toml";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

Folder::Folder(fs::path folder, const Plan& plan, Leave leave)
    : folder_(std::move(folder)), plan_(plan) {
  lock_.emplace(folder_);
  files_.emplace(folder_, io::Writer::kStudy);
  check(leave);
  // Only now may there be a folder to lock.
  io::make_folder(folder_);
  lock_.emplace(folder_);
  if (leave.overwrite && !leave.restart) files_->remove(journal_files(true));
}

std::vector<std::string> Folder::journal_files(bool of_this_study) const {
  std::vector<std::string> names = files_->names();
  std::erase_if(names, [&](const std::string& name) {
    return !name.starts_with("journal/") ||
           name.starts_with(journal_in("", plan_).string()) != of_this_study;
  });
  return names;
}

void Folder::check(Leave leave) const {
  const auto refuse = [&](const char* complaint) {
    throw bad_input(
        fmt::format("{}: {} or choose another folder with -o.", folder_.string(), complaint));
  };
  if (const io::OwnFiles run(folder_, io::Writer::kRun);
      run.owns("summary.json") || run.owns("history.csv"))
    refuse("this folder holds the results of a run. Move them,");
  std::vector<std::string> names{kNumbers, kTable, kReport};
  if (plan_.study.is_fit()) names.emplace_back(kFitted);
  if (plan_.study.material) names.emplace_back(kMaterial);
  files_->check(names, plan_.inputs);
  if (leave.overwrite) return;
  const bool has_own = is_there(journal_in(folder_, plan_));
  const bool has_results =
      std::ranges::any_of(std::array{kNumbers, kTable, kFitted, kReport, kMaterial},
                          [&](auto name) { return files_->owns(name); });
  if (!has_own && (has_results || !journal_files(false).empty()))
    refuse(
        "what this folder holds is of another case, other results or another version. Add "
        "--overwrite,");
  if (has_results && !leave.restart)
    refuse("this folder holds results. Add --restart to reuse their samples, add --overwrite,");
}

void Folder::publish(const Outcome& outcome, const Effort& effort) {
  // The numbers come last, so that they never stand beside the files of another outcome.
  files_->remove(std::vector<std::string>{kNumbers, kReport, kFitted, kMaterial});
  io::replace_text(folder_ / kTable, samples_table(plan_, outcome));
  if (outcome.fit && !outcome.failure) {
    const io::Study& study = plan_.study;
    const StudiedCase input = StudiedCase::read(study, settings_at(study, outcome.fit->best));
    io::replace_text(folder_ / kFitted,
                     "# Calibrated. report.html beside it tells how well.\n" + input.resolved());
  }
  io::replace_text(folder_ / kNumbers, study_json(plan_, outcome, effort));
  files_->remove(journal_files(false));
  if (!plan_.study.material || outcome.failure) return;
  const std::optional<std::string> table = sand_table(plan_, outcome);
  if (!table)
    refuse(plan_.study, "material",
           "cannot be written, as the grains have sheared in no sample. Move the lid.");
  io::replace_text(folder_ / kMaterial, *table);
}

}  // namespace scree::study

#include "scree/postproc/study/folder.hpp"

#include <fmt/core.h>

#include "scree/io/checkpoint/checksum.hpp"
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
  check(leave);
  // Only now may there be a folder to lock.
  io::make_folder(folder_);
  lock_.emplace(folder_);
  std::error_code ignored;
  if (leave.overwrite && !leave.restart) fs::remove_all(journal_in(folder_, plan), ignored);
}

std::vector<fs::path> Folder::other_journals() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : io::entries_in(folder_ / "journal")) {
    const std::string name = entry.path().filename();
    if (name.size() == io::Checksum::kDigits && name != plan_.fingerprint &&
        name.find_first_not_of("0123456789abcdef") == std::string::npos)
      found.push_back(entry);
  }
  return found;
}

void Folder::check(Leave leave) const {
  const auto refuse = [&](const char* complaint) {
    throw bad_input(
        fmt::format("{}: {} or choose another folder with -o.", folder_.string(), complaint));
  };
  if (is_there(folder_ / "summary.json") || is_there(folder_ / "history.csv"))
    refuse("this folder holds the results of a run. Move them,");
  if (std::error_code ignored; fs::equivalent(folder_ / kFitted, plan_.example.file, ignored))
    refuse("the results would replace the study's own case. Copy that elsewhere,");
  if (leave.overwrite) return;
  const bool has_own = is_there(journal_in(folder_, plan_));
  const bool has_results =
      std::ranges::any_of(std::array{kNumbers, kTable, kFitted, kReport, kMaterial},
                          [&](auto name) { return is_there(folder_ / name); });
  if (!has_own && (has_results || !other_journals().empty()))
    refuse(
        "what this folder holds is of another case, other results or another version. Add "
        "--overwrite,");
  if (has_results && !leave.restart)
    refuse("this folder holds results. Add --restart to reuse their samples, add --overwrite,");
}

void Folder::publish(const Outcome& outcome, const Effort& effort) const {
  // The numbers come last, so that they never stand beside the files of another outcome.
  std::error_code ignored;
  for (const char* name : {kNumbers, kReport, kFitted, kMaterial})
    fs::remove(folder_ / name, ignored);
  io::replace_text(folder_ / kTable, samples_table(plan_, outcome));
  if (outcome.fit && !outcome.failure) {
    const io::Study& study = plan_.study;
    const io::Case input = io::read_case(*study.case_file, settings_at(study, outcome.fit->best));
    io::replace_text(folder_ / kFitted, "# Calibrated. report.html beside it tells how well.\n" +
                                            io::resolved_case(input));
  }
  io::replace_text(folder_ / kNumbers, study_json(plan_, outcome, effort));
  for (const fs::path& journal : other_journals()) fs::remove_all(journal, ignored);
  if (!plan_.study.material || outcome.failure) return;
  const std::optional<std::string> table = sand_table(plan_, outcome);
  if (!table)
    refuse(plan_.study, "material",
           "cannot be written, as the grains have sheared in no sample. Move the lid.");
  io::replace_text(folder_ / kMaterial, *table);
}

}  // namespace scree::study

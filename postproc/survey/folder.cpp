#include "scree/postproc/survey/folder.hpp"

#include <algorithm>

#include "scree/io/case/survey.hpp"
#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/result_names.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/survey/steps.hpp"

namespace scree::survey {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraft = "survey.part/";
// It comes last, and marks the others as whole.
constexpr const char* kNumbers = "survey.json";

// Any step is held to them all, since a folder passes from one step to the next.
constexpr const char* kNames[] = {"@(before|after|change|facets).@(ply|csv)",
                                  "@(clusters|joints|planes|zone_change).csv",
                                  "@(terrain|rock).ply",
                                  "bodies/@(loss|gain)-+([0-9]).ply",
                                  "@(case|settings).toml",
                                  "@(comparison|views|survey).json",
                                  "motion.txt",
                                  "report.html"};

}  // namespace

void check_folder(const fs::path& folder, const io::Survey& input, bool overwrite) {
  std::vector<std::string> names;
  for (const char* name : kNames) names.insert(names.end(), {name, std::string(kDraft) + name});
  const io::OwnFiles files(folder, io::Writer::kSurvey);
  files.check(names, io::input_files(input));
  if (overwrite || std::ranges::all_of(files.names(), [](const std::string& name) {
        return name.starts_with(kDraft);
      }))
    return;
  throw bad_input(
      folder.string() +
      ": this folder holds results. Add --overwrite, or choose another folder with -o.");
}

// The case is not written yet. It has a rock that may be cut, frames and the survey's zones.
void check_run_folder(const fs::path& folder, const io::Survey& input, bool overwrite) {
  io::Case like;
  like.output.frames = 1, like.debris.resize(1), like.zones.resize(input.zones.size());
  io::check_result_folder(folder,
                          {io::result_names(like, true), io::input_files(input), overwrite});
}

ComparisonFiles::ComparisonFiles(const fs::path& folder) : files_(folder, io::Writer::kSurvey) {
  files_.check(std::vector<std::string>{"comparison.json", "zone_change.csv", "report.html"}, {});
}

Folder::Folder(fs::path path) : path_(std::move(path)), draft_(path_ / kDraft) {
  std::error_code ignored;
  is_new_ = !fs::exists(path_, ignored);
  io::make_folder(path_);
  lock_.emplace(path_);
  files_ = std::make_unique<io::OwnFiles>(path_, io::Writer::kSurvey);
  files_->remove(names(true));
  io::make_folder(draft_);
}

Folder::~Folder() {
  try {
    files_->remove(names(true));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next survey clears the draft.
  }
  io::remove_if_empty(draft_ / "bodies");
  io::remove_if_empty(draft_.parent_path());
  if (is_new_) io::remove_if_empty(path_);
}

fs::path Folder::operator/(std::string_view name) const { return draft_ / name; }

std::vector<std::string> Folder::names(bool in_draft) const {
  std::vector<std::string> found = files_->names();
  std::erase_if(found,
                [&](const std::string& name) { return name.starts_with(kDraft) != in_draft; });
  return found;
}

void Folder::publish() const {
  std::vector<std::string> earlier = names(false), drafts = names(true);
  const auto is_numbers = [](const std::string& name) { return name.ends_with(kNumbers); };
  std::ranges::partition(earlier, is_numbers);
  std::ranges::partition(drafts, std::not_fn(is_numbers));
  files_->remove(earlier);
  for (const std::string& draft : drafts) {
    const fs::path file = path_ / draft.substr(kDraft.size());
    io::make_folder(file.parent_path());
    io::claim(file);
    io::rename_file(path_ / draft, file);
  }
}

}  // namespace scree::survey

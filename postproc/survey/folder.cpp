#include "scree/postproc/survey/folder.hpp"

#include <fmt/core.h>

#include "scree/io/case/survey.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/survey/steps.hpp"

namespace scree::survey {
namespace {

namespace fs = std::filesystem;

// All that a survey writes. The last marks the others as its own, and as whole.
constexpr const char* kNames[] = {
    "before.ply",    "before.csv",      "after.ply",       "after.csv",   "change.ply",
    "change.csv",    "facets.ply",      "facets.csv",      "motion.txt",  "clusters.csv",
    "bodies",        "terrain.ply",     "rock.ply",        "joints.csv",  "planes.csv",
    "case.toml",     "comparison.json", "zone_change.csv", "report.html", "views.json",
    "settings.toml", "survey.json"};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

io::Paths files_of(const io::Survey& input) {
  io::Paths files{input.file, input.align.pairs.value_or("")};
  for (const io::ScanEntry* scan : {&input.before, &input.after}) {
    files.push_back(scan->file.value_or(""));
    files.insert(files.end(), scan->meshes.begin(), scan->meshes.end());
  }
  std::erase(files, "");
  return files;
}

}  // namespace

void check_folder(const fs::path& folder, const io::Survey& input, bool overwrite) {
  const auto refuse = [&](const std::string& complaint) {
    throw bad_input(fmt::format("{}: {} another folder with -o.", folder.string(), complaint));
  };
  std::error_code ignored;
  for (const char* name : kNames) {
    if (!is_there(folder / name)) continue;
    for (const fs::path& file : files_of(input)) {
      if (fs::equivalent(file, folder / name, ignored) ||
          fs::equivalent(file.parent_path(), folder / name, ignored))
        refuse(
            fmt::format("the results would replace {}, which is an input. Choose", file.string()));
    }
    if (!is_there(folder / "survey.json"))
      refuse(fmt::format("this folder holds a {} that is no survey's. Move it, or choose", name));
  }
  if (is_there(folder / "survey.json") && !overwrite)
    refuse("this folder holds results. Add --overwrite, or choose");
}

Folder::Folder(fs::path path)
    : path_(std::move(path)), draft_(path_ / "survey.part"), is_new_(!is_there(path_)) {
  io::make_folder(path_);
  lock_.emplace(path_);
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
  io::make_folder(draft_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
  // Which fails unless it is empty.
  if (is_new_) fs::remove(path_, ignored);
}

fs::path Folder::operator/(std::string_view name) const { return draft_ / name; }

void Folder::publish() const {
  for (const char* name : kNames) {
    std::error_code problem;
    fs::remove_all(path_ / name, problem);
    if (!problem && is_there(draft_ / name)) fs::rename(draft_ / name, path_ / name, problem);
    if (problem) throw io::write_failure(path_ / name, problem.message());
  }
}

}  // namespace scree::survey

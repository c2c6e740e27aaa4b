#include "scree/io/write/result_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>

#include "scree/io/write/summary.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCase = "case.toml";

// They grow as the run goes on.
constexpr const char* kTables[] = {"blocks.csv",  "history.csv",   "trajectories.csv",
                                   "impacts.csv", "crossings.csv", "fractures.csv",
                                   "scars.csv",   "probes.csv"};

// Written at the end. Without the summary, which comes last, the others are of no finished run.
bool is_last(const std::string& name, bool several_runs) {
  // Several runs add to it as they go.
  if (name == "blocks.csv") return !several_runs;
  const fs::path top = *fs::path(name).begin();
  return std::ranges::count(kTables, name) == 0 && name != kCase && top != "checkpoints" &&
         top != "frames" && top != "catalyst" && top != "stages";
}

// Checkpoints go first, so that none outlasts the files that it would continue.
std::vector<std::string> results_of(const OwnFiles& files) {
  std::vector<std::string> names = files.names();
  std::ranges::stable_partition(
      names, [](const std::string& name) { return name.starts_with("checkpoints/"); });
  return names;
}

// Each fall has a record of its own. The work gets that, and the fall's place in the folder.
void each_fall(const fs::path& folder,
               const std::function<void(OwnFiles&, const fs::path&)>& work) {
  for (const fs::directory_entry& stage : entries_in(folder / "stages")) {
    std::error_code ignored;
    if (!is_directory(stage.symlink_status(ignored))) continue;
    OwnFiles files(stage.path(), Writer::kRun);
    work(files, "stages" / stage.path().filename());
  }
}

// Returns whether the folder holds results.
bool check_unread(const OwnFiles& files, std::span<const fs::path> inputs) {
  files.check({}, inputs);
  bool has_results = !files.names().empty();
  each_fall(files.folder(), [&](const OwnFiles& fall, const fs::path& /*place*/) {
    has_results = check_unread(fall, inputs) || has_results;
  });
  return has_results;
}

// With the folders that a run makes at its start, and may not have filled.
void remove_empty_subfolders(const fs::path& folder) {
  for (const char* name : {"checkpoints", "final", "frames", "maps", "stages"})
    remove_if_empty(folder / name);
}

// Deletes the results if there is no folder to move them to.
void clear(OwnFiles& files, const std::vector<std::string>& names, const fs::path& aside) {
  aside.empty() ? files.remove(names) : files.move_to(aside, names);
  each_fall(files.folder(), [&](OwnFiles& fall, const fs::path& place) {
    const std::vector<std::string> results = results_of(fall);
    clear(fall, results, aside.empty() ? aside : aside / place);
    if (!results.empty()) remove_if_empty(fall.folder());
  });
  if (!names.empty()) remove_empty_subfolders(files.folder());
}

// Oldest first.
std::vector<fs::path> folders_aside(const fs::path& folder) {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : entries_in(folder)) {
    std::error_code ignored;
    if (fnmatch("scree-earlier-+([0-9])", entry.path().filename().c_str(), FNM_EXTMATCH) == 0 &&
        is_directory(entry.symlink_status(ignored)))
      found.push_back(entry.path());
  }
  std::ranges::sort(found, {},
                    [](const fs::path& path) { return std::pair(path.native().size(), path); });
  return found;
}

fs::path next_aside(const fs::path& folder) {
  for (int number = 1;; ++number) {
    fs::path aside = folder / fmt::format("scree-earlier-{}", number);
    if (std::error_code ignored; !exists(fs::symlink_status(aside, ignored))) return aside;
  }
}

// The checksum (FNV-1a) tells a case.toml that a run wrote from one that the user has edited.
std::string stamp(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return fmt::format("# The case as Scree ran it (checksum {:08x}).", hash);
}

}  // namespace

bool has_stamp(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string first_line;
  std::getline(in, first_line);
  std::ostringstream rest;
  rest << in.rdbuf();
  return first_line == stamp(rest.str());
}

ResultFolder::ResultFolder(const fs::path& folder, const RunFiles& run)
    : files_(folder, Writer::kRun), keeps_case_(run.keeps_case) {
  std::error_code ignored;
  if (OwnFiles(folder, Writer::kStudy).owns("study.json")) {
    throw bad_input(fmt::format("{}: this folder holds a study. Choose another folder with -o.",
                                folder.string()));
  }
  if (fs::exists(folder / kCase, ignored) && !has_stamp(folder / kCase)) {
    throw bad_input(fmt::format(
        "{}: the results would replace this file, which was written or edited by hand. Rename it, "
        "or choose another folder with -o.",
        (folder / kCase).string()));
  }
  std::vector<std::string> names = run.names;
  if (!keeps_case_) names.emplace_back(kCase);
  if (run.restart) {
    for (const char* table : kTables) files_.allow_cut(table);
  } else {
    // A restart may go on from one that was copied here. A new run must not be mixed up with it.
    names.emplace_back("checkpoints/step_+([0-9]).h5");
  }
  files_.check(names, run.inputs);

  bool has_results = check_unread(files_, run.inputs);
  for (const fs::path& aside : folders_aside(folder))
    has_results = check_unread(OwnFiles(aside, Writer::kRun), run.inputs) || has_results;
  if (has_results && !run.overwrite && !run.restart) {
    throw bad_input(fmt::format(
        "{}: this folder holds results. Add --overwrite, or choose another folder with -o.",
        folder.string()));
  }
}

void ResultFolder::require_leave_to_begin(bool overwrite, const Warn& warn) const {
  const fs::path& folder = files_.folder();
  std::error_code ignored;
  if (has_stamp(folder / kCase) && !fs::exists(folder / "summary.json", ignored)) {
    warn(folder.string() + ": the run ended before its first checkpoint, so it begins again.");
  } else if (!overwrite) {
    throw bad_input(folder.string() +
                    ": there is no checkpoint to restart from. Name the run's folder with -o, or "
                    "add --overwrite to begin if there is none.");
  }
}

void ResultFolder::write_case(const std::string& resolved_case) const {
  if (keeps_case_) return;
  replace_text(files_.folder() / kCase, fmt::format("{}\n{}", stamp(resolved_case), resolved_case));
}

void ResultFolder::start(const std::string& resolved_case) {
  std::vector<std::string> names = results_of(files_);
  if (keeps_case_) std::erase(names, kCase);
  clear(files_, names, next_aside(files_.folder()));
  write_case(resolved_case);
}

void ResultFolder::resume(const std::string& resolved_case, bool several_runs) {
  const fs::path& folder = files_.folder();
  std::vector<std::string> last = files_.names();
  std::erase_if(last, [&](const std::string& name) { return !is_last(name, several_runs); });
  // An interrupted run's are no result, and would pile up in a job that requeues itself.
  tells_of_completion(folder / "summary.json") ? files_.move_to(next_aside(folder), last)
                                               : files_.remove(last);
  write_case(resolved_case);
}

std::string earlier_results_note(const fs::path& folder) {
  std::vector<std::string> places;
  for (const fs::path& aside : folders_aside(folder)) {
    if (check_unread(OwnFiles(aside, Writer::kRun), {})) places.push_back(aside);
  }
  if (places.empty()) return "";
  return fmt::format(" The earlier results are kept in {}", fmt::join(places, " and "));
}

// The new results are safe by now, so a file that will not go is no reason to fail the run.
void discard_earlier_results(const fs::path& folder) {
  for (const fs::path& aside : folders_aside(folder)) {
    try {
      OwnFiles files(aside, Writer::kRun);
      clear(files, results_of(files), {});
    } catch (const Error&) {
      continue;
    }
    remove_empty_subfolders(aside);
    remove_if_empty(aside);
  }
}

}  // namespace scree::io

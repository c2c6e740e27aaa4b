#include "scree/io/write/result_folder.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <regex>
#include <sstream>

#include "scree/io/write/summary.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSubfolders[] = {"checkpoints", "final", "frames", "maps"};

constexpr const char* kMadeByRun = ".made-by-scree";

// Written at the end. Without the summary, which comes last, the others are of no finished run.
constexpr const char* kLastNames =
    R"(summary\.json|report\.html|final/(points|blocks|change|surface|water|rocks)\.hdf|)"
    R"(final/(soil|grains|contacts|grid)\.hdf|)"
    R"(final/(deposit\.json|surface\.ply|volume\.vti)|)"
    R"((lines|design|zones|angles|zone_volumes|envelopes|sections|volumes)\.csv|)"
    R"((stops|paths|envelopes)\.gpkg|paths\.hdf|)"
    R"(maps/(passages|deposits|reach_probability|intensity|loss|gain|change|)"
    R"(height|rocks|sand|water|cover|)"
    R"((energy|speed|height)_(mean|p95|p99|max))\.tif(\.aux\.xml)?)";

bool is_result(const std::string& name) {
  static const std::regex kNames(
      std::string("(") + kLastNames +
      R"(|case\.toml|(blocks|history|trajectories|impacts|crossings|fractures|probes)\.csv|)"
      R"(frames/(points|blocks|terrain|soil|grains|contacts|grid)(_\d{6,}\.hdf|\.hdf\.series)|)"
      R"(checkpoints/(step_\d+|failure)\.h5(\.damaged)?)(\.part)?)");
  return std::regex_match(name, kNames);
}

// The files that a run writes, relative to the folder.
std::vector<fs::path> results_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code ignored;
  const auto search = [&](const fs::path& subfolder) {
    for (const fs::directory_entry& entry : entries_in(folder / subfolder)) {
      const fs::path name = subfolder / entry.path().filename();
      if (is_result(name.string()) && !entry.is_directory(ignored)) found.push_back(name);
    }
  };
  // Checkpoints go first, so that none outlasts the files that it would continue.
  std::ranges::for_each(kSubfolders, search);
  search("");
  for (const fs::directory_entry& stage : entries_in(folder / "stages")) {
    if (stage.is_symlink(ignored)) continue;
    const fs::path name = "stages" / stage.path().filename();
    for (const fs::path& own : results_in(stage.path())) found.push_back(name / own);
    for (const char* start : {"start/surface.hdf", "start/rocks.json"}) {
      if (fs::exists(stage.path() / start, ignored)) found.push_back(name / start);
    }
  }
  // Scripts choose the names of their files, so this folder goes as a whole.
  if (fs::exists(folder / "catalyst" / kMadeByRun, ignored)) found.emplace_back("catalyst");
  return found;
}

void remove_if_empty(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(folder, ignored))) fs::remove(folder, ignored);
}

void remove_empty_subfolders(const fs::path& folder) {
  for (const char* subfolder : kSubfolders) remove_if_empty(folder / subfolder);
  for (const fs::directory_entry& stage : entries_in(folder / "stages")) {
    if (std::error_code ignored; stage.is_symlink(ignored)) continue;
    remove_empty_subfolders(stage.path());
    remove_if_empty(stage.path() / "start");
    remove_if_empty(stage.path());
  }
  remove_if_empty(folder / "stages");
}

// The checksum (FNV-1a) tells a case.toml that a run wrote from one that the user has edited.
std::string stamp(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return fmt::format("# The case as Scree ran it (checksum {:08x}).", hash);
}

void write_case(const fs::path& folder, const std::string& resolved_case) {
  replace_text(folder / "case.toml", fmt::format("{}\n{}", stamp(resolved_case), resolved_case));
}

void move_aside(const fs::path& folder, const std::vector<fs::path>& names) {
  fs::path aside;
  std::error_code fault;
  for (int number = 1; aside.empty() || fs::exists(aside, fault); ++number) {
    aside = folder / fmt::format("scree-earlier-{}", number);
  }
  for (const fs::path& name : names) {
    if (!fs::exists(fs::symlink_status(folder / name, fault))) continue;
    make_folder((aside / name).parent_path());
    fs::rename(folder / name, aside / name, fault);
    if (fault) throw write_failure(folder / name, fault.message());
  }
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

void check_result_folder(const fs::path& folder, bool overwrite) {
  const fs::path case_file = folder / "case.toml";
  std::error_code ignored;
  if (fs::exists(folder / "study.json", ignored)) {
    throw bad_input(fmt::format("{}: this folder holds a study. Choose another folder with -o.",
                                folder.string()));
  }
  if (fs::exists(case_file, ignored) && !has_stamp(case_file)) {
    throw bad_input(fmt::format(
        "{}: the results would replace this file, which was written or edited by hand. Rename it, "
        "or choose another folder with -o.",
        case_file.string()));
  }
  if (!overwrite && !(results_in(folder).empty() && earlier_results(folder).empty())) {
    throw bad_input(fmt::format(
        "{}: this folder holds results. Add --overwrite, or choose another folder with -o.",
        folder.string()));
  }
}

void require_outside_results(const fs::path& file, const fs::path& folder) {
  for (const fs::path& name : results_in(folder)) {
    if (std::error_code ignored; !fs::equivalent(file, folder / name, ignored)) continue;
    throw bad_input(file.string() +
                    ": the results would replace this input. Copy it elsewhere, or choose another "
                    "folder with -o.");
  }
}

void require_leave_to_begin(const fs::path& folder, bool overwrite, const Warn& warn) {
  std::error_code ignored;
  if (has_stamp(folder / "case.toml") && !fs::exists(folder / "summary.json", ignored)) {
    warn(folder.string() + ": the run ended before its first checkpoint, so it begins again.");
  } else if (!overwrite) {
    throw bad_input(folder.string() +
                    ": there is no checkpoint to restart from. Name the run's folder with -o, or "
                    "add --overwrite to begin if there is none.");
  }
}

void start_results(const fs::path& folder, const std::string& resolved_case) {
  move_aside(folder, results_in(folder));
  remove_empty_subfolders(folder);
  write_case(folder, resolved_case);
}

void continue_results(const fs::path& folder, const std::string& resolved_case, bool several_runs) {
  // Several runs add to blocks.csv as they go.
  const std::regex is_last(kLastNames + std::string(several_runs ? "" : R"(|blocks\.csv)"));
  std::vector<fs::path> last = results_in(folder);
  std::erase_if(last,
                [&](const fs::path& name) { return !std::regex_match(name.string(), is_last); });
  // An interrupted run's are no result, and would pile up in a job that requeues itself.
  if (tells_of_completion(folder / "summary.json")) move_aside(folder, last);
  std::error_code ignored;
  for (const fs::path& name : last) fs::remove(folder / name, ignored);
  write_case(folder, resolved_case);
}

void make_script_folder(const fs::path& folder) {
  if (std::error_code ignored; fs::is_directory(folder, ignored)) return;
  make_folder(folder);
  TextFile(folder / kMadeByRun).close();
}

std::vector<fs::path> earlier_results(const fs::path& folder) {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : entries_in(folder)) {
    if (fnmatch("scree-earlier-[1-9]*", entry.path().filename().c_str(), 0) == 0 &&
        !results_in(entry.path()).empty()) {
      found.push_back(entry.path());
    }
  }
  std::ranges::sort(found, {},
                    [](const fs::path& path) { return std::pair(path.native().size(), path); });
  return found;
}

std::string earlier_results_note(const fs::path& folder) {
  std::vector<std::string> places;
  for (const fs::path& place : earlier_results(folder)) places.push_back(place.string());
  if (places.empty()) return "";
  return fmt::format(" The earlier results are kept in {}", fmt::join(places, " and "));
}

// The new results are safe by now, so a file that will not go is no reason to fail the run.
void discard_earlier_results(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& aside : earlier_results(folder)) {
    for (const fs::path& name : results_in(aside)) fs::remove_all(aside / name, ignored);
    remove_empty_subfolders(aside);
    remove_if_empty(aside);
  }
}

}  // namespace scree::io

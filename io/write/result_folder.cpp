#include "scree/io/write/result_folder.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>

#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSubfolders[] = {"final", "frames"};

// A frame's number has six digits, or more after the millionth.
bool is_frame(const std::string& name, std::string_view channel) {
  const std::string start = fmt::format("frames/{}", channel);
  if (name == start + ".hdf.series") return true;
  const std::size_t digits = start.size() + 1;
  const std::size_t end = name.find_first_not_of("0123456789", digits);
  return name.starts_with(start + "_") && end != std::string::npos && end >= digits + 6 &&
         name.substr(end) == ".hdf";
}

bool is_result(std::string name) {
  if (name.ends_with(kDraftSuffix)) name.resize(name.size() - kDraftSuffix.size());
  constexpr std::string_view kFiles[] = {"summary.json", "case.toml",        "blocks.csv",
                                         "history.csv",  "trajectories.csv", "final/points.hdf"};
  return std::ranges::count(kFiles, name) > 0 || is_frame(name, "points") ||
         is_frame(name, "blocks") || is_frame(name, "terrain");
}

// Nothing, if the folder cannot be listed.
std::vector<fs::directory_entry> entries_in(const fs::path& folder) {
  std::error_code ignored;
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

// The files that a run writes, relative to the folder.
std::vector<fs::path> results_in(const fs::path& folder) {
  std::vector<fs::path> found;
  const auto search = [&](const fs::path& subfolder) {
    for (const fs::directory_entry& entry : entries_in(folder / subfolder)) {
      const fs::path name = subfolder / entry.path().filename();
      std::error_code ignored;
      if (is_result(name.string()) && !entry.is_directory(ignored)) found.push_back(name);
    }
  };
  search("");
  std::ranges::for_each(kSubfolders, search);
  return found;
}

void remove_if_empty(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(folder, ignored))) fs::remove(folder, ignored);
}

// The checksum (FNV-1a) tells a case.toml that a run wrote from one that the user has edited.
std::string stamp(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return fmt::format("# The case as Scree ran it (checksum {:08x}).", hash);
}

bool has_stamp(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string first_line;
  std::getline(in, first_line);
  std::ostringstream rest;
  rest << in.rdbuf();
  return first_line == stamp(rest.str());
}

void move_results_aside(const fs::path& folder) {
  fs::path aside;
  std::error_code fault;
  for (int number = 1; aside.empty() || fs::exists(aside, fault); ++number) {
    aside = folder / fmt::format("scree-earlier-{}", number);
  }
  for (const fs::path& name : results_in(folder)) {
    make_folder((aside / name).parent_path());
    fs::rename(folder / name, aside / name, fault);
    if (fault) throw write_failure(folder / name, fault.message());
  }
  for (const char* subfolder : kSubfolders) remove_if_empty(folder / subfolder);
}

}  // namespace

void check_result_folder(const fs::path& folder, bool overwrite) {
  const fs::path case_file = folder / "case.toml";
  std::error_code ignored;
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

void start_results(const fs::path& folder, const std::string& resolved_case) {
  make_folder(folder);
  move_results_aside(folder);
  replace_text(folder / "case.toml", fmt::format("{}\n{}", stamp(resolved_case), resolved_case));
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

// The new results are safe by now, so a file that will not go is no reason to fail the run.
void discard_earlier_results(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& aside : earlier_results(folder)) {
    for (const fs::path& name : results_in(aside)) fs::remove(aside / name, ignored);
    for (const char* subfolder : kSubfolders) remove_if_empty(aside / subfolder);
    remove_if_empty(aside);
  }
}

}  // namespace scree::io

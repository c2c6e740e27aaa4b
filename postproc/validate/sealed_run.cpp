#include "scree/postproc/validate/sealed_run.hpp"

#include <fmt/format.h>

#include <fstream>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/result_names.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::validate {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string text_if_any(const fs::path& file) {
  std::string text;
  std::getline(std::ifstream(file), text, '\0');
  return text;
}

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& complaint) {
  throw bad_input(
      fmt::format("{}: {} or choose another folder with -o.", folder.string(), complaint));
}

std::string seal_of(const SealedRun& run) {
  return io::checksum_of(run.maker + io::resolved_case(run.input) +
                         io::PhysicalInputs(run.input).files()) +
         "\n";
}

Start start_of(const SealedRun& run) {
  if (!run.leave.restart ||
      !text_if_any(run.results / "case.toml").ends_with(io::resolved_case(run.input)))
    return Start::kAnew;
  const std::string earlier = text_if_any(run.seal_file());
  if (earlier.empty()) return Start::kGoOn;
  return earlier == seal_of(run) && is_there(run.last_file) ? Start::kDone : Start::kAnew;
}

}  // namespace

void SealedRun::check(const io::Paths& inputs) const {
  const Start start = start_of(*this);
  if (start == Start::kDone) return;
  if (start == Start::kAnew && leave.restart && !leave.overwrite && is_there(results / "case.toml"))
    refuse_folder(results, "this is of other inputs or another version. Add --overwrite as well,");
  io::check_result_folder(results, {io::result_names(input, input.maps.wanted), inputs,
                                    leave.overwrite, start == Start::kGoOn});
}

Start SealedRun::begin() const {
  const Start start = start_of(*this);
  if (start != Start::kDone) io::remove_own(seal_file());
  return start;
}

void SealedRun::end() const { io::replace_text(seal_file(), seal_of(*this)); }

void check_folder_of_runs(const io::OwnFiles& files, const std::vector<std::string>& names,
                          Leave leave) {
  const fs::path& folder = files.folder();
  const auto holds = [&](io::Writer writer, const char* name) {
    return std::ranges::count(names, name) == 0 && io::OwnFiles(folder, writer).owns(name);
  };
  if (holds(io::Writer::kRun, "summary.json") || holds(io::Writer::kRun, "history.csv") ||
      holds(io::Writer::kStudy, "study.json") || is_there(folder / "journal"))
    refuse_folder(folder, "this folder holds the results of a run or a study. Move them,");
  if (holds(io::Writer::kValidation, "validation.json"))
    refuse_folder(folder, "this folder holds the results of a validation. Move them,");
  if (!leave.overwrite && !leave.restart &&
      std::ranges::any_of(names, [&](const std::string& name) { return files.owns(name); })) {
    refuse_folder(folder,
                  "this folder holds results. Add --restart to reuse them, add --overwrite,");
  }
}

}  // namespace scree::validate

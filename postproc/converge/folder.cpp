#include "scree/postproc/converge/folder.hpp"

#include <fmt/format.h>

#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::converge {
namespace {

constexpr const char* kTable = "convergence.csv";

}  // namespace

Folder::Folder(std::filesystem::path folder, const Plan& plan, validate::Leave leave,
               std::string version)
    : folder_(std::move(folder)),
      plan_(plan),
      leave_(leave),
      version_(std::move(version)),
      files_(folder_, io::Writer::kStudy) {
  const io::Paths inputs = io::input_files(plan.trials.back().input);
  std::vector<std::string> names{kTable};
  for (int run = 0; run < 3; ++run)
    names.insert(names.end(),
                 {sealed(run).seal_file().filename(), sealed(run).last_file.filename()});
  validate::check_folder_of_runs(files_, names, leave);
  files_.check(names, inputs);
  for (int run = 0; run < 3; ++run) sealed(run).check(inputs);
  io::make_folder(folder_);
  lock_.emplace(folder_);
}

validate::SealedRun Folder::sealed(int run) const {
  const std::filesystem::path results = folder_ / kGridNames[run];
  return {results, plan_.trials[run].input, leave_, fmt::format("{} {}", version_, plan_.window),
          results.string() + ".csv"};
}

void Folder::end(int run, const Readings& readings) const {
  // The table must never stand beside the runs of another.
  io::remove_own(folder_ / kTable);
  io::replace_text(sealed(run).last_file, readings_csv(readings));
  sealed(run).end();
}

Table Folder::publish() const {
  std::array<Readings, 3> runs;
  for (int run = 0; run < 3; ++run) runs[run] = read_readings(sealed(run).last_file);
  Table table(plan_.cells, runs);
  io::replace_text(folder_ / kTable, table.csv());
  return table;
}

}  // namespace scree::converge

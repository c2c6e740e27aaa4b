// Writes a report. The numbers are found here, and Python draws them.
#include "scree/api/workflows.hpp"
#include "scree/io/write/draft.hpp"
#include "scree/postproc/report/numbers.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

constexpr const char* kReportName = "report.html";

std::string draw_page(const std::filesystem::path& folder) {
  for (const std::string kind : {"study", "survey", "validation"}) {
    const std::filesystem::path numbers = folder / (kind + ".json");
    if (std::error_code ignored; exists(numbers, ignored))
      return run_python("draw_report.py", {kind, numbers.string()}, "");
  }
  return run_python("draw_report.py", {"run"}, report::numbers_json(folder, warning_printer()));
}

}  // namespace

std::filesystem::path write_report(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> folders;
  for (const std::filesystem::path& fall : io::entries_in(folder / "stages")) {
    if (std::error_code ignored; exists(fall / "summary.json", ignored)) folders.push_back(fall);
  }
  folders.push_back(folder);
  for (const std::filesystem::path& each : folders)
    io::OwnFiles(each, io::Writer::kReport).check(std::vector<std::string>{kReportName}, {});
  for (const std::filesystem::path& each : folders) {
    constexpr double kUsualSeconds = 5;
    const Task task("Reporting on " + each.string(), kUsualSeconds);
    const std::string page = draw_page(each);
    const io::OwnFiles files(each, io::Writer::kReport);
    const io::Draft draft(each / kReportName);
    io::TextFile file(draft.path());
    file.append(page);
    file.close();
    draft.publish();
  }
  return folder / kReportName;
}

void try_to_write_report(const std::filesystem::path& folder, const Warn& warn) {
  try {
    write_report(folder);
  } catch (const Error& error) {
    warn("there is no report yet; scree report " + folder.string() + " draws it. " + error.what());
  }
}

}  // namespace scree::api
